"""The live view on a Streamlit page."""

"""The Streamlit pages and what they share. The core never imports from here."""

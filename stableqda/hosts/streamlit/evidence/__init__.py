"""The Evidence page: an overview of the poster's claims, and a section for each."""

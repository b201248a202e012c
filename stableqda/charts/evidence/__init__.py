"""The charts of the poster's claims."""

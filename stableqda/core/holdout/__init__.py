"""Which rows are held out, and their scores."""

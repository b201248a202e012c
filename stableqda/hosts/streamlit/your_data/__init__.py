"""The "Your data" page: from a table to a defensible answer."""

"""The charts, tables and report of one study. Colour means class; line style means model."""

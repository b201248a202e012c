"""From labelled rows to class densities: one file for each kind."""

"""Several class densities, weighted by how they score held-out rows."""

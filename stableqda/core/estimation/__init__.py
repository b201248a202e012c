"""Each class's location and scatter, and the fitted tail index."""

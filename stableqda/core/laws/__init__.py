"""The radial laws of a class, and draws from them."""

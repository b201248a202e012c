"""What is learnt beyond the estimates: the transform, calibrations and held-out scores."""

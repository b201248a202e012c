"""The maths, on NumPy alone: laws, estimators, class densities, fitting and held-out scores."""

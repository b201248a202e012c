"""Classes in two dimensions: scenarios, their scores, and what the lessons compute on them."""

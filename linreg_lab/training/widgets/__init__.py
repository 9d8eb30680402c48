"""Training: widgets."""

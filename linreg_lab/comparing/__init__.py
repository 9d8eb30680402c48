"""Racing learning rates, methods and pinned runs."""

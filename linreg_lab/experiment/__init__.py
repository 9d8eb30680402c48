"""A table with its settings, each edit of those, and the results computed from them."""

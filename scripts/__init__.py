"""Maintenance scripts. Run them from the repository's root, with `python -m scripts.NAME`."""

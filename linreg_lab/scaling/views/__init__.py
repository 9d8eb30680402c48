"""Scaling: words and scenes. They decide nothing."""

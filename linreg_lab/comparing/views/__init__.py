"""Comparing: words and scenes. They decide nothing."""

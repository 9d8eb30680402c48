"""Explaining: words and scenes. They decide nothing."""

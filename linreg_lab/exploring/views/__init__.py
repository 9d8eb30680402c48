"""Exploring: words and scenes. They decide nothing."""

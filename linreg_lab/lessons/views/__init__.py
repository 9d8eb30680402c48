"""Lessons: words and scenes. They decide nothing."""

"""Naming the slip in a student's own descent."""

"""Exploring: widgets."""

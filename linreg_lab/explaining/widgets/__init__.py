"""Explaining: widgets."""

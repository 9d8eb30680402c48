"""Valuing: widgets."""

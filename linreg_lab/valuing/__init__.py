"""Pricing one house or a file of them."""

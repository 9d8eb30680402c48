"""Pricing new houses: their blanks, cautions and ranges, and the saved format."""

"""Watching one descent, and saying why it went as it did."""

"""Valuing: words and scenes. They decide nothing."""

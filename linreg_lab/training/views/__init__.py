"""Training: words and scenes. They decide nothing."""

"""Each page's words and scenes. They decide nothing."""

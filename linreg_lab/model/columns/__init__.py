"""What a column is, judged by its name and its values, before there is any model."""

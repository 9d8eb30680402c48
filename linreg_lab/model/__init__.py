"""From a table to a matrix: which rows, columns and terms a model has, and how to choose them."""

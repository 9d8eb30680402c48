"""How good a model is, what drives its prices, and how to better it."""

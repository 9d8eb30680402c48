"""From a table and settings to a fitted experiment, its held-out errors and its prices."""

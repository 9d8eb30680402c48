"""The choices that are left to the data: the target, cleaning, the features, and Improve."""

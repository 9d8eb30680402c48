"""Looking at the file, and cleaning it."""

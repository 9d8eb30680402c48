"""Results and decisions as typed data. Nothing here is a sentence; views put it into words."""

"""The Python interface: DataFrames in and out. It speaks English only."""

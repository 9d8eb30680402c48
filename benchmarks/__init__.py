"""Each goal, measured as a ratio in one run on generated data: `python run.py bench`."""

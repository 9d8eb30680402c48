"""The lecture in ten experiments, and the teacher's controls."""

"""Scenes for the player in `player/`: plotly figures as plain data, and what moves on them."""

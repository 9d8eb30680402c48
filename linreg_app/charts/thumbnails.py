"""A tiny scatter plot of a column against the target, to stand in a table's cell."""

import base64

import numpy as np

from linreg_app.reading.table import Column
from linreg_core.arrays import Floats, Ints

POINTS = 150
WIDTH, HEIGHT = 120, 44


def rows_to_plot(m: int) -> Ints:
    return np.random.default_rng(0).choice(m, min(m, POINTS), replace=False)


def thumbnail(column: Column, target: Column, rows: Ints) -> str | None:
    """An SVG as a data URL, or None if no sampled row has both values."""
    x, y = column.values[rows], target.values[rows]
    known = ~np.isnan(x) & ~np.isnan(y)
    if not known.any():
        return None
    x, y = x[known], y[known]
    if column.kind == "category":  # levels side by side, in the order of their mean price
        _levels, level = np.unique(x, return_inverse=True)
        means = np.bincount(level, y) / np.bincount(level)
        x = np.argsort(np.argsort(means))[level] + np.linspace(-0.2, 0.2, len(x))
    marks = "".join(
        f"M{across:.0f} {HEIGHT - up:.0f}h0"
        for across, up in zip(_pixels(x, WIDTH), _pixels(y, HEIGHT), strict=True)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * WIDTH}" height="{2 * HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}"><path d="{marks}" stroke="#2b8fd0" stroke-width="2.6" '
        'stroke-linecap="round" opacity=".8"/></svg>'
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _pixels(values: Floats, size: int) -> Floats:
    quarters = values / 4  # so that even the widest range is finite
    spread = np.ptp(quarters)
    shares: Floats = (quarters - quarters.min()) / spread if spread else np.full(len(values), 0.5)
    return 2 + shares * (size - 4)

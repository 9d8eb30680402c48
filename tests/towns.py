"""Invented houses whose prices bend, multiply and depend on the place."""

import numpy as np

from tests.tables import text


def town(m=600, seed=0):
    rng = np.random.default_rng(seed)
    table = {
        "area": rng.integers(40, 260, m),
        "age": rng.integers(0, 90, m),
        "lot": rng.integers(100, 2000, m),
        "kind": rng.choice(["flat", "house", "barn"], m),
        "lat": rng.uniform(51, 51.2, m).round(4),
        "long": rng.uniform(-1, -0.7, m).round(4),
    }
    centre = np.exp(-(((table["lat"] - 51.1) / 0.05) ** 2) - ((table["long"] + 0.85) / 0.08) ** 2)
    worth = 4_000 * table["area"] ** 0.8 * (1 + ((table["age"] - 45) / 70) ** 2) * (1 + centre)
    worth *= np.where(table["kind"] == "house", 1.3, 1)
    return table | {"price": (worth * rng.lognormal(0, 0.06, m)).round(-2)}


def saved(table):
    rows = (",".join(map(str, row)) for row in zip(*table.values(), strict=True))
    return text(",".join(table), *rows)


def market(m=400, seed=0):
    """Prices are proportional to the area to the power 0.8, and districts multiply them."""
    rng = np.random.default_rng(seed)
    area, district = rng.lognormal(4.4, 0.6, m).round(), rng.integers(0, 4, m)
    price = 3_000 * area**0.8 * 2.0**district * rng.lognormal(0, 0.1, m)
    return {"area": area, "district": np.array([*"ABCD"])[district], "price": price.round(-2)}

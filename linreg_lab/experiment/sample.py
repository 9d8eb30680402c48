"""The built-in sample: 47 simulated houses."""

import numpy as np

NAME = "simulated_houses.csv"
HOUSES = 47


def sample_csv() -> bytes:
    """Bedrooms and floors grow with size, as in real data, so that the features are correlated."""
    rng = np.random.default_rng(7)
    size = rng.lognormal(np.log(1850), 0.36, HOUSES).round(-1)
    bedrooms = np.clip(1.2 + size / 1000 + rng.normal(0, 0.65, HOUSES), 1, 5).round()
    floors = np.clip(0.8 + size / 2600 + rng.normal(0, 0.5, HOUSES), 1, 3).round()
    age = rng.uniform(1, 70, HOUSES).round()
    worth = 85_000 + 135 * size + 6_000 * bedrooms + 9_000 * floors - 950 * age
    price = (worth * rng.lognormal(0, 0.11, HOUSES)).round(-2)
    rows = np.column_stack([size, bedrooms, floors, age, price]).astype(int)
    lines = ["size,bedrooms,floors,age,price", *(",".join(map(str, row)) for row in rows)]
    return "\n".join(lines).encode() + b"\n"

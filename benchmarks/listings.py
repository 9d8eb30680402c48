"""Invented listings, as untidy as a real export: ids, addresses, dates, money and line breaks."""

import numpy as np
import pandas as pd

TREES = ["Oak", "Elm", "Pine", "Maple", "Lake", "Hill", "Park", "Mill", "Peña"]
STREETS = [f"{tree} {way}" for tree in TREES for way in ("St", "Ave", "Rd", "Ln", "Dr", "Ct")]
REMARKS = ["Bright, airy home", 'Sold "as is"', "Open Sat, 1-3pm\nCall the agent", ""]
REMARKS += ["Total remodel", "Quiet street"]


def listings(m: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    size, built = rng.lognormal(7.5, 0.4, m).astype(int), rng.integers(1900, 2024, m)
    day, area = rng.integers(0, 3650, m), (400 * rng.random(m) ** 2).astype(int)
    worth = 40_000 + 160 * size + 300 * (built - 1900) + 12 * day
    price = worth * rng.lognormal(0, 0.25, 400)[area] * rng.lognormal(0, 0.12, m)
    names = np.array(
        [chr(65 + i % 26) + chr(97 + i // 26 % 26) + "ab"[i // 676] for i in range(800)]
    )
    doors = zip(rng.integers(1, 99_999, m).tolist(), rng.choice(STREETS, m), strict=True)

    def sometimes(cells: np.ndarray, share: float, gap: str = "") -> np.ndarray:
        return np.where(rng.random(m) < share, cells.astype(str), gap)

    return pd.DataFrame(
        {
            "mls_id": [f"ML{7_000_000 + i}" for i in range(m)],
            "address": [f"{door} {street}, Apt {door % 97}, Newtown" for door, street in doors],
            "neighborhood": names[area],
            "zip": 98_000 + area // 4,
            "agent": rng.choice(names, m),
            "type": rng.choice(["House", "Condo", "Townhouse", "Duplex"], m),
            "sold_date": pd.date_range("2015-01-01", periods=3650).strftime("%m/%d/%Y")[day],
            "beds": np.clip(size // 550 + rng.integers(-1, 2, m), 1, 9),
            "sqft": [f"{feet:,}" for feet in size.tolist()],
            "lot_sqft": sometimes(rng.lognormal(8.8, 0.6, m).astype(int), 0.97),
            "year_built": sometimes(built, 0.99, "N/A"),
            "hoa": sometimes(np.char.add("$", rng.integers(50, 800, m).astype(str)), 0.3),
            "remarks": rng.choice(REMARKS, m),
            "price": [f"${dollars:,.0f}" for dollars in price.round(-2).tolist()],
        }
    )

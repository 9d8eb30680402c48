"""Choosing a district alone gives a price that is usual for that district."""

import numpy as np
import pandas as pd
import pytest

import linreg_lab as lab
from linreg_lab.model.pricing import saved
from linreg_lab.valuing.form import Form, edited, refilled
from linreg_lab.valuing.valuation import Valuation


def districts_with_odd_middles(seed):
    """Each district has seven buildings in a row. The middle one costs half or twice the rest."""
    rng = np.random.default_rng(seed)
    district, building = rng.integers(0, 4, 1_200), rng.integers(-3, 4, 1_200)
    area = rng.integers(50, 150, 1_200)
    per_area = 1_000 * (2 + district) * np.where(building == 0, np.where(district % 2, 0.5, 2), 1)
    return pd.DataFrame(
        {
            "area": area,
            "district": np.array([*"ABCD"])[district],
            "lat": 25 + 0.2 * (district // 2) + 0.01 * building,
            "long": 55 + 0.2 * (district % 2) + 0.01 * building,
            "price": (area * per_area * rng.lognormal(0, 0.03, 1_200)).round(),
        }
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_form_prices_a_district_as_its_usual_house(seed):
    fit = lab.fit(
        districts_with_odd_middles(seed),
        features=["area", "district"],
        location=("long", "lat", 28),
        shape={"area": "log"},
        log_target=True,
    )
    for predictor in (fit.predictor, saved.load(saved.save(fit.predictor))):
        typical = Valuation.of(predictor, None, {}, None, {})
        for position, name in enumerate("ABCD"):
            chosen = edited(Form({}, {}), typical, {"district": name, "area": "100"})
            for form in (chosen, refilled(chosen, predictor.place)):
                price = Valuation.of(predictor, None, form.typed, None, form.rest).price
                assert price == pytest.approx(100_000 * (2 + position), rel=0.1)
        level = "ABCD".index(predictor.encoder.variables["district"].labels[0])
        usual = typical.house["area"] * 1_000 * (2 + level)
        assert typical.price == pytest.approx(usual, rel=0.1)

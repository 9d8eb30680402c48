"""What a fit says of its own errors is true, and does not depend on how far descent got."""

import json

import numpy as np
import pytest

from linreg_lab.model import validation
from tests.tables import BASE, ROWS, lstsq, price_file, trial
from tests.towns import market, saved


def test_a_short_run_prices_with_its_last_theta_but_saves_and_scores_the_minimum(fit, tmp_path):
    model, best = tmp_path / "model.json", lstsq(ROWS[:, :3], ROWS[:, 3])
    short = fit(BASE, "--alpha=0.01", "--iterations=5", "--save", model, "--predict", BASE)
    first = short["predictions"][0]
    assert first["minimum"] == pytest.approx(best @ [1, *ROWS[0, :3]])
    assert first["estimate"] < first["minimum"] / 10
    assert first["low"] is None
    assert json.loads(model.read_text())["model"]["theta"] == pytest.approx(best)
    assert short["scores"]["held_out"] == fit(BASE)["scores"]["held_out"]


def test_the_range_covers_small_and_large_houses_when_the_noise_adds():
    rng, shares = np.random.default_rng(0), []
    for _ in range(12):
        old, new = (
            {"size": (x := rng.uniform(700, 5e3, m)), "price": rng.normal(6e4 + 100 * x, 2e4)}
            for m in (300, 1_000)
        )
        found = price_file(trial(saved(old)), saved(new)).estimates
        inside = (found.low <= new["price"]) & (new["price"] <= found.high)
        shares.append([inside[new["size"] < 1_130].mean(), inside[new["size"] > 4_570].mean()])
    assert np.mean(shares, axis=0) == pytest.approx([0.9, 0.9], abs=0.05)


def test_a_penalty_means_the_same_in_the_folds_of_a_sample(monkeypatch):
    monkeypatch.setattr(validation, "MOST_ROWS", 1_000)
    rng = np.random.default_rng(0)
    size = rng.uniform(50, 200, 8_000)
    table = {"size": size, "price": rng.normal(1e5 + 2e3 * size, 8e3)}
    fitted = trial(saved(table), features=("size",), ridge=2_000.0)
    real = np.abs(fitted.model.predict(size[:, None]) - table["price"]).mean()
    assert fitted.fit.validate().mae == pytest.approx(real, rel=0.05)


@pytest.mark.parametrize("third", ["free", "a sum", "a power"])
def test_a_wide_models_quicker_folds_give_lstsqs_estimates(monkeypatch, third):
    monkeypatch.setattr(validation, "MOST_EXACT", 0)
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(1900, 2020, (3, 300))
    X = np.column_stack([a, b, {"free": c, "a sum": a + b, "a power": (a + 10**5) ** 2}[third]])
    y = (900 * a + 300 * b + 40 * (a - 1960) ** 2 + rng.normal(0, 9e3, 300)).round()
    table = dict(zip("abc", X.T, strict=True)) | {"price": y}
    found, rows = (
        trial(saved(table), features=tuple("abc")).fit.validation,
        np.c_[np.ones(300), (X - X.mean(axis=0)) / X.std(axis=0)],
    )
    for held in (found.fold_of == fold for fold in range(5)):
        expected = rows[held] @ np.linalg.lstsq(rows[~held], y[~held])[0]
        assert found.out_of_fold[held] == pytest.approx(expected, rel=1e-8)


def test_copies_are_whole_rows():
    table = market() | {"price": np.arange(400) % 5 + 1}
    whole_rows = len(set(zip(*table.values(), strict=True)))
    assert trial(saved(table), features=("district",)).design.copies == 400 - whole_rows


def test_an_advert_that_is_listed_again_stays_in_its_fold():
    table = {name: np.tile(column, 3) for name, column in market(100).items()}
    table |= {"id": np.arange(300), "views": np.random.default_rng(0).integers(0, 900, 300)}
    fitted = trial(saved(table), features=("area", "views"))
    first, *later = fitted.fit.validation.fold_of.reshape(3, 100).tolist()
    assert later == [first, first]
    assert len(set(first)) == 5
    assert fitted.design.copies == 0

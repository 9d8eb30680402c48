"""What Train shows of a run: its axis, its progress in money, its picture and why it is slow."""

import numpy as np
import pytest

from linreg_lab.model.spec import Shape
from linreg_lab.training.diagnosis import speedup
from linreg_lab.training.progress import line_feature, pictured, progress
from linreg_lab.training.views.scenes import training_scene
from linreg_lab.training.views.verdicts import why_slow
from tests.core import literal
from tests.files import reference
from tests.tables import ROWS, lstsq, trial
from tests.towns import market, saved, town


def plain(table, **changes):
    return trial(saved(table), features=tuple(name for name in table if name != "price"), **changes)


@pytest.mark.parametrize("seed", range(12))
def test_a_curve_looks_finished_only_when_its_rmse_is_near_the_best(seed):
    rng = np.random.default_rng(seed)
    x, offset, noise = rng.normal(size=(2, 200)), rng.choice([0, 3, 100]), rng.choice([0.01, 1, 3])
    table = {
        "a": x[0],
        "b": x[0] + 0.3 * x[1],
        "price": offset + x[1] + noise * rng.normal(size=200),
    }
    found = plain(table)
    run, axis = found.whole_run, training_scene(found).axes.cost
    drawn = np.log(run.excess) if axis == "excess" else run.costs
    looks_finished = drawn - drawn[-1] <= 0.01 * (drawn[0] - drawn[-1])
    assert np.sqrt(run.costs[looks_finished].max() / run.best_cost) <= 1.05


def test_the_courses_picture_stays_plain():
    assert training_scene(trial(), is_the_courses=True).axes.cost == "linear"
    assert training_scene(trial()).axes.cost == "excess"


@pytest.mark.parametrize("alpha", [0.3, 0.01])
def test_the_mean_error_is_near_its_best_from_the_iteration_that_is_named(alpha):
    found = trial(alpha=alpha)
    X, y = literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore")
    errors = np.abs(literal.descend(X, y, alpha, found.run.iterations)[0] @ X.T - y).mean(axis=1)
    theta = lstsq(ROWS[:, :3], y)
    best = np.abs(theta[0] + ROWS[:, :3] @ theta[1:] - y).mean()
    first = np.flatnonzero(np.abs(errors / best - 1) > 0.01)[-1] + 1
    assert progress(found).best_error == pytest.approx(best)
    assert first <= progress(found).near_by <= 1.03 * first


def test_the_houses_shown_have_the_mean_error_of_all():
    table = market(6_000)
    found = trial(saved(table))
    X = found.design.matrix(found.design.rows)[0]
    everyone = np.abs(np.exp(found.model.predict(X)) - table["price"]).mean()
    assert len(pictured(found.basis).rows) == 1_000
    assert progress(found).best_error == pytest.approx(everyone, rel=0.005)


@pytest.mark.parametrize(("overlap", "line"), [(0, "area"), (1, None)])
def test_a_line_is_drawn_only_if_it_passes_through_its_houses(overlap, line):
    rng = np.random.default_rng(0)
    area, other, noise = rng.normal(size=(3, 1_000))
    grade = overlap * area + 0.5 * other
    table = {"area": area, "grade": grade, "price": 20 + 2 * area + 0.8 * grade + noise}
    assert line_feature(plain(table).basis) == line


def test_king_county_is_drawn_against_its_prices_with_its_main_columns():
    scene = training_scene(trial(reference("houses/king_county.csv").read_bytes()))
    assert scene.fit_chart.fit.line is None
    assert any("sqft_living" in name for name in scene.readout.names)


@pytest.mark.parametrize("seed", range(5))
def test_the_features_that_make_the_valley_are_named_and_the_cure_cures(seed):
    rng = np.random.default_rng(seed)
    table = {f"x{j}": rng.normal(size=300) for j in range(6)}
    a, b = rng.choice(list(table), 2, replace=False)
    table[b] = table[a] + 0.03 * rng.normal(size=300)
    found = plain(table | {"price": 50 + sum(table.values()) + 9 * (table[b] - table[a])})
    assert {name for name in table if f"“{name}”" in why_slow(found)} == {a, b}
    changes, promised = speedup(found)
    assert found.varied(**changes).run.iterations == promised < found.run.iterations / 3


def test_other_valleys_are_told_apart():
    table = town(2_000)
    sizes = {name: table[name] for name in ("lot", "age", "price")}
    assert "“lot” are so large" in why_slow(plain(sizes, scaling="none"))
    assert "“lat” is not centred" in why_slow(plain(sizes | {"lat": table["lat"]}, scaling="max"))
    assert "terms made from “age”" in why_slow(plain(sizes, shapes={"age": Shape("powers", 4)}))
    assert why_slow(plain(sizes)) == ""

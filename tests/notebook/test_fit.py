"""`import linreg_lab`, against lstsq, statsmodels and the command."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import linreg_lab as lab
from linreg_lab.command import main
from tests.core import literal
from tests.tables import lstsq
from tests.towns import market, town

TOWN = pd.DataFrame(town(), index=[f"house {i}" for i in range(600)])
X, Y = TOWN[["area", "age"]].to_numpy(), TOWN["price"].to_numpy()
PLAIN = lab.fit(TOWN, features=["area", "age"])


def test_columns_match_by_name_and_the_index_comes_back():
    found = PLAIN.predict(TOWN.iloc[::-1, ::-1])
    assert list(found) == ["estimate", "low", "high", "note"]
    assert list(found.index) == [*TOWN.index[::-1]]
    assert_allclose(found["estimate"][::-1], np.column_stack([np.ones(600), X]) @ lstsq(X, Y))
    with pytest.raises(lab.DataError, match="lacks “age”"):
        PLAIN.predict(TOWN[["area"]])


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_frame_a_path_and_the_command_agree(kind, tmp_path, capsys):
    frame, path = pd.DataFrame(market()), tmp_path / "houses"
    getattr(frame, f"to_{kind}")(path, index=False)
    assert main(["fit", str(path), "--predict", str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    for fit, houses in ((lab.fit(frame), frame), (lab.fit(path), path)):
        assert fit.validate().mae == pytest.approx(printed["scores"]["held_out"]["mae"])
        assert_allclose(
            fit.predict(houses)["estimate"], [r["estimate"] for r in printed["predictions"]]
        )


def test_a_damaged_parquet_file_is_one_line(tmp_path):
    (path := tmp_path / "houses.parquet").write_bytes(TOWN.to_parquet()[:900])
    with pytest.raises(lab.DataError, match="damaged"):
        lab.fit(path)


def test_every_dtype_is_read_as_it_is_stored():
    frame = pd.DataFrame(
        {
            "thousandths": [191.234, 172.125, 180.501, np.nan],
            "rooms": pd.array([1, 2, None, 4], dtype="Int64"),
            "zone": pd.Categorical([10, 20, 10, None]),
            "sold": pd.to_datetime(["2014-01-01", "2015-01-01", None, "2016-01-01"]),
            "garden": [True, False, True, True],
            7: ["5 m2", 6, None, 7.5],
            "price": [1.0, 2, 4, 3],
        }
    )
    table = lab.fit(frame, features=["thousandths"]).design.table
    assert [table.kind(name)[0] for name in table.names] == [*"nncdcnn"]
    assert_allclose(table["thousandths"].values, frame["thousandths"])
    assert_allclose(table["sold"].values, [2014, 2015, np.nan, 2016])
    assert (table["rooms"].gaps, table["zone"].levels) == (1, ("10", "20", ""))


def test_settings_are_the_links_with_underscores():
    fit = lab.fit(
        TOWN,
        "price",
        ["area"],
        log_target=True,
        shape={"area": "log"},
        product=("age", "lot"),
        keep="area<200",
        drop_lines=range(2, 5),
    )
    rows = TOWN.iloc[3:].query("area < 200")
    columns = np.column_stack([np.log(rows["area"]), rows["age"] * rows["lot"]])
    assert_allclose(fit.coefficients, lstsq(columns, np.log(rows["price"])), 1e-7)


@pytest.mark.parametrize(
    ("settings", "error", "cause"),
    [
        ({"alpha": 0.1}, TypeError, "descend"),
        ({"rigde": 1}, TypeError, "ridge"),
        ({"ridge": -1}, lab.DataError, "above zero"),
        ({"features": ["size"]}, lab.DataError, "no column “size”"),
    ],
)
def test_a_bad_setting_is_named(settings, error, cause):
    with pytest.raises(error, match=cause):
        lab.fit(TOWN, **settings)


def test_an_effect_has_the_band_of_hc3():
    model = sm.OLS(Y, sm.add_constant(X)).fit(cov_type="HC3", use_t=True)
    expected = 50 * np.array([model.params[1], *model.conf_int()[1]])
    assert_allclose(PLAIN.effect("area", 100, 150), expected, 1e-5)


def test_an_effect_under_logarithms_is_in_money_at_the_typical_house():
    fit = lab.fit(frame := pd.DataFrame(market()))
    district = frame["district"].mode()[0]
    houses = pd.DataFrame({"area": [60, 200], "district": district})
    assert fit.effect("area", 60, 200).change == pytest.approx(
        np.diff(fit.predict(houses)["estimate"])[0]
    )
    assert fit.effect("district", "a", "D").low > 0


def test_no_band_without_a_spare_row():
    change, *ends = lab.fit(TOWN[:3], features=["area", "age"]).effect("area", 0, 1)
    assert change == pytest.approx(lstsq(X[:3], Y[:3])[1])
    assert np.isnan(ends).all()


def test_descent_is_the_courses_loop_and_the_figures_draw_it():
    thetas, costs = literal.descend(*literal.prepared(X, Y, "mean"), 0.1, 30)[:2]
    assert_allclose(PLAIN.descend(0.1, 30, scaling="mean").theta, thetas[-1])
    assert_allclose(PLAIN.plot_cost(0.1, 30, scaling="mean").data[0].y, costs)
    names = [trace.name for trace in PLAIN.plot_race([0.1, 3]).data]
    assert (names, len(PLAIN.plot_race().data)) == (["α = 0.1, converged", "α = 3, diverged"], 7)


def test_improving_gives_a_new_fit_that_saves_loads_and_pickles(tmp_path):
    start = lab.fit(TOWN)
    before, better = start.validate().mae, start.improve()
    assert better.validate().mae < before / 2 == start.validate().mae / 2
    better.save(tmp_path / "model.json")
    for again in (lab.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(better))):
        pd.testing.assert_frame_equal(again.predict(TOWN), better.predict(TOWN))


def test_the_summary_keeps_names_as_text():
    fit = lab.fit(TOWN.rename(columns={"area": "<b>area"}), features=["<b>area"])
    assert "<b>" in repr(fit)
    assert "<b>" not in fit._repr_html_()
    assert "held-out houses" in fit._repr_html_()


def test_it_imports_no_streamlit():
    code = "import sys, linreg_lab; linreg_lab.fit; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_log_target_false_keeps_the_starting_model_straight():
    frame = pd.DataFrame(market())
    names = [lab.fit(frame, log_target=told).coefficients.name for told in (None, np.False_, True)]
    assert names == ["ln(price)", "price", "ln(price)"]


@pytest.mark.parametrize("labels", [["area ", " price"], [4, 6], [("a", "area"), ("a", "price")]])
def test_a_frames_own_labels_name_its_columns(labels):
    fit = lab.fit(TOWN[["area", "price"]].set_axis(labels, axis=1), labels[1], labels[:1])
    assert fit.effect(labels[0], 0, 1).change == pytest.approx(lstsq(X[:, 0], Y)[1])


def test_odd_columns_do_no_harm_and_parquet_keeps_a_named_index(tmp_path):
    frame = TOWN.assign(shape=b"\xff\x01", age=pd.arrays.SparseArray(TOWN["age"]))
    TOWN.set_index("area").to_parquet(path := tmp_path / "houses.parquet")
    for data in (frame, path):
        assert_allclose(lab.fit(data, features=["area", "age"]).coefficients, lstsq(X, Y))


@pytest.mark.parametrize("value", ["x", np.nan, -5])
def test_an_effect_needs_real_values(value):
    with pytest.raises(lab.DataError):
        PLAIN.effect("area", value, 100)


@pytest.mark.parametrize(("ridge", "listings"), [(0.001, 1), (0, 4)])
def test_a_band_holds_under_ridge_and_for_adverts_that_are_listed_again(ridge, listings):
    rng, covered = np.random.default_rng(0), []
    for _ in range(60):
        size = rng.lognormal(7.5, 0.6, 100).round()
        sales = pd.DataFrame(
            {"size": size, "price": (6e4 + 100 * size) * rng.gamma(16, 1 / 16, 100)}
        )
        sales = pd.concat([sales] * listings).assign(views=rng.integers(0, 999, 100 * listings))
        _, low, high = lab.fit(sales, features=["size"], ridge=ridge).effect("size", 1000, 2000)
        covered.append(low <= 1e5 <= high)
    assert np.mean(covered) > 0.85

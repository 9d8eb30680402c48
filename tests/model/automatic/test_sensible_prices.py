"""Logarithms, leakage and blame in the starting model, and estimates that are no prices."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_lab.experiment import edits
from linreg_lab.explaining.views import remarks
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import Shape
from linreg_lab.valuing.views import estimates
from tests.files import reference
from tests.model.automatic.test_cleaning import houses
from tests.tables import experiment_of, lstsq, price_file, text, trial
from tests.towns import market, saved


def priced(fitted, *lines):
    return estimates.results(price_file(fitted, text(*lines)))


@pytest.mark.parametrize("seed", range(3))
def test_prices_that_multiply_get_logarithms_and_theta_reads_as_per_cent(seed):
    table = market(seed=seed)
    fitted = trial(saved(table))
    X = np.column_stack([np.log(table["area"]), *(table["district"] == d for d in "BCD")])
    slope = lstsq(X, np.log(table["price"]))[1]
    assert fitted.model.coefficients[0] == pytest.approx(slope)
    assert f"1% more “area” goes with {slope:.2g}% more “price”" in remarks.about_logarithms(
        fitted.fit
    )


def test_one_click_turns_logarithms_off_and_one_on():
    found = experiment_of(saved(market()))
    before = found.settings.model
    found = edits.take_logarithms(found, False)
    assert (found.trial().design.target_name, found.trial().design.names[0]) == ("price", "area")
    found = edits.take_logarithms(found, True)
    assert replace(found.settings.model, is_automatic=True) == before


def test_homework_named_features_and_prices_that_add_stay_straight():
    table = market()
    small = market(100)
    homework = saved(small | {"district": [ord(d) for d in small["district"]]})
    adding = houses(400) | {"price": 9e4 + 2e3 * houses(400)["area"] + np.arange(400) % 7 * 999}
    for found in (
        experiment_of(homework),
        experiment_of(saved(table), features=("area",)),
        experiment_of(saved(adding)),
    ):
        assert not found.settings.model.log_target
        assert found.settings.model.shapes == {}


def test_a_few_prices_of_zero_do_not_rule_out_logarithms():
    table = market()
    table["price"][:3] = 0
    design = trial(saved(table)).design
    assert design.m == 397
    assert design.spec.log_target


def test_an_estimate_below_zero_is_no_price_but_a_loss_is_one():
    table, features = market(), ("area", "district")
    (row,) = priced(trial(saved(table), features=features), "area,district", "20,A").itertuples()
    assert np.isnan(row.estimate)
    assert "logarithm" in row.note
    losses = trial(saved(table | {"price": table["price"] - 3e5}), features=features)
    assert priced(losses, "area,district", "20,A")["estimate"][0] < 0


@pytest.mark.parametrize("slip", ["16160000000", "99999", "-999", "-1", "0", "1"])
@pytest.mark.parametrize("shapes", [{}, {"area": Shape("log")}], ids=["straight", "logarithms"])
def test_a_value_that_training_would_clean_is_a_gap_in_pricing(slip, shapes):
    features = ("area", "age", "town")
    fitted = trial(saved(houses()), features=features, shapes=shapes, log_target=bool(shapes))
    found = priced(fitted, "area,age,town", f"{slip},10,Kent", ",10,Kent")
    assert found["estimate"][0] == found["estimate"][1]
    assert "“area” is too far" in found["note"][0]


def test_a_new_house_is_no_slip_among_old_ones():
    table = houses()
    fitted = trial(saved(table | {"age": table["age"] + 12}), features=("area", "age"))
    theta = lstsq(np.column_stack([table["area"], table["age"] + 12]), table["price"])
    assert priced(fitted, "area,age", "90,0")["estimate"][0] == pytest.approx(theta @ [1, 90, 0])


def test_an_estimate_that_runs_away_is_no_price():
    fitted = trial(saved(houses()), features=("area",), log_target=True)
    found = priced(fitted, "area", "1900", "210")
    assert found["estimate"].isna().tolist() == [True, False]
    assert "far from any price" in found["note"][0]


@pytest.mark.parametrize("name", ["square_feet", "TotalArea", "coffee_shops", "x1"])
@pytest.mark.parametrize("ratio", [0.85, 1.0, 1.35])
def test_a_floor_area_near_the_rent_is_no_leak(name, ratio):
    rng = np.random.default_rng(0)
    area = rng.integers(40, 200, 300) * 10
    rent = (area / ratio * rng.lognormal(0, 0.13, 300)).round(-1)
    table = {name: area, "town": rng.choice(["Kent", "Bath"], 300), "rent": rent}
    assert name in experiment_of(saved(table)).settings.model.features


@pytest.mark.parametrize("decimals", [-2, 0, 2])
@pytest.mark.parametrize("size", ["area", "x1"])
def test_a_rate_is_a_leak_though_some_areas_are_mistyped(size, decimals):
    table = market()
    table["x2"] = (table["price"] / table["area"]).round(decimals)
    table["area"][::20] *= 10
    table[size] = table.pop("area")
    assert set(experiment_of(saved(table)).settings.model.features) == {size, "district"}


def test_a_total_is_known_by_its_parts_and_a_share_of_another_price_by_that_price():
    table, rng = houses(300), np.random.default_rng(1)
    table["x1"] = rng.normal(90_000, 20_000, 300).round()
    table["x2"] = table["price"] + table["x1"]
    table["list_price"] = (table["price"] * rng.lognormal(0.1, 0.08, 300)).round(-2)
    table["x3"] = (100 * table["price"] / table["list_price"]).round(1)
    table["x4"] = (table["list_price"] / table["area"]).round()
    passed_over = experiment_of(saved(table)).start.passed_over
    assert [str(passed_over[name])[:7] for name in ("x2", "x3", "x4")] == [
        "a total",
        *["made fr"] * 2,
    ]


@pytest.mark.parametrize("slip", [1, 4, 9_000])
def test_a_wrong_area_is_blamed_and_the_price_is_not(slip):
    table = market()
    table["district"][:], table["price"] = "A", (3e3 * table["area"] * (1 + np.arange(400) % 5 / 9))
    table["area"][5] = slip
    settings = experiment_of(saved(table)).settings
    assert (settings.reading.gaps, settings.model.dropped_lines) == ({"area": (slip,)}, ())


def test_bengalurus_tiny_areas_are_gaps_and_their_houses_stay():
    settings = experiment_of(reference("houses/bengaluru.csv").read_bytes()).settings
    assert {1, 5, 11, 15, 24, 45, 60} <= set(settings.reading.gaps["total_sqft"])
    assert not {351, 1022, 1124, 4088, 4974, 5972, 11560} & set(settings.model.dropped_lines)


def test_a_code_with_leading_zeros_is_a_category():
    table = houses()
    table["town"] = [{"Kent": "007", "Bath": "012", "York": "130"}[town] for town in table["town"]]
    assert experiment_of(saved(table)).settings.reading.types == {"town": "category"}


def test_what_a_block_determines_gets_no_coefficient_of_millions():
    rng = np.random.default_rng(0)
    block = np.append(rng.integers(0, 20, 590), np.repeat([20, 21, 22, 23, 24], 2))
    facts = {f"fact{j}": rng.integers(1, 30, 25)[block] for j in range(8)}
    area = rng.integers(40, 200, 600)
    price = 2_000 * area + rng.uniform(5e4, 2e5, 25)[block] + rng.normal(0, 9e3, 600)
    fitted = trial(
        saved({"area": area, "block": [f"b {b}" for b in block], **facts, "price": price})
    )
    data = fitted.problem.data
    assert (abs(fitted.model.coefficients) * (data.maximum - data.minimum)[:-1]).max() < np.ptp(
        price
    )


def test_prices_in_two_currencies_are_not_one_target():
    table = houses() | {"currency": ["USD", "USD", "ARS"] * 50}
    table["price"][2::3] *= 15
    fitted = trial(saved(table))
    found = priced(fitted, "area,age,town,currency", "100,35,Kent,USD", "100,35,Kent,ARS")
    assert (fitted.design.m, found["estimate"][0]) == (100, pytest.approx(209_000, rel=0.06))
    assert np.isnan(found["estimate"][1])
    assert "another currency" in found["note"][1]


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("x1", lambda t: np.log(t["price"]).round(4)),
        ("x1", lambda t: (2_000 + 0.02 * t["price"]).round()),
        ("x1", lambda t: (100 * t["income"] / t["price"]).round(2)),
        ("tax", lambda t: (t["price"] * np.where(t["district"] < "C", 0.035, 0.065)).round()),
    ],
)
def test_what_is_computed_from_the_price_is_a_leak(name, make):
    table = market() | {"income": np.random.default_rng(1).integers(9_000, 30_000, 400)}
    assert "from the target" in str(
        experiment_of(saved(table | {name: make(table)})).start.passed_over[name]
    )


def test_a_price_per_area_is_a_leak_in_homework_too():
    table = market()
    table["district"] = (table["price"] / table["area"]).round()
    assert experiment_of(saved(table)).settings.model.features == ("area",)


def test_one_zero_too_many_is_found_among_districts_that_differ():
    table = market()
    table["price"][20] *= 10
    assert experiment_of(saved(table)).settings.model.dropped_lines == (22,)


def test_a_value_beyond_a_slip_of_training_is_one_too():
    fitted = trial(saved(houses()), features=("area", "age"), gaps={"area": (12.0, 900.0)})
    found = priced(fitted, "area,age", "9,5", "950,5", ",5", "30,5")["estimate"]
    assert found[0] == found[1] == found[2] != found[3]


def test_rents_among_sales_are_known_by_their_level():
    table = houses() | {"deal": np.array(["sale"] * 120 + ["rent"] * 30)}
    table["price"][120:] /= 250
    found = priced(trial(saved(table)), "area,age,town,deal", "90,9,Kent,rent")
    assert "fitted without such houses" in found["note"][0]


def test_two_spellings_of_a_currency_are_one_and_a_canton_is_none():
    table = houses() | {"currency": ["EUR", "€", "Euro"] * 50, "canton": ["FR", "BE"] * 75}
    assert trial(saved(table)).design.m == 150
    fitted = trial(saved(table), features=("area",), filters=(Filter("canton", "=", "FR"),))
    assert priced(fitted, "area,canton", "90,BE")["estimate"][0] > 0


def test_a_table_with_no_usable_feature_still_fits():
    table = {"id": np.arange(150), "town": ["Kent"] * 150, "price": houses()["price"]}
    assert trial(saved(table)).design.m == 150


def test_ames_gets_no_nearly_dependent_columns():
    assert trial(reference("houses/ames.csv").read_bytes()).problem.condition_number < 5_000


def test_us_dollars_are_not_pesos():
    table = houses()
    table["price"] = [
        f"$ {40 * p:.0f}" if i % 5 == 0 else f"US$ {p:.0f}" for i, p in enumerate(table["price"])
    ]
    assert trial(saved(table)).design.m == 120


def test_a_price_reduction_is_not_the_target():
    table = houses() | {"price_reduction": np.arange(150) % 9 * 500}
    table["SALEAMT"] = table.pop("price")
    assert experiment_of(saved(table)).settings.model.target == "SALEAMT"

"""Suspects, filters and the starting model, on tables other than the pitfalls'."""

import shlex

import numpy as np
import pytest

from linreg_lab.experiment import edits, parameters
from linreg_lab.model import design
from linreg_lab.model.terms import indicators
from linreg_lab.valuing.views import estimates
from tests.files import PITFALLS, ROOT, reference
from tests.tables import experiment_of, lstsq, price_file, text, trial
from tests.towns import saved


def houses(m=150, seed=0, **more):
    rng = np.random.default_rng(seed)
    table = {"area": rng.integers(40, 200, m), "age": rng.integers(0, 70, m)}
    table["town"] = rng.choice(["Kent", "Bath", "York"], m)
    worth = 30_000 + 2_000 * table["area"] - 600 * table["age"] + 90_000 * (table["town"] == "Bath")
    table["price"] = (worth * rng.lognormal(0, 0.08, m)).round(-2)
    return table | {name: make(table, rng) for name, make in more.items()}


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("gesamt", lambda t, r: t["price"] + r.integers(0, 30_000, 150), "a total"),
        (
            "schätzung",
            lambda t, r: (t["price"] * r.lognormal(-0.1, 0.02, 150)).round(),
            "another price",
        ),
        ("tax", lambda t, r: (t["price"] * r.lognormal(-4, 0.01, 150)).round(), "from the target"),
        ("je_qm", lambda t, r: (t["price"] / t["area"]).round(2), "from the target"),
        ("numéro", lambda t, r: r.integers(1, 400, 150), "adds too little"),
        ("lp", lambda t, r: np.arange(150) % 60 + 1, "a row number"),
        ("sqft", lambda t, r: (t["area"] * 10.764).round(), "determined by"),
        ("agent", lambda t, r: r.choice([*"abcdefg"], 150), "adds too little"),
    ],
)
def test_what_stays_out_is_known_by_its_values(name, make, reason):
    start = experiment_of(saved(houses(**{name: make}))).start
    (why,) = start.passed_over.values()
    assert reason in str(why)
    assert len(start.spec.features) == 3


def test_a_column_of_remarks_costs_a_small_table_none_of_its_quantities():
    header, *lines = (ROOT / "examples" / "houses.csv").read_text().split()
    remarked = text(f"{header},remark", *(f"{line},see {i}a" for i, line in enumerate(lines)))
    assert experiment_of(remarked).settings.model.features == ("size", "bedrooms", "floors", "age")


def test_an_unnamed_postcode_and_a_date_come_in_when_they_help():
    table = houses()
    table["town"] = [{"Kent": 41500, "Bath": 41501, "York": 41502}[town] for town in table["town"]]
    table["price"] += 3_000 * (month := np.arange(150) * 7 % 36)
    table["sold"] = [f"{2020 + k // 12}-{1 + k % 12:02}-15" for k in month]
    settings = experiment_of(saved(table)).settings
    assert settings.model.features == ("area", "age", "town", "sold")
    assert settings.reading.types == {"town": "category"}


@pytest.mark.parametrize("code", [-1, -99, -9999, 0, 999, 99999, 58_000])
def test_a_placeholder_or_a_slip_becomes_a_gap(code):
    table = houses()
    table["area"][[3, 50]] = code
    assert experiment_of(saved(table)).settings.reading.gaps == {"area": (code,)}


def test_a_round_value_that_a_crowd_shares_far_above_the_rest_is_a_gap():
    table = houses()
    table["area"][::5] = 10_000
    assert experiment_of(saved(table)).settings.reading.gaps == {"area": (10_000,)}


@pytest.mark.parametrize("factor", [10, 1000, 0.001])
def test_a_mistyped_price_is_left_out(factor):
    table = houses()
    table["price"][20] *= factor
    assert np.setdiff1d(range(150), trial(saved(table)).design.rows).tolist() == [20]


@pytest.mark.parametrize("seed", range(8))
def test_mansions_dear_streets_and_real_zeros_stay(seed):
    table = houses(seed=seed, floor=lambda t, r: r.integers(-1, 9, 150))
    table["area"][0], table["price"][0] = 2_500, 6e6
    table["town"][1:3], table["price"][1:3] = "Quay", 7 * table["price"][1:3]
    found = experiment_of(saved(table))
    assert (found.trial().design.m, found.settings.reading.gaps) == (150, {})


@pytest.mark.parametrize("file", ["one_wild_price.csv", "minus_999.csv", "zero_prices.csv"])
def test_with_named_features_suspects_are_only_named_with_the_option_that_cleans(file, fit):
    named = PITFALLS / file, "--feature=area", "--feature=rooms", "--feature=age"
    as_is = fit(*named)
    (option,) = (note.partition("add ")[2] for note in as_is["notes"] if "To clean" in note)
    assert as_is["rows_used"] == len((PITFALLS / file).read_text().splitlines()) - 1
    cleaned = fit(*named, *shlex.split(option), "--fill-gaps")
    assert cleaned["exact"] == fit(PITFALLS / file, "--fill-gaps")["exact"]


def test_filters_keep_ranges_and_levels_and_pricing_cautions_outside_them():
    table = houses()
    texts = {
        "keep": ["area<150", "town=kent", "town = Bath"],
        "feature": ["age"],
        "drop-lines": ["2,3"],
    }
    fitted = trial(saved(table), **vars(parameters.from_texts(texts)[0].model))
    kept = (table["area"] < 150) & (table["town"] != "York") & (np.arange(150) > 1)
    assert fitted.model.theta == pytest.approx(lstsq(table["age"][kept], table["price"][kept]))
    new = text("age,area,town", "9,100,Kent", "9,150,Kent", "9,100,York", "9,,")
    notes = estimates.results(price_file(fitted, new))["note"]
    assert [note.partition("filter on ")[2] for note in notes] == ["", "“area”.", "“town”.", ""]


@pytest.mark.parametrize(
    ("keep", "cause"),
    [
        ("__import__('os')", "should be a column"),
        ("area<1+1", "is not a number"),
        ("town>3", "is a category"),
        ("area<0", "leave no rows"),
        ("pool=yes", "no column “pool”"),
    ],
)
def test_a_bad_filter_gets_one_line(keep, cause, refusal, save):
    assert cause in refusal(save(saved(houses())), "--keep", keep, "--feature=age")


SOLD = [f"{2014 + k % 3}-{1 + k % 12:02}-{(1, 15, 28)[k % 5 % 3]:02}" for k in range(150)]
ZIPS = ["02134", "10001", "94110"] * 50


@pytest.mark.parametrize(
    ("keep", "rows"),
    [
        ("sold<=2015", sum(day < "2016" for day in SOLD)),
        ("sold=2015", sum(day.startswith("2015") for day in SOLD)),
        ("sold>2015-05", sum(day >= "2015-06" for day in SOLD)),
        ("sold<2015-05-15", sum(day < "2015-05-15" for day in SOLD)),
        ("price<200,000", sum(houses()["price"] < 200_000)),
        ("zip!=2134", 100),
        ("garden=yes", 75),
    ],
)
def test_a_filter_means_what_a_person_would(keep, rows, fit, save):
    table = houses() | {"sold": SOLD, "zip": ZIPS, "garden": ["Y", "N"] * 75}
    found = fit(save(saved(table)), "--keep", keep, "--feature=age", "--type=zip=category")
    assert found["rows_used"] == rows


@pytest.mark.parametrize(
    ("option", "note"),
    [
        ("--keep=town!=Essx", "no level “Essx”"),
        ("--shape=price=log", "“price” has none"),
        ("--shape=town=log", "“town” has none"),
    ],
)
def test_an_option_that_changes_nothing_says_so(option, note, fit, save):
    assert note in str(fit(save(saved(houses())), option, "--feature=town")["notes"])


def test_a_name_that_is_taken_and_a_date_that_is_none_are_refused(refusal, save):
    file = save(saved(houses() | {"sold": SOLD}))
    assert "“age” already" in refusal(file, "--rename=area=age", "--feature=age")
    assert "not a date" in refusal(file, "--keep=sold<20150101", "--feature=age")


def test_a_renamed_column_keeps_its_settings_and_is_found_in_a_file_to_price():
    found = experiment_of((PITFALLS / "minus_999.csv").read_bytes())
    before = found.trial().model.theta
    found = edits.rename(found, "area", "size")
    assert found.trial().design.names == ["size", "rooms", "age"]
    for name in ("area", "size"):
        priced = price_file(found.trial(), text(f"{name},rooms,age", "50,2,9"))
        assert priced.estimates.price[0] == pytest.approx(before @ [1, 50, 2, 9])


def test_rows_grouped_by_their_levels_give_the_same_fit(monkeypatch):
    table = houses(
        600,
        street=lambda t, r: [
            f"{town} St {k}x" for town, k in zip(t["town"], r.integers(0, 6, 600), strict=True)
        ],
    )
    features = ("town", "area", "street", "age")
    plain = trial(saved(table), features=features, log_target=True).problem
    monkeypatch.setattr(indicators, "FEWEST_GROUPED", 1)
    monkeypatch.setattr(design.Design, "blocks", lambda _: pytest.fail("it was not grouped"))
    grouped = trial(saved(table), features=features, log_target=True).problem
    assert len(grouped.fit.dependences) == len(plain.fit.dependences) == 2
    assert grouped.best_theta == pytest.approx(plain.best_theta, abs=1e-10)
    assert grouped.best_cost == pytest.approx(plain.best_cost, rel=1e-10)


@pytest.mark.parametrize(
    ("file", "uses", "avoids"),
    [
        ("ames.csv", {"GrLivArea", "OverallQual", "Neighborhood"}, {"Id"}),
        ("brazil_rent.csv", {"area", "city"}, {"total (R$)", "fire insurance (R$)"}),
        ("king_county.csv", {"sqft_living", "zipcode"}, {"id", "sqft_basement"}),
        ("bengaluru.csv", {"total_sqft", "location"}, set()),
        ("wroclaw.csv", {"size", "district"}, {"price_EUR"}),
    ],
)
def test_real_files(file, uses, avoids):
    features = set(experiment_of(reference(f"houses/{file}").read_bytes()).settings.model.features)
    assert (uses - features, avoids & features) == (set(), set())

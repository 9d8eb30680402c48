"""What must hold of every table, tried on generated towns."""

import os
import re
import signal
import stat
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import linreg_lab as lab
from linreg_core import ratios
from linreg_lab.explaining.views.trust import ratio_study
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.exposure import exposed_rows
from linreg_lab.valuing.form import Form, edited
from linreg_lab.valuing.valuation import Valuation, text_of
from tests.files import reference
from tests.tables import BASE, experiment_of, read

SEEDS = pytest.mark.parametrize("seed", range(3))


def town(seed, m=500, districts=8):
    """Prices multiply. Districts lie apart, most houses have no pool, and styles are codes."""
    rng = np.random.default_rng(seed)
    area, days = rng.integers(40, 220, m), rng.integers(0, 1400, m)
    district = rng.integers(0, districts, m)
    houses = pd.DataFrame({
        "id": rng.permutation(10 * m)[:m] + 7000,
        "area": area,
        "rooms": np.clip(area // 40 + rng.integers(0, 2, m), 1, 6),
        "style": rng.choice([20, 30, 60, 120], m),
        "garage": rng.integers(0, 2, m),
        "pool": rng.choice(["", "good", "fair"], m, p=[0.8, 0.1, 0.1]),
        "district": [f"D{chr(97 + code % 26)}{chr(97 + code // 26)}" for code in district],
        "lat": (51 + district % 3 / 10 + rng.normal(0, 0.008, m)).round(5),
        "long": (-1 + district // 3 / 10 + rng.normal(0, 0.008, m)).round(5),
        "sold": (pd.Timestamp(2019, 1, 1) + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d"),
    })  # fmt: skip
    log = np.log(2500 * area) + 0.15 * houses.garage + 0.2 * (houses.pool != "") + days / 4000
    log += rng.normal(0, 0.3, districts)[district] + rng.normal(0, 0.08, m)
    return houses.assign(price=np.exp(log).round())


EVERY = ["area", "rooms", "style", "garage", "pool", "district", "lat", "long", "sold"]


# What is shown is what is used


@SEEDS
def test_an_edit_moves_no_other_field_but_the_place(seed):
    rng, fit = np.random.default_rng(seed), lab.fit(sales := town(seed), features=EVERY)
    predictor, form = fit.predictor, Form({}, {})
    for name in rng.choice(EVERY, 25):
        before = Valuation.of(predictor, None, form.typed, rest=form.rest)
        form = edited(form, before, {name: str(rng.choice(sales[name]))})
        after = Valuation.of(predictor, None, form.typed, rest=form.rest)
        moved = {other for other in EVERY if after.house[other] != before.house[other]}
        assert moved <= ({*predictor.place} if name in predictor.place else {name})
        if name == "district":
            assert not after.estimates.has("contradiction")
        row = {n: text_of(each, after.house[n]) for n, each in predictor.encoder.variables.items()}
        priced = fit._priced(pd.DataFrame([row])).estimates.price
        assert priced == pytest.approx([after.price], nan_ok=True)


@SEEDS
def test_the_typical_house_could_exist_and_a_saved_model_fills_a_form_alike(seed):
    fit = lab.fit(sales := town(seed), features=EVERY, log_target=True)
    for live in (fit.predictor, fit.improve().predictor):
        for typed in ({}, {"area": "190"}, {"district": "Dba"}):
            house = Valuation.of(live, None, typed).house
            assert Valuation.of(saved.load(saved.save(live)), None, typed).house == house
            shown = {n: text_of(each, house[n]) for n, each in live.encoder.variables.items()}
            assert house["style"] in set(sales["style"])
            assert shown["pool"] == "(blank)"
            there = sales[sales.district == shown["district"]]
            assert there.lat.min() < house["lat"] < there.lat.max()
            assert there.long.min() < house["long"] < there.long.max()


def test_a_lone_coordinate_lies_in_the_typical_district():
    fit = lab.fit(sales := town(0), features=["area", "district", "long"])
    house = fit.predictor.typical
    district = fit.design.encoder.variables["district"].labels[int(house["district"])]
    assert abs(house["long"] - sales.long[sales.district == district].median()) < 0.03


@SEEDS
def test_a_cell_to_price_is_read_as_a_person_would_or_its_column_is_named(seed):
    fit = lab.fit(sales := town(seed), features=["area", "garage", "district", "sold"])
    house = sales[:1].drop(columns="price").assign(garage=0, sold="2019-04-01", area=100)
    right = fit.predict(house).estimate.iloc[0]
    spellings = {
        "garage": [False, "No", "FALSE", "0.0"],
        "area": ["100 ", "100+"],
        "sold": [43556, "43556.5", 20190401, 201904, "2019Q2", "Q2 2019", "2Q19", "2019M04"],
    }
    for name, cells in spellings.items():
        for cell in cells:
            found = fit.predict(house.assign(**{name: [cell]})).estimate.iloc[0]
            assert found == pytest.approx(right), cell
        assert name in fit.predict(house.assign(**{name: "ask the agent"})).note.iloc[0]


def test_a_date_long_after_the_last_sale_gets_no_range():
    fit = lab.fit(sales := town(0))
    house = sales[:2].assign(sold=["2023-01-01", "2031-01-01"])
    with pytest.warns(UserWarning, match="after the latest sale"):
        found = fit.predict(house)
    assert found.low.isna().tolist() == [False, True]
    assert "No range" in found.note.iloc[1]


@SEEDS
def test_no_house_is_its_own_comparable_and_none_comes_twice(seed):
    first = town(seed, 300)
    resold = first[:150].assign(sold="2022-12-01", price=(first.price[:150] * 1.3).round())
    fit = lab.fit(sales := pd.concat([first, resold], ignore_index=True), features=EVERY)
    for row in np.random.default_rng(seed).choice(len(sales), 8):
        house = sales.iloc[[row]]
        for given in (house, house.drop(columns="price"), house[EVERY[:-1]]):
            ids = fit.comparables(given).id.tolist()
            assert len({*ids, house.id.iloc[0]}) == 6


@pytest.mark.filterwarnings("ignore:Houses dated after")
def test_a_scored_file_has_errors_by_district():
    fit, later = lab.fit(town(0)), town(0, 900)
    errors = (fit.predict(later).estimate - later.price).abs().groupby(later.district).mean()
    found = fit.segments(later).query("by == 'district'").set_index("label").mae
    assert_allclose(found[errors.index], errors)


# Only the data and the settings decide


@SEEDS
def test_the_order_of_the_rows_changes_nothing(seed):
    sales = town(seed, 600, 40)
    shuffled = sales.sample(frac=1, random_state=seed)
    one, other = lab.fit(sales), lab.fit(shuffled)
    for first, second in ((one, other), (one.improve(), other.improve())):
        assert first.features == second.features
        assert first.validate().mae == pytest.approx(second.validate().mae, rel=1e-4)
        ends = ["estimate", "low", "high"]
        assert_allclose(first.predict(sales)[ends], second.predict(sales)[ends], rtol=1e-4)


def test_the_way_a_table_came_in_changes_nothing(tmp_path):
    sales = town(0)
    sales.to_csv(tmp_path / "sales.csv", index=False)
    sales.set_index("district").to_parquet(tmp_path / "indexed.parquet")
    typed = pa.table(sales).to_pandas(types_mapper=pd.ArrowDtype)
    typed["district"] = typed.district.astype(pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())))
    typed.to_parquet(tmp_path / "dictionary.parquet")
    expected = lab.fit(sales).predict(sales).estimate
    for source in (sales.set_index(["district", "sold"]), typed, *tmp_path.iterdir()):
        assert_allclose(lab.fit(source).predict(sales).estimate, expected)


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("cp1252", ["Größe,Ort,Preis", "Köln"]),
        ("cp1252", ["size,fee,price", "£20"]),
        ("cp949", ["면적,시군구,거래금액", "서울특별시 강남구"]),
        ("cp932", ["面積,市区町村名,取引価格", "さいたま市"]),
        ("cp1251", ["Площадь,Район,Цена", "Центральный"]),
        ("gbk", ["面积,区域,总价", "浦东"]),
    ],
)
def test_a_file_saved_on_windows_is_read_in_its_own_language(encoding, lines):
    header, cell = lines
    rows = (f"{area},{cell},{price}" for area, price in town(0, 60)[["area", "price"]].to_numpy())
    assert read("\r\n".join([header, *rows]).encode(encoding)).names == header.split(",")


@pytest.mark.parametrize("slips", [3, 400])
def test_slips_are_cleaned_however_many_they_are(slips):
    rng = np.random.default_rng(slips)
    area = rng.uniform(40, 220, 30_000).round(2)
    price = (2_500 * area + rng.normal(0, 9_000, len(area))).round()
    area[:slips] *= 1000
    found = lab.fit(pd.DataFrame({"area": area, "price": price}))
    assert found.coefficients["area"] == pytest.approx(2_500, rel=0.01)


def test_a_slip_outside_the_sample_shows_in_the_error_that_is_reported():
    rng = np.random.default_rng(0)
    area = rng.uniform(40, 220, 120_000)
    sales = pd.DataFrame({"area": area, "price": 2_500 * area + rng.normal(0, 9_000, len(area))})
    for row in range(4):  # at least one of which the folds lack
        fit = lab.fit(sales.assign(area=area + 2e5 * (sales.index == row)), features=["area"])
        real = np.abs(fit.model.predict(area) - sales.price).mean()
        assert fit.validate().mae > 0.9 * real > 50_000


# What fits can go on, and a reason is the reason that applied


@pytest.mark.parametrize("file", ["many_categories.csv", "slope_of_one_street.csv"])
def test_improve_keeps_within_its_limit_and_gives_sane_prices(file):
    sales = pd.read_csv(reference(f"found/{file}"))
    fit = lab.fit(sales[::2] if "street" in file else sales).improve()
    with warnings.catch_warnings(action="ignore"):
        assert fit.predict(sales).estimate.max() < 3 * sales.price.max()


def test_a_column_that_only_unsold_houses_have_does_not_stop_improve():
    sales = town(0).assign(withdrawn="")
    sales.loc[:19, ["price", "withdrawn"]] = np.nan, "2023-03-13"
    sales.loc[:9, "withdrawn"] = "2023-04-02"
    fit = lab.fit(sales)
    assert "empty in every row that has a price" in str(fit.notes)
    assert fit.improve().validate().mae <= fit.validate().mae


def test_a_column_left_out_for_its_size_is_told_so():
    rng, m = np.random.default_rng(0), 24_000
    levels = {name: rng.integers(0, 290, m) for name in "abcd"} | {"e": rng.integers(0, 6_000, m)}
    price = 9e4 + sum(rng.normal(0, 9e3, 290)[levels[name]] for name in "abcd")
    table = pd.DataFrame(levels).map(lambda code: f"x{code}y").assign(price=price.round())
    reasons = experiment_of(table.to_csv(index=False)).start.passed_over
    assert "no room" in " ".join(map(str, reasons.values()))
    assert "too many levels" in str(experiment_of(table[["a", "e", "price"]].to_csv()).reasons["e"])


@SEEDS
def test_a_verdict_of_the_ratio_study_holds_for_its_whole_interval(seed):
    rng = np.random.default_rng(seed)

    def cod(m, noise):
        estimates = rng.lognormal(12, 0.5, m)
        return ratio_study(estimates, estimates * rng.lognormal(0, noise, m)).rows[1][-1]

    assert [cod(2_000, noise) for noise in (0.03, 0.12, 0.3)] == ["missed", "met", "missed"]
    assert cod(12, 0.18) == "too close to call"
    estimates = rng.lognormal(12, 0.5, (200, 40))
    found = (ratios.intervals(e, e * rng.lognormal(0, 0.1, 40))["cod"] for e in estimates)
    assert np.mean([low < 100 * 0.1 * (2 / np.pi) ** 0.5 < high for low, high in found]) > 0.88


# A saved model gives away no sale, and a failed write loses nothing


@SEEDS
def test_a_saved_model_gives_away_no_sale(seed, tmp_path):
    sales = town(seed).assign(street=lambda table: table.district + (table.id % 2).astype(str))
    # Neither level is this house's alone. Only together do they single it out.
    sales.loc[:5, "street"], sales.loc[1:5, "district"] = "Quay", "Docks"
    named = lab.fit(sales, features=["area", "district", "street"])
    assert exposed_rows(named).tolist() == [0]
    for fit in (named, lab.fit(sales), lab.fit(sales).improve()):
        with warnings.catch_warnings(action="ignore"):
            fit.save(path := tmp_path / "model.json")
            estimates = lab.load(path).predict(sales).estimate
            assert_allclose(estimates[6:], fit.predict(sales).estimate[6:], rtol=1e-5)
        assert not (np.abs(estimates / sales.price - 1) < 1e-7).any()
        written = {round(float(n), 3) for n in re.findall(r"\d{5,}\.?\d*", path.read_text())}
        assert not written & set(sales.price)


def test_a_model_that_fits_every_sale_exactly_is_not_saved(tmp_path):
    with pytest.raises(lab.DataError, match="give them away"):
        lab.fit(town(0)[:3], features=["area", "lat"]).save(tmp_path / "model.json")


@pytest.mark.parametrize("option", ["--save=out.json", "--sheet-out=out.html"])
def test_an_interrupted_write_leaves_the_old_file(command, monkeypatch, tmp_path, option):
    def interrupt(_file):
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    assert command(BASE, "--predict", BASE, option)[0] == 0
    (path,) = tmp_path.iterdir()
    before = path.read_bytes()
    (other := tmp_path / "ordinary").touch()
    assert stat.S_IMODE(path.stat().st_mode) == stat.S_IMODE(other.stat().st_mode)
    monkeypatch.setattr(os, "fsync", interrupt)
    assert command(BASE, "--predict", BASE, "--ridge=5", option)[0] == 130
    assert (sorted(tmp_path.iterdir()), path.read_bytes()) == ([other, path], before)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full and signals")
def test_a_full_disk_and_an_early_interruption_get_one_line():
    fit = [sys.executable, "-m", "linreg_lab", "fit", BASE, "--json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(fit, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "No space" in done.stderr
    interrupted = (
        "import os, sys; from linreg_lab.command import main\n"
        "def hook(event, args):\n"
        "    if event == 'import' and args[0] == 'numpy._core':\n"
        f"        os.kill(os.getpid(), {signal.SIGINT:d})\n"
        "sys.addaudithook(hook); sys.exit(main(['fit', 'x']))"
    )
    done = subprocess.run([sys.executable, "-c", interrupted], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "linreg-lab: Interrupted.\n")

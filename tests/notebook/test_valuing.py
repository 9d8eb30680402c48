"""Blanks, dates, reasons, comparables, the ratio study and the sheet."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_lab as lab
from linreg_core import DataError
from linreg_core.ratios import Study
from linreg_lab.explaining import trust
from linreg_lab.model.pricing.exposure import exposed_rows
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views.house import waterfall
from tests.files import reference

START, ALL = pd.Timestamp("2020-01-01"), ["area", "rooms", "town", "street", "lat", "long", "sold"]


def sales(m=900, seed=0):
    """Three towns of three streets. Prices rise by a tenth a year, and the third town is noisy."""
    rng = np.random.default_rng(seed)
    street, days = rng.integers(0, 9, m), rng.integers(0, 1095, m)
    area = (rng.lognormal(4.3, 0.25, m) * 1.3 ** (town := street // 3)).round()
    noise = rng.normal(0, np.where(town == 2, 0.15, 0.04))
    return pd.DataFrame(
        {
            "area": area,
            "rooms": (area / 25 + rng.normal(0, 0.3, m)).round(),
            "town": np.array(["Ash", "Box", "Cob"])[town],
            "street": [f"street {each}" for each in street],
            "lat": (50 + 0.1 * town + rng.normal(0, 0.005, m)).round(4),
            "long": (8 + 0.03 * street + rng.normal(0, 0.004, m)).round(4),
            "sold": START + pd.to_timedelta(days, "D"),
            "price": (3000 * area * 1.5**town * 1.1 ** (days / 365) * np.exp(noise)).round(),
        }
    )


SALES = sales()
HOUSE = SALES.drop(columns="price").head(1)


@pytest.fixture(scope="module", params=["straight", "improved"])
def fit(request):
    found = lab.fit(SALES, features=ALL)
    return found.improve() if request.param == "improved" else found


def test_blanks_are_those_of_like_houses_in_a_fit_and_in_a_saved_model(fit, tmp_path):
    valuation = Valuation.of(fit.predictor, fit.design, {"street": "street 7", "area": "200"})
    house, there = valuation.house, SALES[SALES.street == "street 7"]
    assert (house["lat"], house["long"]) == pytest.approx((50.2, there.long.median()), abs=0.002)
    assert house["rooms"] == 8
    assert fit.design.encoder.variables["town"].labels[int(house["town"])] == "Cob"
    assert [name for name in ALL if not valuation.is_filled(name)] == ["area", "street"]
    fit.save(tmp_path / "model.json")
    blank = pd.DataFrame([dict.fromkeys(ALL[:-1]) | {"street": "street 7", "area": 200}])
    for model in (fit, lab.load(tmp_path / "model.json")):
        (row,) = model.predict(blank).itertuples()
        assert row.estimate == pytest.approx(valuation.price)
        assert "similar houses" in row.note


def test_a_town_alone_gets_one_of_its_streets_and_a_position_its_town(fit):
    for typed in ({"town": "Box"}, {"lat": "50.1", "long": "8.12"}):
        valuation = Valuation.of(fit.predictor, fit.design, typed)
        town, street = (
            fit.design.encoder.variables[n].labels[int(valuation.house[n])] for n in ALL[2:4]
        )
        assert town == "Box"
        assert street in {"street 3", "street 4", "street 5"}


def test_contradictions_are_called_out_and_real_sales_have_none(fit):
    own = SALES[SALES.town == "Ash"].head(1)
    found = fit.predict(pd.concat([own.assign(town="Cob"), own.assign(lat=50.2)]))
    assert found.note.str.contains("do not go together").all()
    assert found.low.isna().all()
    assert not fit.predict(SALES).note.str.contains("do not go together").any()


def test_no_date_is_the_latest_and_later_ones_get_one_note(fit):
    latest = fit.predict(HOUSE.assign(sold=SALES.sold.max())).estimate
    assert_allclose(fit.predict(HOUSE.drop(columns="sold")).estimate, latest)
    with pytest.warns(UserWarning, match="after the latest sale") as said:
        found = fit.predict(SALES.head(3).assign(sold=pd.Timestamp("2023-03-01")))
    assert len(said) == 1
    assert not found.note.str.contains("sold").any()
    assert ("stayed level" in str(said[0].message)) == bool(fit.design.tuning)


def test_the_reasons_add_up_and_an_unchanged_column_has_none(fit):
    found = fit.explain(SALES.head(50).assign(rooms=fit.predictor.typical["rooms"]))
    expected = fit.predict(SALES.head(50).assign(rooms=fit.predictor.typical["rooms"])).estimate
    assert_allclose(found.sum(axis=1, skipna=False), expected, 1e-9)
    assert (list(found), found.rooms.abs().max()) == (["typical", *ALL], 0)


def test_a_straight_reason_and_an_adjustment_are_the_slope_times_the_difference():
    plain, house = lab.fit(SALES, features=["area"]), pd.DataFrame({"area": [131]})
    slope = np.polyfit(SALES.area, SALES.price, 1)[0]
    assert plain.explain(house).area[0] == pytest.approx(slope * (131 - SALES.area.median()))
    found = plain.comparables(house)
    assert_allclose(found.adjusted, found.price + slope * (131 - found.area))
    assert_allclose(found.price, SALES.price[found.index - 2])


def test_comparables_are_near_in_place_kind_and_time(fit, tmp_path):
    found = fit.comparables(house := SALES.drop(columns="price").iloc[[5]])
    assert len(found) == 5
    assert list(found) == [*SALES, "adjusted"]
    assert set(found.street) == {*house.street}
    assert (found.area / house.area.item() - 1).abs().max() < 0.25
    assert (found.sold - house.sold.item()).abs().median().days < 300
    fit.save(tmp_path / "model.json")
    with pytest.raises(DataError, match="holds no sales"):
        lab.load(tmp_path / "model.json").comparables(house)


def test_the_later_score_is_a_fit_to_the_first_four_fifths():
    since = SALES.sold.sort_values().iloc[720]
    early, late = SALES[SALES.sold < since], SALES[SALES.sold >= since]
    errors = np.polyval(np.polyfit(early.area, early.price, 1), late.area) - late.price
    scores = lab.fit(SALES, features=["area"]).scores(late.head(20))
    assert scores.mae["later"] == pytest.approx(errors.abs().mean())
    assert scores.within_10["later"] == pytest.approx(((errors / late.price).abs() <= 0.1).mean())
    assert scores.houses["given"] == 20
    assert "later" not in lab.fit(SALES.drop(columns="sold")).scores().index


def test_the_ratio_study_is_the_assessors():
    assesspy, prices = pytest.importorskip("assesspy"), SALES.price.to_numpy()
    estimates = 30 * prices**0.75 * np.random.default_rng(0).lognormal(0, 0.1, 900)
    found = Study.of(estimates, prices)
    expected = [
        getattr(assesspy, name)(list(estimates), list(prices)) for name in ("cod", "prd", "prb")
    ]
    assert [found.cod, found.prd, found.prb] == pytest.approx(expected)


def test_the_noisy_district_comes_first_and_the_trend_is_the_markets():
    fit = lab.fit(SALES, features=["area", "town"], log_target=True, shape={"area": "log"})
    worst = fit.segments().iloc[0]
    assert worst.by == "town"
    assert worst.label == "Cob"
    assert worst.covered < 0.85
    dates, levels = trust.market(fit)
    assert_allclose(1 + levels, 1.1 ** (dates - dates[-1]), 0.04)


def test_the_sheet_stands_alone_and_keeps_text_as_text(tmp_path):
    name = "<img src=x>"
    table = SALES.rename(columns={"area": name}).replace("Ash", "<script>")
    fit = lab.fit(table, features=[name, "town", "sold"])
    fit.sheet(house := table[table.town == "<script>"].head(1), tmp_path / "sheet.html")
    page = (tmp_path / "sheet.html").read_text("utf-8")
    assert not re.search(r"<(img|script|link|button)|http(?!-equiv)", page)
    for part in (
        "&lt;img",
        "90% range",
        "Comparable sales",
        "of the earlier ones",
        f"as of {house.sold.item():%F}",
    ):
        assert part in page
    bars = re.findall(r'</i></td><td class="number">([^<]+)', page)
    *parts, total = (float(bar.replace(",", "").replace("−", "-")) for bar in bars)
    assert sum(parts) == total
    assert total == round(fit.predict(house).estimate.item(), -3)  # as its range supports


def test_the_commands_score_explain_and_write_sheets(tmp_path, capsys, monkeypatch):
    from linreg_lab.command import main

    monkeypatch.chdir(tmp_path)
    SALES.to_csv("sales.csv", index=False)
    sales(8, seed=1).to_csv("new.csv", index=False)
    asked, found = ["--explain", "--sheet-out=s.html"], []
    for words in (["fit", "sales.csv", "--save=m.json", "--predict"], ["predict", "m.json"]):
        assert main([*words, "new.csv", *asked]) == 0
        assert "The typical house" in capsys.readouterr().out
        assert main([*words, "new.csv", *asked, "--json"]) == 0
        found.append(json.loads(capsys.readouterr().out))
        assert (tmp_path / "s.html").read_text("utf-8").count("<main>") == 8
    assert found[0]["scores"]["given"] == found[1]["scores"]["given"]
    row = found[0]["predictions"][0]
    assert row["typical"] + sum(row["reasons"].values()) == pytest.approx(row["estimate"])
    assert len(row["comparables"]) == 5
    assert main(["predict", "m.json", "new.csv", "--sheet-out=new.csv"]) == 2


@pytest.mark.filterwarnings("ignore:Houses dated after")
def test_king_county_is_valued_as_a_professional_would_ask():
    table = pd.read_csv(reference("houses/king_county.csv")).sort_values("date", kind="stable")
    fit, later = lab.fit(table[:17_290]).improve(), table[17_290:]
    found, scores = fit.predict(later), fit.scores(later)
    assert scores.mae["later"] >= 0.9 * scores.mae["given"]
    assert later.price.between(found.low, found.high).mean() >= 0.86
    assert scores.cod["given"] <= 12
    valued = Valuation.of_rows(fit.predictor, fit.design, fit._priced(later[::100]))
    assert np.median([each.comparables.kilometres for each in valued]) <= 1.5
    medians = [np.median(each.comparables.adjusted) for each in valued]
    assert np.median(np.abs(medians / later.price[::100] - 1)) <= 0.12
    assert Valuation.of(fit.predictor, fit.design, {"zipcode": "98002"}).price < 389_000


def test_bars_whose_short_names_are_the_same_still_add_up():
    rng, names = np.random.default_rng(0), [f"Distance to the nearest school {n}" for n in "AB"]
    houses = pd.DataFrame(rng.integers(1, 9, (60, 2)), columns=names)
    houses["price"] = 100_000 - houses.to_numpy() @ [5_000, 4_000]
    fit = lab.fit(houses, "price", names)
    steps = waterfall(Valuation.of(fit.predictor, fit.design, dict.fromkeys(names, "1")))
    assert (len(steps), steps[-1].end) == (4, pytest.approx(91_000))


def test_a_sale_listed_twice_is_not_its_own_comparable():
    fit = lab.fit(pd.concat([SALES, SALES.head(1)], ignore_index=True), features=ALL)
    house = Valuation.of(fit.predictor, fit.design, {}, int(fit.design.table.lines[0]))
    assert len(house.comparables.rows) == 5
    assert not {0, len(SALES)} & set(house.comparables.rows.tolist())


def test_a_house_listed_twice_does_not_place_its_street_and_saving_says_so(tmp_path):
    lone = HOUSE.assign(street="Lone Lane", lat=50.1234567, price=300_000)
    fit = lab.fit(pd.concat([SALES, lone, lone], ignore_index=True), features=ALL)
    assert exposed_rows(fit).tolist() == [len(SALES), len(SALES) + 1]
    fit.improve().save(tmp_path / "model.json")
    assert not re.search(r"Lone Lane|50\.123456", (tmp_path / "model.json").read_text())

"""Cells in other units, dates with short years, and cells that hold two things."""

import datetime

import pytest

from tests.tables import price_file, read, text, trial


def column(*cells, name="a"):
    return read(text(f"{name};b", *(f"{cell};1" for cell in cells)))


@pytest.mark.parametrize(
    ("cells", "last"),
    [
        (["£900 pcm", "£950 per month", "£800 pcm", "£300 pw"], 1300),
        (["$500/week", "$510/week", "$52,000 per year"], 1000),
        (["80 m²", "90 m2", "1000 sq ft"], 92.90304),
        (["900 sqft", "1200 SF", "950 sqft", "100Sq. Yards"], 900),
        (["9000 ft²", "12000 ft²", "1 acre"], 43_560),
    ],
)
def test_another_unit_is_converted(cells, last):
    found = column(*cells)["a"]
    assert found.values[-1] == pytest.approx(last)
    assert bool(found.converted)


@pytest.mark.parametrize("cells", [["£9 pcm", "£8 pcm", "$3 pw"], ["900", "1200", "1 acre"]])
def test_a_unit_with_no_known_rate_is_a_gap(cells):
    assert column(*cells)["a"].is_gap.tolist() == [False, False, True]


def test_dutch_terms_of_sale_are_no_thousands():
    assert column("€ 159.300 k.k.", "€ 210.000,- v.o.n.")["a"].values.tolist() == [159_300, 210_000]


def test_a_year_of_two_digits_is_not_in_the_future():
    now = datetime.date.today().year
    years = [now - 97, now - 50, now, now + 1]
    for layout in ("15/01/{:02}", "Jan-{:02}"):
        found = column(*(layout.format(year % 100) for year in years))["a"]
        assert found.values.astype(int).tolist() == years


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("a", "47.511,-22.257"),
        ("a", "(47.511, -22.257)"),
        ("a", "POINT (-22.257 47.511)"),
        ("lon_lat", "-22.257,47.511"),
    ],
)
def test_a_position_in_one_cell(name, cell):
    table = column(cell, cell, "", name=name)
    east, north = (table[f"{name} ({part})"] for part in ("longitude", "latitude"))
    assert east.values[0] == -22.257
    assert north.values[0] == 47.511
    assert north.gaps == 1


@pytest.mark.parametrize(
    ("layout", "district"),
    [("1017 A{}", "1017"), ("SW1A 1A{}", "SW1A"), ("n19g{}", "n1"), ("K1A 0{}1", "K1A")],
)
def test_a_postcode_begins_with_its_district(layout, district):
    assert column(*map(layout.format, "ABCDEFGH"))["a (district)"].levels == (district,)


def test_areas_in_square_feet_are_no_postcodes():
    assert column(*(f"{1200 + i} SF" for i in range(9))).names == ["a", "b"]


@pytest.mark.parametrize("content", ["Code\n1018 ZZ\n", "1018\n", "code\n1018\n"])
def test_a_file_to_price_is_cut_in_the_same_way_and_gets_only_its_own_cells_back(content):
    rows = (f"{1017 + i % 2} A{letter},{100 + 50 * (i % 2)}" for i, letter in enumerate("ABCDEFGH"))
    found = price_file(trial(text("code,price", *rows), features=("code (district)",)), content)
    assert (found.estimates.price[0], len(found.names)) == (pytest.approx(150), 1)

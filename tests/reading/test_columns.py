"""Numbers, dates and categories as people write them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose

from tests.tables import read, text


def column(cells, separator=";", other="7", **options):
    return read(
        text(f"k{separator}v", *(f'{other}{separator}"{cell}"' for cell in cells)), **options
    )["v"]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["76,4", "1.200,5", "19"], [76.4, 1200.5, 19], ""),
        (["1,234,567", "1,200"], [1234567, 1200], ""),
        (["1.234.567", "1.200"], [1234567, 1200], ""),
        (["1'200.50", "1’250’000"], [1200.5, 1250000], ""),
        (["1 200", "1\u00a0250\u202f000,5"], [1200, 1250000.5], ""),
        (["12,34,567", "1,00,00,000"], [1234567, 1e7], ""),
        (["0.125", "1.250"], [0.125, 1.25], ""),
        (["$843,900", "$1,200"], [843900, 1200], "$"),
        (["450.000 €", "€ 99.500", "80.000,- EUR"], [450000, 99500, 80000], "€"),
        (["Rs. 45,00,000", "Rs. 900"], [4.5e6, 900], "Rs."),
        (["R$ 1.500,00", "R$ 20,00"], [1500, 20], "R$"),
        (["CHF 1'200", "CHF 950"], [1200, 950], "CHF"),
        (["1200", "$950", "800"], [1200, 950, 800], "$"),
        (["76.76平米", "80平米"], [76.76, 80], "平米"),
        (["335万", "420.5万"], [335, 420.5], "万"),
        (["335万", "1.2亿"], [335, 12000], "万"),
        (["3500万円", "1億200万円"], [3500, 10200], "万円"),
        (["8000元", "1.2万元"], [8000, 12000], "元"),
        (["19.8m2", "20 m²", "21㎡"], [19.8, 20, 21], "m2"),
        (["1,200.5 sq ft", "900 sq. ft.", "850sqft"], [1200.5, 900, 850], "sq ft"),
        (["$450k", "$1.2M", "$950,000"], [450e3, 1.2e6, 950e3], "$"),
        (["450K", "1.25m"], [450e3, 1.25e6], ""),
        (["45 Lakh", "1.2 Cr"], [4.5e6, 1.2e7], ""),
        (["1.22 tỷ", "957 triệu"], [1.22e9, 957e6], ""),
        (["Rp 1,2 M", "Rp 850 Juta"], [1.2e9, 850e6], "Rp"),
        (["R$ 850 mil", "R$ 1,2 milhão"], [850e3, 1.2e6], "R$"),
        (["$1.2 mil", "$850k"], [1.2e6, 850e3], "$"),
        (["5,2 млн руб", "900 тыс. руб"], [5.2e6, 900e3], "руб"),
        (["3억 5000만", "9500만"], [35000, 9500], "만"),
        (["500m", "1200 m"], [500, 1200], "m"),
        (["2km", "3.5 km"], [2, 3.5], "km"),
        (["5%", "12,5 %"], [5, 12.5], "%"),
        (["(1,200.50)", "300", "45-", "−7"], [-1200.5, 300, -45, -7], ""),
        (["($1,200)", "-$300", "$-20", "$ (5)"], [-1200, -300, -20, -5], "$"),
        (["１２３４", "５６．５"], [1234, 56.5], ""),
        (["1.5E+3", ".5", "+2", "3.", "'4"], [1500, 0.5, 2, 3, 4], ""),
        (["1,5e3", "2"], [1500, 2], ""),
    ],
    ids=str,
)
def test_numbers(cells, values, unit):
    found = column(cells)
    assert found.kind == "number"
    assert found.unit == unit
    assert found.question is None
    assert_allclose(found.values, values)


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=2, max_size=12, unique=True),
    st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ",")]),
    st.sampled_from(["{}", "${}", "{} €", "{} zł", "{}m2"]),
)
def test_any_amount_survives_any_style(cents, marks, style):
    swap = str.maketrans(dict(zip(",.", marks, strict=True)))
    cells = [style.format(f"{amount / 100:,.2f}".translate(swap)) for amount in cents]
    assert_allclose(column(cells).values, np.array(cents) / 100)


@pytest.mark.parametrize(
    "gap",
    ["", "NA", "?", "-", "inf", "1e999", "None", "#DIV/0!", "2100 - 2850", "ask", "5 acres", "~12"],
)
@pytest.mark.parametrize("rows", [25, 400])
def test_gaps_are_never_zeros(gap, rows):
    found = column([*map(str, range(100, 100 + rows)), gap])
    assert_allclose(found.values[-2:], [99 + rows, nan])


@pytest.mark.parametrize("style", ["{}000TL", "{}", "${},000"])
@pytest.mark.parametrize("odd", ["Negotiable, call 0555", "ask", "350000TL New listing"])
def test_a_minority_of_unreadable_prices_costs_only_those_rows(style, odd):
    found = column([*(style.format(300 + i) for i in range(20)), *[odd] * 9])
    assert (found.kind, found.gaps) == ("number", 9)


def test_a_bare_number_that_lacks_its_magnitude_is_a_gap():
    found = column([*(f"{300 + i}万" for i in range(50)), "420", "4200000"])
    assert_allclose(found.values[-3:], [349, nan, 420])
    assert_allclose(column([*map(str, range(300, 350)), "473k"]).values[-2:], [349, nan])


@pytest.mark.parametrize(
    "cells",
    [
        ["2 BHK", "4 Bedroom", "3 BHK"],
        ["2室2厅", "3室1厅"],
        ["Zone 1", "Zone 2"],
        ["A1", "A2"],
        ["12 High St", "14 Low Rd"],
        ["1Fam"] * 50 + ["Duplex", "Twnhs"],
        ["1", "two", "three"],
        ["2 ROOM", "3 ROOM", "4 ROOM"] * 20 + ["PENTHOUSE"],
        ["1", "2", "3"] * 20 + ["Studio"] * 2,
        [*map(str, range(100, 170)), *(f"{i}A" for i in range(100, 130))],
    ],
)
def test_labels_with_digits_are_categories(cells):
    assert column(cells).kind == "category"


def test_none_is_a_level_and_gaps_are_another():
    found = column(["None", "Attached", "NA", "", " attached ", "Attached"])
    assert (found.levels, found.values.tolist()) == (("None", "Attached", ""), [0, 1, 2, 2, 1, 1])


BOTH = ["191.200", "172.500"]


def test_the_rest_of_the_file_settles_a_column_that_fits_both_readings():
    assert column(BOTH, other="76,4").values.tolist() == [191200, 172500]
    assert column(BOTH, other="76.4").values.tolist() == [191.2, 172.5]
    assert column(["1,130", "950"], separator=",").values.tolist() == [1130, 950]
    assert column(BOTH, separator=",", other='"76,4"').values.tolist() == [191200, 172500]


@pytest.mark.parametrize(("separator", "other"), [(";", "76,4"), (";", "76.4"), (",", "7")])
def test_a_settled_reading_is_reported(separator, other):
    assert "191.200 is read as" in str(column(BOTH, separator, other).assumption)


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (BOTH, ";"),
        (BOTH, "\t"),
        (["950", "1.200"], ","),
        (["950"] * 900 + ["1.200"], ";"),
        (["950"] * 900 + ["1.200"], ","),
    ],
)
def test_nothing_settles_it_so_the_user_is_asked(cells, separator):
    assert column(cells, separator).question.cell in cells
    assert column(cells, separator, decimal=",").values[-1] == int(cells[-1].replace(".", ""))
    assert column(cells, separator, types={"v": "decimal-point"}).values[-1] == float(cells[-1])


def test_each_column_has_its_own_convention():
    table = read("a;b;c\n76,4;1,234.5;191.200\n80,1;900.25;172.500\n")
    assert (table["a"].values[0], table["b"].values[0]) == (76.4, 1234.5)
    assert table["c"].question


def test_type_and_unit_overrides():
    assert column(["98178", "98125"], types={"v": "category"}).levels == ("98178", "98125")
    assert_allclose(column(["2 BHK", "4 Bedroom", "3 BHK"], units={"v": "BHK"}).values, [2, nan, 3])
    assert_allclose(column(["335万", "1.2亿"], units={"v": "亿"}).values, [0.0335, 1.2])


@pytest.mark.parametrize(
    "cells",
    [
        ["2014-01-01", "2015-07-02"],
        ["20140101T000000", "20150702T000000"],
        ["2014-01-01 09:30:00+02:00", "2015/07/02"],
        ["01.01.2014", "02.07.2015"],
        ["1/1/2014", "2/7/2015", "25/12/2015"],
        ["1/1/14", "7/2/15", "12/25/15"],
        ["1 Jan 2014", "July 2, 2015"],
        ["2014年1月1日", "2015年7月2日"],
    ],
    ids=str,
)
def test_dates_are_years(cells):
    found = column(cells)
    assert (found.kind, found.question) == ("date", None)
    assert_allclose(found.values[:2], [2014, 2015 + 182 / 365])


def test_day_and_month_that_could_swap_are_asked_about():
    cells = ["01/02/2024", "03/04/2024"]
    assert column(cells).question.cell == "01/02/2024"
    assert column(cells, types={"v": "day-first"}).values[0] == pytest.approx(2024 + 31 / 366)
    assert column(cells, types={"v": "month-first"}).values[0] == pytest.approx(2024 + 1 / 366)


@given(
    st.lists(
        st.from_regex(r"(-?[0-9]{1,5}(\.[0-9]{1,4})?|NA|)", fullmatch=True), min_size=1, max_size=6
    ),
    st.sampled_from([",", ";"]),
)
def test_plain_numbers_are_read_as_any_others_are(cells, separator):
    """A space before each cell takes the column off the quick path."""
    quick, slow = (column([pad + cell for cell in cells], separator) for pad in ("", " "))
    assert_allclose(quick.values, slow.values, rtol=0)
    for field in ("kind", "convention", "question", "assumption"):
        assert str(getattr(quick, field)) == str(getattr(slow, field))

import numpy as np
import pytest

from linreg_lab.model.automatic.starting import starting_model
from linreg_lab.model.automatic.targets import choose_target
from linreg_lab.model.spec import ModelSpec
from tests.files import FORMS
from tests.tables import BASE, LINES, ROWS, lstsq, read, text, trial


def choose_features(table, target):
    start = starting_model(table, ModelSpec(target))
    return start.spec.features, start.passed_over


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("price_per_sqft,list price,Price,b", "Price"),
        ("price,sale price,a,b", "sale price"),
        ("price_PLN,price_EUR,a,b", "price_PLN"),
        ("a,SalePrice,MiscValue,b", "SalePrice"),
        ("price ($),list price,a,b", "price ($)"),
        ("a,median_house_value,b,c", "median_house_value"),
        ("Preis pro m2,Kaufpreis,a,b", "Kaufpreis"),
        ("Boarea,Rum,År,Slutpris", "Slutpris"),
        ("a,Ár,b,c", "Ár"),
        ("unit_price,total_price,a,b", "total_price"),
        ("Quadratmeterpreis,Kaufpreis,a,b", "Kaufpreis"),
        ("单价(元/平米),售价(万元/套),a,b", "售价(万元/套)"),
        ("log_price,SalePrice,a,b", "SalePrice"),
        ("車位總價元,總價元,a,b", "總價元"),
        ("prix,a,b,c", "prix"),
        ("a,Preço,b,c", "Preço"),
        ("a,Цена,b,c", "Цена"),
        ("单价,评价,总价(万),面积", "总价(万)"),
        ("販売価格,a,b,c", "販売価格"),
        ("a,가격,b,c", "가격"),
    ],
)
def test_the_plainest_price_is_the_target(header, target):
    assert choose_target(read(text(header, *LINES))) == (target, False)


def test_without_a_price_like_name_money_decides_and_then_position():
    assert choose_target(read("a,b,c\n1,$20,3\n2,$50,4\n")) == ("b", False)
    assert choose_target(read("a,b,c\n1,20,x\n2,50,y\n")) == ("b", True)


@pytest.mark.parametrize("cell", ["", "on request"])
def test_an_unusable_price_column_is_an_error(cell, refusal, save):
    assert "The target “price”" in refusal(save(f"size,price,age\n1,{cell},3\n2,{cell},5\n"))


@pytest.mark.parametrize(
    ("file", "reasons"),
    [
        (
            "sorted_id_leaky.csv",
            {"Id": "row number", "price_per_sqft": "target", "price_k": "another price"},
        ),
        ("constant_columns.csv", {"floors": "the same", "tax_rate": "the same"}),
        ("missing_values.csv", {"pool_area": "the same"}),
        ("collinear.csv", {"basement_sqft": "determined by “size_sqft”, “above_sqft”"}),
        ("duplicate_blank_headers.csv", {"column_1": "row number"}),
    ],
)
def test_each_column_passed_over_has_its_reason(file, reasons):
    _, passed_over = choose_features(read((FORMS / file).read_bytes()), "price")
    assert list(passed_over) == list(reasons)
    assert all(reasons[name] in str(why) for name, why in passed_over.items())


def test_names_that_only_resemble_identifiers_stay():
    header = "No of bedrooms,paid,grid,price"
    assert choose_features(read(text(header, *LINES)), "price")[0] == tuple(header.split(",")[:3])


def test_a_text_column_that_mentions_price_blocks_nothing():
    assert choose_target(read("Price Qualifier,Amount,size\nGuide,5,1\nFixed,9,2\n")) == (
        "Amount",
        True,
    )


def test_listing_numbers_unit_prices_and_a_filtered_index_are_passed_over():
    rows = (f"{3 * i},{line},{line[:3]},{line[-5:]}" for i, line in enumerate(LINES))
    table = read(text(",size,beds,age,PRICE,$/SQUARE FEET,MLS#", *rows))
    assert choose_features(table, "PRICE")[0] == ("size", "beds", "age")


def test_small_gaps_in_many_columns_do_not_add_up_to_most_rows():
    table = np.random.default_rng(0).uniform(1, 2, (40, 21)).round(5)
    table[np.arange(40), np.arange(40) // 2] = np.nan
    assert trial(text(*(",".join(map(str, row)) for row in table))).design.m == 30


def test_one_feature_always_stays():
    table = read(text("x,y", *(f"{i},{3 * i}" for i in range(10))))
    assert choose_features(table, "y") == (("x",), {})


@pytest.mark.parametrize(
    "file",
    [
        BASE.name,
        "awkward_names.csv",
        "constant_columns.csv",
        "cp1252.csv",
        "currency.csv",
        "gbk.csv",
        "headerless.txt",
        "headerless_whitespace.csv",
        "sorted_id_leaky.csv",
        "trailing_first_row_only.csv",
        "trailing_separator.csv",
        "utf16_tab.csv",
    ],
)
def test_every_form_of_the_clean_table_gives_its_fit(file, fit):
    exact = fit(FORMS / file)["exact"]
    found = [exact["intercept"], *exact["coefficients"].values()]
    assert found == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3]))


def test_a_column_switched_to_a_category_or_a_date_is_used(save, fit):
    rows = [
        (900 + 37 * i % 500, 98101 + i % 3, f"2020-01-{i + 1:02}", 5e4 + i**2) for i in range(20)
    ]
    file = save(text("size,zipcode,sold,price", *(",".join(map(str, row)) for row in rows)))
    assert "zipcode" not in fit(file)["features"]
    retyped = fit(file, "--type", "zipcode=category", "--type", "sold=date")
    assert retyped["features"] == ["size", "zipcode", "sold"]

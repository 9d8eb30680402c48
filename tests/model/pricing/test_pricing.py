import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core import DataError
from linreg_core.support import Support
from linreg_lab.explaining.views import remarks
from linreg_lab.model.pricing.from_fit import typical_of
from linreg_lab.model.pricing.to_price import price_blank_rows
from linreg_lab.model.pricing.typical import as_houses
from linreg_lab.training.held_out import held_out_costs
from linreg_lab.valuing.views import estimates
from tests.core import literal
from tests.files import FORMS, reference
from tests.tables import HEADER, LINES, ROWS, lstsq, price_file, text, trial

X, y = ROWS[:, :3], ROWS[:, 3]
THETA = lstsq(X, y)


def priced(content, trained=None):
    return estimates.results(price_file(trained or trial(), content))


def about_prices(trained):
    return estimates.about_prices(trained.predictor)


def folds(fitted):
    found = [np.flatnonzero(fitted.fit.validation.fold_of == fold) for fold in range(5)]
    assert sorted(map(len, found)) == [4, 5, 5, 5, 5]
    return found


def test_held_out_errors_equal_lstsq_on_each_fold_with_its_own_median():
    holed = X.copy()
    holed[[1, 5, 9, 13], 0] = np.nan
    content = text(HEADER, *(",".join(map(str, row)) for row in np.column_stack([holed, y])))
    expected, holes = np.empty(24), folds(trial(content, fill_gaps=True))
    for fold in holes:
        rest = np.delete(np.arange(24), fold)
        filled = np.where(np.isnan(holed), np.nanmedian(holed[rest, 0]), holed)
        theta = lstsq(filled[rest], y[rest])
        expected[fold] = theta[0] + filled[fold] @ theta[1:]
    validation = trial(content, fill_gaps=True).fit.validation
    assert_allclose(validation.out_of_fold, expected)
    assert validation.scores[1].mae == pytest.approx(abs(expected - y).mean())
    baseline = np.concatenate([y[fold] - np.delete(y, fold).mean() for fold in holes])
    assert validation.scores[2].rmse == pytest.approx(np.sqrt(np.mean(baseline**2)))


def test_held_out_j_equals_a_literal_loop_with_each_folds_own_scaling():
    squares = np.zeros(11)
    for fold in folds(trial()):
        rest = np.delete(np.arange(24), fold)
        thetas = literal.descend(*literal.prepared(X[rest], y[rest], "zscore"), 0.1, 10)[0]
        scaled = (X[fold] - X[rest].mean(axis=0)) / X[rest].std(axis=0, ddof=1)
        squares += ((thetas[:, :1] + thetas[:, 1:] @ scaled.T - y[fold]) ** 2).sum(axis=1)
    run = trial(alpha=0.1, iterations=10)
    assert_allclose(held_out_costs(run, np.arange(11)), squares / 48)
    assert run.fit.validation.scores == trial().fit.validation.scores


def test_a_logarithmic_target_is_priced_and_scored_in_money():
    theta, trained = lstsq(X, np.log(y)), trial(log_target=True)
    expected = np.exp(theta[0] + X @ theta[1:])
    assert_allclose(priced(text(HEADER, *LINES), trained)["estimate"], expected, rtol=3e-4)
    assert trained.fit.validation.scores[0].mae == pytest.approx(abs(expected - y).mean(), rel=1e-3)


def test_a_price_of_zero_has_no_logarithm():
    with pytest.raises(DataError, match="is 0 on line 26"):
        trial(text(HEADER, *LINES, "900,2,5,0"), features=("bedrooms",), log_target=True)


def test_every_row_comes_back_in_order_with_an_estimate_or_a_reason():
    found = priced(
        text(
            "Age Years,note,size_sqft,bedrooms",
            "10,a,1500,3",
            "10,b,,3",
            "1,2,3,4,5",
            ",,,",
            "10,c,3400,3",
            "250,d,2900,1",
        )
    )
    assert found["line"].tolist() == [2, 3, 4, 5, 6, 7]
    assert found["estimate"].iloc[0] == pytest.approx(THETA @ [1, 1500, 3, 10], rel=1e-3)
    assert found["estimate"].isna().tolist() == [False, False, True, True, False, False]
    reasons = [
        "",
        "No usable value for “size_sqft”",
        "more cells",
        "none of the model's columns",
        "outside the training range, 855 to 3,346",
        "Unreliable",
    ]
    assert all(reason in note for reason, note in zip(reasons, found["note"], strict=True))


def test_an_unseen_level_counts_as_the_average_one():
    trained = trial((FORMS / "none_category.csv").read_bytes(), features=("size_sqft", "garage"))
    found = priced("size_sqft,garage\n1500, attached\n1500,Carport\n1500,None\n", trained)
    everyone = priced(
        text(
            "size_sqft,garage",
            *(f"1500,{cell}" for cell in trained.design.table["garage"].cells.to_pylist()),
        ),
        trained,
    )
    assert found["estimate"][1] == pytest.approx(everyone["estimate"].mean())
    assert "level of “garage” is blank, or too rare" in found["note"][1]


def test_breaking_an_exact_dependence_is_called_out_and_the_typical_house_does_not():
    features = ("size_sqft", "above_sqft", "basement_sqft")
    trained = trial((FORMS / "collinear.csv").read_bytes(), features=features)
    found = priced(text(",".join(features), "1500,1000,500", "1500,1000,400"), trained)
    assert ["Unreliable" in note for note in found["note"]] == [False, True]
    assert trained.predictor.estimate(as_houses(typical_of(trained.fit))).caution_of[0] == 0


def test_a_second_file_is_read_in_the_training_files_units():
    trained = trial(
        text(
            "area;price", *(f"{row[0] / 10:.1f} m2;{row[3]:.0f}".replace(".", ",") for row in ROWS)
        )
    )
    found = priced("area;x\n1.500 m2;a\n1500;b\n1500 sqft;c\n", trained)["estimate"]
    assert found[0] == found[1] == pytest.approx(lstsq(X[:, 0] / 10, y) @ [1, 1500], rel=1e-3)
    assert found[2] == pytest.approx(lstsq(X[:, 0] / 10, y) @ [1, 139.35456], rel=1e-3)


def test_a_headerless_file_skips_the_target_wherever_it_stood():
    trained = trial(text(*(",".join(map(str, row[::-1])) for row in ROWS)), target="column_1")
    assert priced("10,3,1500\n", trained)["estimate"][0] == pytest.approx(
        THETA @ [1, 1500, 3, 10], rel=1e-3
    )


@pytest.mark.parametrize(
    ("content", "priced_rows"),
    [
        ("size_sqft,bedrooms\nTBD,TBD\n1650,3\n", [False, True]),
        ("1650\n1200,3\n", [True, True]),
        ("size_sqft,bedrooms\n1000,1\n1000,1\n1000,2\n3000,4\n", [True] * 4),
    ],
)
def test_no_odd_row_vanishes_and_no_real_one_is_refused(content, priced_rows):
    trained = trial(features=("size_sqft", "bedrooms"))
    assert priced(content, trained)["estimate"].notna().tolist() == priced_rows


def test_a_single_column_is_not_split_at_its_thousands():
    found = price_file(trial(features=("size_sqft",)), "size_sqft\n1,650\n2,100\n")
    assert found.columns[0].values.tolist() == [1650, 2100]
    assert "1,650 is read as 1650" in estimates.about_priced(found)[0]


@pytest.mark.parametrize(("cell", "rooms"), [("2.500", 2.5), ('"2,500"', 2.5), ("3.000", 3)])
def test_a_number_that_fits_two_readings_gets_the_size_that_training_had(cell, rooms):
    found = price_file(trial(), text(HEADER, f"1.500,{cell},10,"))
    assert [column.values[0] for column in found.columns] == [1500, rooms, 10]


def test_a_blank_line_comes_back_as_a_row():
    found = priced(text(HEADER, "", LINES[0], "", LINES[1], ""))
    assert found["line"].tolist() == [2, 3, 4, 5]
    assert found["estimate"].notna().tolist() == [False, True, False, True]


def test_a_unit_in_a_columns_name_is_converted_to():
    found = price_file(trial(features=("size_sqft",)), "size_sqft\n150 m2\n1600\n")
    assert found.columns[0].values == pytest.approx([1614.587, 1600])


def test_a_unit_that_training_lacked_is_pointed_out():
    found = price_file(trial(features=("age_years",)), "age_years\n15 months\n")
    assert "is in months here" in estimates.about_priced(found)[0]


@pytest.mark.parametrize("exponent", ["e-300", "e290"])
def test_a_logarithm_does_not_let_extreme_prices_through(exponent):
    with pytest.raises(DataError, match="to square"):
        trial(text(HEADER, *(line + exponent for line in LINES)), log_target=True)


def test_a_missing_column_is_named():
    with pytest.raises(DataError, match="lacks “age_years”"):
        priced("size_sqft,bedrooms\n1500,3\n")


def test_rows_with_a_blank_target_are_priced():
    trained = trial(text(HEADER, "1500,3,10,", *LINES))
    found = estimates.results(price_blank_rows(trained.predictor, trained.design))
    assert found["line"].tolist() == [2]
    assert found["estimate"][0] == pytest.approx(THETA @ [1, 1500, 3, 10], rel=1e-3)


def test_prices_come_from_descent_and_say_when_it_fell_short():
    house = text(HEADER, LINES[0])
    assert "Let it converge" in priced(house, trial(iterations=0))["note"][0]
    short = trial(alpha=0.001, iterations=1)
    theta = literal.descend(*literal.prepared(X, y, "zscore"), 0.001, 1)[0][-1]
    expected = theta @ [1, *(X[0] - X.mean(axis=0)) / X.std(axis=0, ddof=1)]
    assert priced(house, short)["estimate"][0] == pytest.approx(expected)
    assert "has not converged" in about_prices(trial(iterations=3))[0]
    assert priced(house, trial(alpha=3))["estimate"].isna().all()


def test_too_few_rows_give_an_estimate_but_no_range():
    trained = trial(text(HEADER, *LINES[:12]))
    assert priced(text(HEADER, LINES[0]), trained)[["estimate", "low"]].isna().values.tolist() == [
        [False, True]
    ]
    assert "too few rows" in about_prices(trained)[0]


@pytest.mark.parametrize(("seed", "log_target"), [(0, False), (1, False), (2, False), (0, True)])
def test_the_range_on_king_county(seed, log_target):
    header, *lines = reference("houses/king_county.csv").read_text().splitlines()
    lines, cut = np.random.default_rng(seed).permutation(lines), int(0.8 * len(lines))
    found = priced(
        text(header, *lines[cut:]), trial(text(header, *lines[:cut]), log_target=log_target)
    )
    actual = np.array([float(line.split(",")[2]) for line in lines[cut:]])
    has_range = found["low"].notna().to_numpy()
    assert has_range.mean() > 0.99
    found, actual = found[has_range], actual[has_range]
    inside = ((found["low"] <= actual) & (actual <= found["high"])).to_numpy()
    assert 0.88 <= inside.mean() <= 0.92
    assert not (found["low"] <= 0).any()
    for tenth in np.array_split(np.argsort(found["estimate"].to_numpy()), 10):
        assert 0.85 <= inside[tenth].mean() <= 0.95


def test_leverage_equals_the_textbook_formula():
    rows, new = np.column_stack([np.ones(24), X]), np.array([[1, 5000, 1, 3], [1, 1500, 3, 30.0]])
    expected = np.diag(new @ np.linalg.inv(rows.T @ rows) @ new.T)
    assert_allclose(Support.learn(trial().problem).leverage(new[:, 1:]), expected, 1e-6)


@pytest.mark.parametrize("copies", [1, 5])
def test_an_unsupported_estimate_names_its_columns_once_and_has_no_range(copies):
    rows = [
        f"{line},{size * 0.0929:.0f},{'Quay' if i == 7 else 'NS'[i % 2]}"
        for i, (line, size) in enumerate(zip(LINES, X[:, 0], strict=True))
    ]
    features = ("size_sqft", "age_years", "m2", "town")
    trained = trial(text(HEADER + ",m2,town", *rows * copies), features=features)
    houses = "2000,30,186,N", "2000,30,100,N", "2000,30,186,Quay"
    found = priced(text(",".join(features), *houses), trained)
    assert found["low"].isna().tolist() == [False, True, True]
    assert [note.rpartition(" in ")[2] for note in found["note"]] == [
        "",
        "“size_sqft”, “m2”.",
        "“town”.",
    ]


def test_copies_are_held_out_together_and_counted():
    thrice = trial(text(HEADER, *LINES * 3))
    first, *copies = thrice.fit.validation.fold_of.reshape(3, 24).tolist()
    assert copies == [first, first]
    assert remarks.about_copies(thrice.design)[0].startswith("48 rows are copies")


def test_a_converged_run_prices_with_the_minimum_and_keeps_its_last_step():
    trained = trial()
    assert priced(text(HEADER, LINES[0]))["estimate"][0] == pytest.approx(THETA @ [1, *X[0]], 1e-12)
    assert trained.reached.theta != pytest.approx(THETA, rel=1e-6)


def test_the_file_to_price_has_its_own_encoding(fit, save):
    header = "площадь,комнаты,возраст,цена"
    training = save(text(header, *LINES).encode("cp1251")), "--encoding=cp1251", "--predict"
    for encoding, told in (
        ("utf-8", []),
        ("cp1251", []),
        ("koi8-r", ["--predict-encoding=koi8-r"]),
    ):
        houses = save(text(header, LINES[0]).encode(encoding), "new.csv")
        (house,) = fit(*training, houses, *told)["predictions"]
        assert house["estimate"] == pytest.approx(THETA @ [1, *X[0]])


def test_houses_with_the_same_caution_share_one_sentence():
    found = priced(text(HEADER, *(f"{3400 + i % 9},4,30," for i in range(500))))
    assert len(set(map(id, found["note"]))) == 1

"""Terms by hand, effects and comparisons."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_core.exact import ExactFit
from linreg_lab.explaining import overfitting
from linreg_lab.explaining.history import History
from linreg_lab.explaining.views.effect_table import effect_table
from linreg_lab.model.pricing.from_fit import typical_of
from linreg_lab.model.pricing.saved import load
from linreg_lab.model.spec import Shape
from linreg_lab.model.terms import single
from linreg_lab.model.terms.variables import Quantity
from linreg_lab.training.views import tables
from linreg_lab.valuing.views import estimates
from tests.files import reference
from tests.tables import ROWS, effects_of, experiment_of, lstsq, price_file, trial
from tests.towns import saved, town

T = town()
TOWN, AREA, AGE, Y = saved(T), T["area"], T["age"], T["price"]
IS_BARN, IS_FLAT, IS_HOUSE = (T["kind"] == kind for kind in ("barn", "flat", "house"))


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        (["--shape=area=log"], {"ln(area)": np.log(AREA)}),
        (["--shape=area=sqrt"], {"√area": AREA**0.5}),
        (["--shape=area=power:3"], {"area^3": AREA**3}),
        (["--shape=area=powers:2"], {"area": AREA, "area^2": AREA**2}),
        (["--feature=age", "--shape=age=log"], {"area": AREA, "ln(1 + age)": np.log1p(AGE)}),
        (["--product=age,lot"], {"area": AREA, "age × lot": AGE * T["lot"]}),
        (["--ratio=age,area"], {"area": AREA, "age / area": AGE / AREA}),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_terms_by_hand(options, columns, fit, save):
    found = fit(save(TOWN), "--feature=area", *options)["exact"]["coefficients"]
    assert list(found) == list(columns)
    assert_allclose(list(found.values()), lstsq(np.column_stack([*columns.values()]), Y)[1:], 1e-6)


def test_a_category_times_a_quantity_gives_each_level_its_own_line():
    fitted = trial(TOWN, features=("area", "kind"), products=(("kind", "area"),))
    found = price_file(fitted, "area,kind\n100,house\n").estimates.price[0]
    assert found == pytest.approx(lstsq(AREA[IS_HOUSE], Y[IS_HOUSE]) @ [1, 100])


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--shape=long=log", "does not exist"),
        ("--ratio=area,age", "“age” is 0 on line"),
        ("--ratio=kind,age", "is a category"),
        ("--product=area,price", "is the target"),
        ("--shape=area=powers:14", "from 1 to 13"),
        ("--ridge=-1", "above zero"),
    ],
)
def test_a_term_that_cannot_be_gets_one_line(option, cause, refusal, save):
    assert cause in refusal(
        save(TOWN), "--target=price", "--feature=area", "--feature=long", option
    )


def test_pieces_are_flat_outside_and_each_fold_learns_its_own_knots():
    fitted = trial(TOWN, features=("area",), shapes={"area": Shape("pieces", 1)})
    low, high, far = price_file(fitted, "area\n20\n259\n2000\n").estimates.price
    assert low < high == far
    expected = np.empty(600)
    fold_of = fitted.fit.validation.fold_of
    for fold in (np.flatnonzero(fold_of == k) for k in range(5)):
        ends = np.quantile(rest := np.delete(AREA, fold), [0.002, 0.998], method="nearest")
        theta = lstsq(rest.clip(*ends), np.delete(Y, fold))
        expected[fold] = theta[0] + theta[1] * AREA[fold].clip(*ends)
    assert_allclose(fitted.fit.validation.out_of_fold, expected)


def test_the_curves_agree_with_the_models_that_they_stand_for():
    base = trial(features=("size_sqft", "age_years"))
    ridges, degrees = (
        overfitting.against_ridge(base.basis, "zscore"),
        overfitting.against_degree(base.fit, "zscore", "size_sqft"),
    )
    for curve, j, changes in (
        (ridges, 11, {"ridge": 10.0}),
        (degrees, 2, {"shapes": {"size_sqft": Shape("powers", 3)}}),
    ):
        training, held_out, _ = base.varied(**changes).fit.validation.scores
        assert (curve.training[j], curve.held_out[j]) == pytest.approx((training.mae, held_out.mae))
    assert degrees.held_out[-1] > 10 * degrees.held_out[0] > degrees.training[-1]


def test_models_are_compared_on_the_rows_that_all_have_and_noise_is_a_tie():
    history, base = History(), trial(TOWN, features=("area", "kind"))
    for each in (
        base.varied(features=("age",), dropped_lines=(2, 3)),
        base.varied(features=("area", "kind", "lot")),
        base,
    ):
        history.note(each.settings)
    found = history.comparison(experiment_of(TOWN).with_settings(base.settings))
    assert found.rows == 598
    assert [each.is_best or each.is_tie for each in found.standings] == [False, True, True]
    (own,) = (each for each in found.standings if each.is_current)
    assert own.error == base.fit.validate().mae
    assert own.shared_error == pytest.approx(np.abs(base.fit.validation.out_of_fold - Y)[2:].mean())


def rows_of(fit):
    return {name: cells for name, *cells in effect_table(fit).rows}


def test_a_plain_effect_is_its_coefficient_with_its_interval(fit, save):
    rows = np.column_stack([np.ones(24), ROWS[:, :3]])
    theta = np.linalg.lstsq(rows, ROWS[:, 3])[0]
    inverse, size = np.linalg.inv(rows.T @ rows), effects_of(trial().fit)[0]
    left_out = (ROWS[:, 3] - rows @ theta) / (1 - np.diag(rows @ inverse @ rows.T))
    margin = 2.085963 * np.linalg.norm(left_out * (rows @ inverse)[:, 1])  # HC3, and t on 20
    start = np.median(ROWS[:, 0])
    assert size.headline.start == start
    assert size.headline.end == start + 100
    step, (change, _low, high) = size.headline.end - start, size.headline.money
    assert (change, high) == pytest.approx((step * theta[1], step * (theta[1] + margin)), rel=1e-5)
    assert rows_of(trial().fit)["size_sqft"][:2] == [
        "100 more (2,160 → 2,260)",
        f"+{float(f'{step * theta[1]:.2g}'):,.0f}",
    ]


def test_a_step_suits_a_column_that_is_mostly_zero():
    renovated = np.where(AGE > 75, 1990 + AGE % 20, 0)
    fitted = trial(saved(T | {"renovated": renovated}), features=("renovated",)).fit
    (effect,) = effects_of(fitted)
    assert effect.headline.start == 0
    assert effect.headline.end in renovated[AGE > 75]
    assert "more" not in rows_of(fitted)["renovated"][0]


def test_a_column_that_others_determine_is_not_said_to_have_no_effect():
    streets = [f"{kind} street {'ab'[age % 2]}" for kind, age in zip(T["kind"], AGE, strict=True)]
    found = trial(saved(T | {"street": streets}), features=("area", "kind", "street"))
    rows = rows_of(found.fit)
    assert rows["kind"][1:] == ["", "", "Other columns determine it."]
    assert rows["area"][1].startswith("+")


def test_the_courses_bedrooms_overlap_with_size():
    fit = trial(reference("course/ex1data2.txt").read_bytes()).fit
    note = "It is negative because “column_1” is held fixed. They correlate at 0.56."
    assert rows_of(fit)["column_2"][-1].startswith(note)


def test_real_effects_are_sane_and_the_table_stays_short():
    king = trial(
        reference("houses/king_county.csv").read_bytes(),
        features=("lat", "sqft_living"),
        degree=4,
        log_target=True,
    )
    assert all(np.abs(effect.middle).max() < 3 for effect in effects_of(king.fit))
    ames = trial(
        reference("houses/ames.csv").read_bytes(),
        features=("RoofMatl", "GrLivArea", "Neighborhood"),
    )
    assert effects_of(ames.fit)[-1].variable.source.name == "RoofMatl"
    assert tables.formula(ames).endswith("× GrLivArea + f(Neighborhood) + f(RoofMatl)")


@pytest.mark.parametrize("log_target", [False, True])
@pytest.mark.parametrize("unknown", ["area", "kind"])
def test_a_range_allows_for_what_is_unknown(unknown, log_target):
    rng = np.random.default_rng(0)

    def sold(m):
        table = {"area": rng.normal(120, 25, m).round(), "kind": rng.choice([*"abcde"], m)}
        worth = 2000 * table["area"] + 30_000 * np.searchsorted([*"abcde"], table["kind"])
        return table | {"price": (worth * rng.lognormal(0, 0.05, m)).round()}

    fitted, new = (
        trial(saved(sold(1000)), features=("area", "kind"), log_target=log_target),
        sold(1000),
    )
    found = price_file(fitted, saved(new | {unknown: [""] * 1000})).estimates
    assert 0.85 < np.mean((found.low <= new["price"]) & (new["price"] <= found.high)) < 0.97


def test_an_estimate_says_when_it_stops_following_a_column():
    table = T | {"lot": np.append(T["lot"][:-1], 50_000)}
    fitted = trial(saved(table), features=("lot",), shapes={"lot": Shape("pieces", 3)})
    usual, extreme = estimates.cautions(price_file(fitted, "lot\n1990\n20000\n").estimates)
    assert usual == ""
    assert "no longer changes" in extreme


def test_a_typical_house_has_levels_that_go_together():
    towns = np.array(["big"] * 360 + ["small"] * 240)
    streets = [f"{'abcdefgh'[i % 8]} road" if i < 420 else "high street" for i in range(600)]
    fitted = trial(saved(T | {"town": towns, "street": streets}), features=("town", "street"))
    predictor = fitted.predictor
    house = typical_of(fitted.fit)
    town, street = (
        predictor.encoder.variables[n].labels[int(house[n])] for n in ("town", "street")
    )
    assert (town, street) in zip(towns, streets, strict=True)


def test_one_level_that_another_column_fixes_leaves_the_other_bands_finite():
    table = T | {"shed": np.where(IS_BARN, "yes", "no")}
    fit = trial(saved(table), features=("area", "kind", "shed")).fit
    (kind,) = (each for each in effects_of(fit) if each.variable.source.name == "kind")
    assert np.count_nonzero(kind.high - kind.low < Y.std()) == 2
    change, effect, *_ = rows_of(fit)["kind"]
    assert change.endswith("→ house")
    assert effect.startswith("+")


def test_a_runaway_model_is_no_tie():
    table = T | {"area": np.append(AREA[:-1], 2_500)}
    history, plain = History(), trial(saved(table), features=("area",))
    for each in (plain, wild := plain.varied(log_target=True)):
        history.note(each.settings)
    experiment = experiment_of(saved(table)).with_settings(wild.settings)
    best, other = history.comparison(experiment).standings
    assert other.error > 10 * best.error
    assert not other.is_tie


def test_a_new_term_is_one_class(fit, refusal, save, tmp_path, monkeypatch):
    assert "is not one of log, sqrt" in refusal(save(TOWN), "--shape=age=cycle:12")
    for registry in (single.KINDS, single.SHAPES):
        monkeypatch.setitem(registry, "cycle", None)  # so that it is gone afterwards

    @dataclass(frozen=True)
    class Cycle(single.Shaped):
        kind, forms = "cycle", {"cycle": single.ShapeOption("a cycle of length n", 366, 12)}
        period: int
        names = property(lambda self: [f"sin({self.of.source.name})"])
        learn = classmethod(lambda cls, of, _values, shape: cls(of, shape.n))

        def encode(self, houses, out):
            out[0] = np.sin(2 * np.pi * self.of.filled(houses) / self.period)

        def _fields(self):
            return {"of": self.of.saved(), "period": self.period}

        @classmethod
        def _from_fields(cls, record):
            return cls(Quantity.opened(record.record("of")), record.get("period", int))

    found = fit(save(TOWN), "--feature=age", "--shape=age=cycle:12", "--save", tmp_path / "m.json")
    slope = lstsq(np.sin(2 * np.pi * AGE / 12), Y)[1]
    assert found["exact"]["coefficients"] == {"sin(age)": pytest.approx(slope)}
    assert load((tmp_path / "m.json").read_bytes()).encoder.terms[0].period == 12


def test_counting_the_levels_reduces_the_rows_as_multiplying_them_does():
    table = T | {"street": [f"s{j % 23}" for j in range(len(Y))]}
    design = trial(saved(table), features=("kind", "area", "street"), degree=2).design
    X, y = design.matrix(design.rows)
    rough = design.reduced(is_rough=True)
    assert ExactFit.solve(rough).theta == pytest.approx(lstsq(X, y), rel=1e-5)
    assert rough.minimum[:-1].tolist() == X.min(axis=0).tolist()
    assert rough.deviation[:-1] == pytest.approx(X.std(axis=0))


def test_an_effect_whose_sign_is_turned_names_its_partner():
    rooms = (AREA / 30 + np.random.default_rng(0).normal(size=len(Y))).round()
    table = {"area": AREA, "rooms": rooms, "price": Y - 30_000 * rooms + 1e5}
    area, turned = effect_table(trial(saved(table), features=("area", "rooms")).fit).rows
    assert area[1].startswith("10 more")
    assert turned[2].startswith("−")
    r = np.corrcoef(AREA, rooms)[0, 1]
    assert turned[4] == f"It is negative because “area” is held fixed. They correlate at {r:.2f}."

"""Improve: what it finds, what it claims, and what it must never learn."""

import json
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from linreg_core import Reduction
from linreg_lab.experiment import parameters, presets
from linreg_lab.explaining.places import Places
from linreg_lab.jobs import waiting
from linreg_lab.model import tuning
from linreg_lab.model.automatic import improving
from linreg_lab.model.columns.tokens import words_in
from linreg_lab.model.design import Design
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.saved import load, save
from linreg_lab.model.pricing.to_price import FileToPrice
from tests.tables import effects_of, experiment_of, price_file
from tests.towns import saved, town

T = town()
TOWN = saved(T)
WORDS = ["quiet", "sunny", "corner", "garden", "station", "view", "cellar", "attic", "lane", "park"]


def improved(data, **settings):
    found, gain = presets.improved(experiment_of(data, **settings))
    assert gain
    return found


def adverts(quote=lambda price: "", m=500, seed=0):
    """Only “renovated” and “damp” matter. The noise is large, so that a leak would show."""
    rng = np.random.default_rng(seed)
    area, state = rng.uniform(40, 200, m).round(), rng.choice(["renovated", "damp", ""], m)
    factor = np.select([state == "renovated", state == "damp"], [1.5, 0.7], 1)
    price = (250 * area * factor * rng.lognormal(0, 0.25, m)).round(-2)
    titles = [
        f"{' '.join(rng.choice(WORDS, 4))} {each} flat {quote(p)}"
        for each, p in zip(state, price, strict=True)
    ]
    return {"area": area, "title": titles, "price": price}


def test_it_finds_the_truth_and_claims_no_more():
    found, new = improved(TOWN), town(2000, seed=1)
    error = np.abs(price_file(found.trial(), saved(new)).estimates.price - new["price"]).mean()
    assert error < 0.065 * new["price"].mean()  # the noise alone is 0.048
    assert found.fit().validate().mae > 0.9 * error


def test_a_fold_learns_neither_penalties_nor_weights_from_its_held_out_rows():
    design = improved(TOWN).fit().design
    X, y = design.matrix(design.rows)
    held, other = np.arange(0, 600, 5), y.copy()
    other[held] += np.random.default_rng(0).normal(size=120)
    whole = Reduction.from_data(X, other, is_rough=True)
    changed = replace(design.tuning, unweighed=replace(design.tuning.unweighed, data=whole))
    one, two = (
        each.held_out(X, target, design.rows, held).evidence.model.predict(X)
        for each, target in ((design.tuning, y), (changed, other))
    )
    assert one == pytest.approx(two, abs=1e-4)


@pytest.mark.parametrize("ridge", [0.0, 300.0])
def test_the_gain_is_the_verdicts(ridge):
    found = experiment_of(TOWN, ridge=ridge)
    before = found.fit().validate().mae
    found, gain = presets.improved(found)
    assert gain.share == pytest.approx(1 - found.fit().validate().mae / before)
    assert gain.share > 0.2
    assert found.settings.model.ridge == 0


def test_each_kind_buys_about_what_switching_it_off_costs():
    found = improved(TOWN)
    chosen, error, gains = found.chosen, found.fit().validate().mae, improving.gains(found.fit())
    assert list(gains) == ["bends", "location", "pairs", "weights"]
    for kind, gain in gains.items():
        without = presets.switch(found, kind, False)
        assert kind not in improving.gains(without.fit())
        assert gain.share == pytest.approx(1 - error / without.fit().validate().mae, abs=0.02)
        assert presets.switch(without, kind, True).chosen == chosen


@pytest.mark.parametrize("seed", range(3))
def test_a_true_line_is_left_alone(seed, fit, save):
    price = 2_000 * T["area"] - 500 * T["age"] + np.random.default_rng(seed).normal(5e4, 9e3, 600)
    path = save(saved({"area": T["area"], "age": T["age"], "price": price.round()}))
    found = fit(path, "--improve")
    assert (found["improvements"], found["exact"]) == ([], fit(path)["exact"])


def test_named_features_are_reshaped_but_not_added_to(fit, save):
    found = fit(save(TOWN), "--improve", "--feature=area", "--feature=age", "--iterations=7")
    assert (found["features"], found["iterations"]) == (["area", "age"], 7)


def test_its_link_is_short_and_gives_the_same_model():
    found = improved(TOWN)
    texts = parameters.to_texts(found.settings)
    again = experiment_of(TOWN).with_settings(parameters.from_texts(texts)[0])
    assert len(json.dumps(texts)) < 400
    assert again.fit().model.theta == pytest.approx(found.fit().model.theta)


def test_descent_converges_soon_and_a_new_alpha_reads_no_row(monkeypatch):
    found = improved(TOWN)
    run = found.trial().run
    assert run.status == "converged"
    assert run.iterations < 10_000
    monkeypatch.setattr(Design, "matrix", lambda *_: pytest.fail("the rows were read again"))
    assert found.changed(alpha=run.alpha / 2).trial().run.iterations > run.iterations


def test_a_large_file_learns_its_penalties_on_a_sample_and_fits_every_row(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_ROWS", 300)
    fit = improved(TOWN).fit()
    X, y, w = fit.design.block(fit.design.rows)
    rows = np.column_stack([np.ones(600), X])
    gram = rows.T * w @ rows + np.diag([0, *fit.design.penalties])
    assert (fit.design.tuning.data.m, fit.problem.data.m) == (300, 600)
    assert fit.model.predict(X) == pytest.approx(rows @ np.linalg.solve(gram, w * y @ rows))


def test_cancelling_at_any_report_changes_nothing():
    found, unwanted, shares = experiment_of(TOWN), Event(), []
    before = found.chosen
    token = waiting.listener.set(lambda done: (shares.append(done), done > 0.7 and unwanted.set()))
    with pytest.raises(waiting.Abandoned), waiting.until(unwanted):
        presets.improved(found)
    waiting.listener.reset(token)
    assert found.chosen == before
    assert len(shares) > 5


def test_location_is_one_effect_that_counts_every_house():
    zips = [
        f"z{a}{b}"
        for a, b in zip(
            *(np.digitize(v, np.quantile(v, [0.3, 0.6])) for v in (T["lat"], T["long"])),
            strict=True,
        )
    ]
    found = effects_of(improved(saved(T | {"district": zips})).fit())
    (where,) = (each for each in found if isinstance(each, Places))
    assert (where.columns, where.houses.sum()) == (["long", "lat", "district"], 600)
    assert np.array_equal(np.isnan(where.middle), where.houses == 0)
    assert not {"lat", "district"} & {each.name for each in found}


def test_words_are_priced_listed_and_saved():
    found = improved(saved(adverts()))
    (listed,) = (each for each in effects_of(found.fit()) if each.name == "title")
    assert listed.words["renovated"] == pytest.approx(0.5, abs=0.12)
    assert listed.words["damp"] == pytest.approx(-0.3, abs=0.08)
    houses = FileToPrice("new.csv", b"area,title\n100,RENOVATED flat!\n100,damp\n100,\n")
    prices = houses.priced(load(save(predictor_of(found.fit())))).estimates.price
    assert prices == pytest.approx([37_500, 17_500, 25_400], rel=0.12)


@pytest.mark.parametrize(
    "quote",
    [
        lambda p: f"only {round(p, -3):.0f}",
        lambda p: f"only {round(p, -4):.0f}",
        lambda p: f"weekly {round(p / 4.33, -2):.0f}",
        lambda p: f"€{p:_.0f}".replace("_", "."),
        lambda p: f"{p / 1000:.0f} k",
        lambda p: f"{p / 30_000:.1f} crore" if p > 30_000 else f"{p / 300:.0f} lakh",
        lambda p: ["nine", "ten", "twenty", "thirty", "forty", "fifty"][min(int(p / 1e4), 5)],
        lambda p: f"仅售{'〇一二三四五六七八九'[min(int(p / 1e4), 9)]}万",
    ],
)
def test_no_word_carries_the_price(quote):
    honest = improved(saved(adverts())).fit().validate().mae
    assert improved(saved(adverts(quote))).fit().validate().mae > 0.97 * honest


@pytest.mark.parametrize("cut", [0, 0.01])
def test_a_relisted_advert_teaches_nothing_and_leaves_no_word_or_level(cut):
    table = adverts(m=200)
    own = ["".join(np.random.default_rng(j).choice([*"bcdfgh"], 8)) for j in range(200)]
    table["title"] = [f"{title} {word}" for title, word in zip(table["title"], own, strict=True)]
    table["agent"] = np.where(np.arange(200) == 7, "zebedee", np.tile(["ann", "bob"], 100))
    again = np.concatenate([np.arange(200), np.repeat(np.arange(20), 5)])
    table = {name: np.array(values)[again] for name, values in table.items()}
    table["price"] = (table["price"] * (1 - cut * (np.arange(300) % 5))).round()
    fit = improved(saved(table)).fit()
    text = save(predictor_of(fit)).decode()
    assert "renovated" in text
    assert [word for word in [*own, "zebedee"] if word in text] == []
    errors = fit.validation.errors / fit.validation.actual
    assert errors[200:].mean() > 0.7 * errors[20:200].mean()


def test_unspaced_text_gives_pairs_and_only_postcodes_are_numbers():
    assert words_in("精装修 3室, Kent 98042 – 1,250,000 / 480k") == {
        "精装",
        "装修",
        "kent",
        "98042",
    }

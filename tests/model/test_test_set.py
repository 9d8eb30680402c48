"""A test set is set aside before anything is chosen or fitted."""

import numpy as np
import pandas as pd
import pytest

import linreg_lab as lab
from linreg_lab.experiment import edits, presets
from linreg_lab.training.views.scenes import unseen_curves
from tests.tables import experiment_of, lstsq
from tests.towns import saved, town


def dated(seed):
    frame = pd.DataFrame(town(400, seed))
    days = np.random.default_rng(seed).permutation(400)
    return frame.assign(sold=(pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).astype(str))


def test_its_scores_are_those_of_a_fit_to_the_other_lines(fit, save):
    table = town(200)
    found = fit(save(saved(table)), "--test=0.2", "--feature=area", "--feature=age")
    is_test = np.isin(np.arange(200) + 2, found["test_lines"])
    X, y = np.column_stack([table["area"], table["age"]]), table["price"]
    theta = lstsq(X[~is_test], y[~is_test])
    errors = (theta[0] + X @ theta[1:] - y)[is_test]
    assert (is_test.sum(), found["rows_used"]) == (40, 160)
    assert found["scores"]["test"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert found["scores"]["test"]["mae"] == pytest.approx(np.abs(errors).mean())
    assert found["scores"]["test"]["r_squared"] == pytest.approx(
        1 - np.mean(errors**2) / y[is_test].var()
    )
    (curve,) = unseen_curves(
        experiment_of(saved(table), features=("area", "age"), test_share=0.2).trial()
    )
    assert curve.costs[0] == pytest.approx(np.mean(y[is_test] ** 2) / 2)
    assert curve.costs[-1] == pytest.approx(np.mean(errors**2) / 2, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_the_latest_prices_have_no_say_in_the_model_that_is_tested_on_them(seed):
    frame = dated(seed)
    is_late = frame.sold.rank() > 320
    noise = np.random.default_rng(seed).uniform(1, 2, 400).round(3)
    misleading = frame.assign(noise=noise, price=frame.price.mask(is_late, frame.price * noise))
    frames = frame.assign(noise=noise), misleading
    one, other = (lab.fit(each, test=0.2) for each in frames)
    assert np.array_equal(one.design.test.rows, np.flatnonzero(is_late))
    assert one.coefficients.to_dict() == pytest.approx(other.coefficients.to_dict())
    one, other = (lab.fit(each).later.estimates for each in frames)  # the test on later sales too
    assert one == pytest.approx(other)


@pytest.mark.parametrize("seed", range(3))
def test_copies_stay_together_and_the_order_of_the_rows_does_not_matter(seed):
    frame = pd.DataFrame(town(150, seed))
    frame = pd.concat([frame, frame[:60]], ignore_index=True)
    tested = []
    for rows in (frame, frame.sample(frac=1, random_state=seed)):
        design = lab.fit(rows.reset_index(drop=True), features=["area"], test=0.3).design
        ours, theirs = (
            set(rows.lat.iloc[each.rows] + rows.area.iloc[each.rows])
            for each in (design, design.test)
        )
        assert not ours & theirs
        tested.append(theirs)
    assert tested[0] == tested[1]


def test_setting_rows_aside_chooses_automatic_features_again():
    data = dated(0).to_csv(index=False)
    from_a_link = experiment_of(data).with_settings(experiment_of(data).settings)
    after = presets.set_test_share(from_a_link, 0.9)
    assert after.settings.model.terms == experiment_of(data, test_share=0.9).settings.model.terms
    assert after.settings.model.terms != from_a_link.settings.model.terms


@pytest.mark.parametrize("share", ["20", "1", "-0.1", "a fifth"])
def test_what_is_no_share_is_refused(refusal, save, share):
    assert "is not a share" in refusal(save(saved(town(30))), f"--test={share}")


def test_setting_rows_aside_keeps_the_penalty():
    penalised = edits.change(experiment_of(saved(town(200))), ridge=5)
    assert presets.set_test_share(penalised, 0.2).settings.model.ridge == 5


@pytest.mark.parametrize("seed", range(3))
def test_sales_that_are_called_later_come_after_all_the_training_rows(seed):
    frame = dated(seed)
    relisted = frame.nsmallest(3, "area").assign(sold="2021-06-01")
    fit = lab.fit(pd.concat([frame, relisted], ignore_index=True), features=["area"], test=0.2)
    dates = fit.design.table["sold"].values
    assert dates[fit.design.test.rows].min() < dates[fit.design.rows].max() < fit.later.since
    assert len(fit.later.actual) == np.count_nonzero(dates >= fit.later.since)


@pytest.mark.parametrize("rows", [6, 20, 47, 999, 1_000, 2_001])
def test_a_file_of_any_length_takes_one(fit, save, rows):
    found = fit(save(saved(town(rows))), "--test=0.2")
    assert len(found["test_lines"]) == round(rows / 5)
    assert (found["scores"]["test"]["r_squared"] is None) == (rows == 6)  # one house has no R²

"""With scikit-learn and with Dask."""

import pickle

import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import linreg_lab as lab
from linreg_lab.notebook import partitions
from linreg_lab.sklearn import Regressor
from tests.tables import ROWS, lstsq
from tests.towns import market

MARKET = pd.DataFrame(market(3_000))
HOUSES, PRICES = MARKET.drop(columns="price"), MARKET["price"]


def test_a_pipeline_scores_as_least_squares_does():
    X, y = ROWS[:, :3], ROWS[:, 3]
    ours = cross_val_score(make_pipeline(StandardScaler(), Regressor()), X, y)
    assert_allclose(ours, cross_val_score(LinearRegression(), X, y))


def test_a_grid_search_takes_categories_and_finds_that_no_penalty_is_best():
    search = GridSearchCV(Regressor(), {"ridge": [0.0, 1e4]}, cv=2).fit(HOUSES, PRICES)
    assert search.best_params_ == {"ridge": 0.0}
    assert_allclose(
        search.predict(HOUSES.iloc[:, ::-1]), lab.fit(MARKET).predict(HOUSES)["estimate"]
    )


def test_a_house_with_no_price_gets_the_cheapest_seen():
    fitted = Regressor(features=["area", "district"]).fit(HOUSES, PRICES)
    with pytest.warns(UserWarning, match="no price: 1.*zero or below"):
        assert fitted.predict(pd.DataFrame({"area": [15], "district": ["A"]})) == [PRICES.min()]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_keeps_every_rule_for_an_estimator():
    results = check_estimator(Regressor(), on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 40


def test_settings_cannot_override_a_grid_search():
    with pytest.raises(ValueError, match="Give ridge as an argument"):
        Regressor(settings={"ridge": 3}).fit(HOUSES, PRICES)


def test_a_target_of_zeros_and_ones_keeps_all_its_rows():
    assert Regressor().fit(HOUSES, PRICES.gt(PRICES.median()) * 1).fit_.rows_used == len(HOUSES)


@pytest.fixture(scope="module")
def cluster():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        yield


def test_partitions_give_the_answer_in_memory(cluster):
    frame = MARKET.copy()
    frame.loc[::50, "area"], frame.loc[2_000, "price"] = np.nan, 1e12
    frame.loc[2_500:, "district"] = frame["district"].str.lower()
    ours, theirs = lab.fit(dask.dataframe.from_pandas(frame, 11)), lab.fit(frame)
    assert ours.rows_used == theirs.rows_used == 2_999
    pd.testing.assert_series_equal(ours.coefficients, theirs.coefficients)
    pd.testing.assert_frame_equal(ours.predict(HOUSES), theirs.predict(HOUSES))


def test_rows_beyond_the_sample_are_fitted_too(cluster, monkeypatch):
    monkeypatch.setattr(partitions, "SAMPLE_ROWS", 300)
    fit = lab.fit(dask.dataframe.from_pandas(MARKET, 4), features=["area"], keep="area>50")
    kept = MARKET.query("area > 50")
    assert fit.rows_used == len(kept)
    assert fit.design.m < 400
    assert_allclose(fit.coefficients, lstsq(kept["area"], kept["price"]))


def test_each_partition_is_read_as_the_sample_was_and_the_fit_pickles(cluster):
    cells = [f"{area:.0f}" for area in MARKET["area"][:-9]] + ["9 acres"] * 9
    frame = MARKET.assign(total_sqft=cells)
    fit = lab.fit(dask.dataframe.from_pandas(frame, 300), features=["total_sqft"])
    expected = lstsq(MARKET["area"][:-9], PRICES[:-9])
    assert_allclose(pickle.loads(pickle.dumps(fit)).coefficients, expected)


@pytest.mark.parametrize("column", ["area", "price"])
def test_slips_outside_the_sample_are_cleaned_in_every_partition(monkeypatch, column):
    monkeypatch.setattr(partitions, "SAMPLE_ROWS", 3_000)
    rng = np.random.default_rng(0)
    area = rng.integers(40, 220, 40_000)
    sales = pd.DataFrame({"area": area, "price": (150 * area + rng.normal(0, 900, 40_000)).round()})
    sales.loc[rng.integers(0, len(sales), 3), column] *= 1000
    found = lab.fit(dask.dataframe.from_pandas(sales, npartitions=10))
    assert_allclose(found.coefficients, lab.fit(sales).coefficients, atol=0.1)
    assert found.coefficients["area"] == pytest.approx(150, rel=0.01)

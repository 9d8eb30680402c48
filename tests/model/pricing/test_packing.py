import json

import numpy as np
import pandas as pd
import pytest

import linreg_lab as lab
from linreg_core import Problem
from linreg_core.support import Support
from linreg_lab.model.pricing import packing
from linreg_lab.model.terms.records import JsonObject
from tests.towns import town


@pytest.mark.parametrize("seed", range(4))
def test_every_leverage_is_kept_even_where_the_columns_are_dependent(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 60)) @ rng.normal(size=(60, 60)) * 10.0 ** rng.integers(-6, 6, 60)
    X[:, 7] = X[:, 3] - 2 * X[:, 5]
    exact = Support.learn(Problem.from_data(X, rng.normal(size=300)))
    record = json.loads(json.dumps(packing.pack(exact.whitening), default=np.ndarray.tolist))
    rounded = Support(exact.mean, packing.unpack(JsonObject(record), 60), exact.base)
    asked = np.vstack([X, rng.permuted(X, axis=0)])
    assert rounded.leverage(asked) == pytest.approx(exact.leverage(asked), rel=0.005)


def test_a_large_model_is_small_when_saved_and_prices_as_it_did(tmp_path):
    fit, path = lab.fit(pd.DataFrame(town(1_500))).improve(), tmp_path / "model.json"
    fit.save(path)
    houses = pd.DataFrame(town(200, seed=1)).astype({"age": float})
    houses.loc[::3, "age"], houses.loc[::10, "lat"] = None, 52.0
    assert path.stat().st_size < 3 * len(fit.design.names) ** 2
    pd.testing.assert_frame_equal(lab.load(path).predict(houses), fit.predict(houses))
    path.write_text(path.read_text("utf-8").replace('"above":"eJ', '"above":"AA'), "utf-8")
    with pytest.raises(lab.DataError, match="damaged"):
        lab.load(path)

"""Bookmarks are stored data. The links here must keep their meaning in every release."""

import re
from urllib.parse import parse_qs

import pytest

from linreg_app.fitting import parameters
from linreg_app.fitting.settings import Settings
from linreg_app.reading.options import ReadOptions
from tests.files import ROOT

BOOKMARKS = {
    "": Settings(),
    "alpha=9.9e-7&scaling=none&iterations=1500": Settings(
        alpha=9.9e-7, scaling="none", iterations=1500
    ),
    "target=price+%28%24%29&feature=a%2Cb&feature=%E9%9D%A2%E7%A7%AF"
    "&fill-gaps=1&degree=3&log-target=1": Settings(
        target="price ($)", features=("a,b", "面积"), fill_gaps=True, degree=3, log_target=True
    ),
    "feature=": Settings(features=()),
    "scale-target=1&epsilon=0.001&batch-size=4&seed=0&start=-1.5,2e20&rates=0.1,1": Settings(
        scale_target=True, epsilon=0.001, batch_size=4, seed=0, start=(-1.5, 2e20), rates=(0.1, 1)
    ),
    "encoding=cp1251&separator=tab&header=0&sheet=S&decimal=comma"
    "&type=a%3Db=category&unit=c=m2": Settings(
        ReadOptions("cp1251", "tab", 0, "S", ",", {"a=b": "category"}, {"c": "m2"})
    ),
}


@pytest.mark.parametrize("query", BOOKMARKS)
def test_a_bookmark_opens_whole_and_is_written_back_the_same(query):
    texts = parse_qs(query, keep_blank_values=True)
    assert parameters.from_texts(texts) == (BOOKMARKS[query], [])
    assert parameters.to_texts(BOOKMARKS[query]) == texts


def test_a_mangled_parameter_costs_only_itself():
    settings, errors = parameters.from_texts(
        parse_qs("alpha=abc&degree=99&scaling=mean&start=1,x&what=1")
    )
    assert settings == Settings(scaling="mean")
    assert sorted(str(error).split(":")[0] for error in errors) == ["alpha", "degree", "start"]


def test_every_parameter_is_documented_and_bookmarked():
    names = {p.name for p in (*parameters.FITTING, *parameters.READING, parameters.RATES)}
    documented = re.findall(
        r"^\| `([\w-]+)`", (ROOT / "docs" / "links.md").read_text("utf-8"), re.MULTILINE
    )
    assert set(documented) == names | {"data", "lang"}
    assert set(parse_qs("&".join(BOOKMARKS))) == names

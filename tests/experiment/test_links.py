"""Bookmarks are stored data. The links here must keep their meaning in every release."""

import re
from urllib.parse import parse_qs

import pytest

from linreg_lab.experiment import parameters
from linreg_lab.experiment.settings import Settings, View
from linreg_lab.model.filters import Filter
from linreg_lab.model.spec import Place, Shape
from linreg_lab.reading.options import ReadOptions
from tests.files import ROOT


def settings(reading=None, view=None, **changes):
    return Settings(reading or ReadOptions()).changed(**changes), view or View()


BOOKMARKS = {
    "": settings(),
    "alpha=9.9e-7&scaling=none&iterations=1500": settings(
        alpha=9.9e-7, scaling="none", iterations=1500
    ),
    "target=price+%28%24%29&feature=a%2Cb&feature=%E9%9D%A2%E7%A7%AF"
    "&fill-gaps=1&degree=3&log-target=1": settings(
        target="price ($)", features=("a,b", "面积"), fill_gaps=True, degree=3, log_target=True
    ),
    "drop-lines=5&drop-check=0a1b2c3d": settings(view=View(dropped="0a1b2c3d"), dropped_lines=(5,)),
    "panels=1&held-out=1&across=0&up=2": settings(view=View(None, True, True, 0, 2)),
    "keep=a%5C%3Cb%3C%3D4000&keep=town%3DKent&drop-lines=3,1300&fill=lot&pool=5&gap=area%3D-999,0"
    "&rename=column_1%3Darea&column=area&map=error": settings(
        ReadOptions(gaps={"area": (-999, 0)}, names={"column_1": "area"}),
        View(column="area", map="error"),
        filters=(Filter("a<b", "<=", "4000"), Filter("town", "=", "Kent")),
        dropped_lines=(3, 1300),
        filled=("lot",),
        fewest_per_level=5,
    ),
    "house=area%3D90&rest=age%3D12": settings(view=View(house={"area": "90"}, rest={"age": "12"})),
    "shape=a%3Dlog&shape=b%3Dpieces:4&product=a,b%5C,c&ratio=a,b&location=x,y,30"
    "&ridge=0.3&section=errors": settings(
        view=View(section="errors"),
        shapes={"a": Shape("log"), "b": Shape("pieces", 4)},
        products=(("a", "b,c"),),
        ratios=(("a", "b"),),
        location=Place("x", "y", 30),
        ridge=0.3,
    ),
    "method=adam&beta=0.5&race=methods": settings(
        method="adam", beta=0.5, view=View(race="methods")
    ),
    "words=title&evidence=lines,pairs": settings(words=("title",), evidence=("lines", "pairs")),
    "house=a%3D1&house=b%3Dx%5C%3Dy&sale=7": settings(
        view=View(house={"a": "1", "b": "x=y"}, sale=7)
    ),
    "feature=a&automatic=1&slow=1": settings(features=("a",), is_automatic=True, is_slowed=True),
    "test=0.2&race=grid&against=b": settings(test_share=0.2, view=View(race="grid", against="b")),
    "feature=": settings(features=()),
    "scale-target=1&epsilon=0.001&batch-size=4&seed=0&start=-1.5,2e20&rates=0.1,1": settings(
        scale_target=True,
        epsilon=0.001,
        batch_size=4,
        seed=0,
        start=(-1.5, 2e20),
        view=View((0.1, 1)),
    ),
    "encoding=cp1251&separator=tab&header=0&sheet=S&decimal=comma"
    "&type=a%3Db=category&unit=c=m2": settings(
        ReadOptions("cp1251", "tab", 0, "S", ",", {"a=b": "category"}, {"c": "m2"})
    ),
}


@pytest.mark.parametrize("query", BOOKMARKS)
def test_a_bookmark_opens_whole_and_is_written_back_the_same(query):
    texts = parse_qs(query, keep_blank_values=True)
    assert parameters.from_texts(texts) == (*BOOKMARKS[query], [])
    assert parameters.to_texts(*BOOKMARKS[query]) == texts


def test_a_mangled_parameter_costs_only_itself():
    *found, errors = parameters.from_texts(
        parse_qs("alpha=abc&degree=99&scaling=mean&start=1,x&what=1")
    )
    assert tuple(found) == settings(scaling="mean")
    assert sorted(str(error).split(":")[0] for error in errors) == ["alpha", "degree", "start"]


def test_every_parameter_is_documented_and_bookmarked():
    names = {p.name for p in (*parameters.FITTING, *parameters.READING, *parameters.VIEWING)}
    documented = re.findall(
        r"^\| `([\w-]+)`", (ROOT / "docs" / "links.md").read_text("utf-8"), re.MULTILINE
    )
    assert set(documented) == names | {"data", "lang", "hide", "lesson", "aside", "packed"}
    assert set(parse_qs("&".join(BOOKMARKS))) == names

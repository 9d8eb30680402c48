"""The reference cases: published results, literal loops and lstsq, and the released answers."""

import json

import pytest

from linreg_lab.app import links
from linreg_lab.command.fit_file import parser
from linreg_lab.exports.summary import Summary
from linreg_lab.ui.opening import open_file
from tests.files import REFERENCE, ROOT, reference


def cases(name):
    return json.loads((REFERENCE / name).read_text("utf-8")) if (REFERENCE / name).exists() else []


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda c: f"{c['group']}: {c['file']}")


PUBLISHED = cases("cases.json") + cases("descents.json")
HOMEWORK = [case for case in PUBLISHED if "history" in case]


def file_of(case):
    return ROOT / "examples/houses.csv" if case["file"] == "sample" else reference(case["file"])


def assert_matches(found, expected, key):
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_matches(found[name], value, name)
    elif key == "iterations_to_converge" and expected is not None:
        assert found == pytest.approx(expected, rel=1e-4, abs=1)
    elif key == "theta" or isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-6)
    else:
        assert found == expected


@each([case for case in PUBLISHED if case not in HOMEWORK])
def test_through_the_command(case, fit, refusal):
    arguments = file_of(case), *case["args"]
    if case["expect"].get("refused"):
        assert ("empty" if "empty" in case["file"] else "no rows") in refusal(*arguments)
    else:
        assert_matches(fit(*arguments), case["expect"], None)


@pytest.mark.parametrize("case", HOMEWORK, ids=lambda c: str(c["expect"]["check"]["causes"]))
def test_homework(case, fit, save):
    history = save("\n".join(map(repr, case["history"])))
    assert_matches(fit(file_of(case), *case["args"], "--check", history), case["expect"], None)


@each(cases("released.json"))
def test_a_released_link_keeps_its_answer(case):
    options = vars(parser().parse_args(["FILE", *case["args"]]))
    texts = {name: given for name, given in options.items() if isinstance(given, list)}
    session = links.restore(texts if case["file"] == "sample" else texts | {"data": ["own"]})
    if case["file"] != "sample":
        open_file(session, case["file"], file_of(case).read_bytes())
    assert (session.actions.messages, bool(session.refusal)) == ([], "refused" in case["expect"])
    if not session.refusal:
        found = Summary(session.trial(), session.experiment.start).as_data()
        assert_matches(found, case["expect"], None)

"""The reference cases: published results, literal loops and lstsq, through the command."""

import json

import pytest

from tests.files import REFERENCE, reference

LIST = REFERENCE / "cases.json"
CASES = json.loads(LIST.read_text(encoding="utf-8")) if LIST.exists() else []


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


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['group']}: {case['file']}")
def test_case(case, fit, refusal):
    arguments = reference(case["file"]), *case["args"]
    if case["expect"].get("refused"):
        assert ("empty" if "empty" in case["file"] else "no rows") in refusal(*arguments)
    else:
        assert_matches(fit(*arguments), case["expect"], None)

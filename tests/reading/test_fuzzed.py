"""Any bytes at all give a fit or a clear message. scripts/fuzz.py searches for ones that do not."""

import ast
import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core import DataError
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.exploring import survey
from linreg_lab.exploring.views import plots
from linreg_lab.exploring.views.overview import overview_scene
from linreg_lab.exports.summary import Summary
from linreg_lab.player.scene import to_json
from tests.files import ROOT

SEEDS = [
    seed.encode()
    for seed in (
        'Sales\n\nsize,kind,price\nm2,,USD\n10,"a\nb","$1,200"\n25,NA,$2k\n3e1,c,(900)\nTotal,,2300\n',
        "sep=;\n面积;日期;总价\n76,5平米;1.2.2020;335万\n1.200;2020年3月4日;1.2亿\n9;5 May "
        "20;1億20万\n",
        "```\na b   c    d\n1.5   x y  10\n2          30\n4     z    -7\n```\n",
        "|a|b|\n|--|--|\n|1|2%|\n|3|5%|\n|a|b|\n|4|1/2|\n",
        "1\t2\t3\r\n4\tyes\t6\t\r\n7\t?\t10\r\n",
    )
]
# Inputs with which atheris reached new code, as one bytes literal a line.
FOUND = (ROOT / "tests" / "data" / "fuzzed.txt").read_text().splitlines()
PIECES = [
    *'",;\t| \n\r.-()$%#:0\0',
    "1",
    "23",
    "4.500",
    "1e308",
    "price",
    "Total",
    "NA",
    "万",
    "k",
    "\n1,2\n",
]


def outcome(data):
    """The status of the default fit, or the message."""
    with warnings.catch_warnings(action="error"):
        try:
            experiment = Experiment.open("fuzz", data, Settings())
            table, model = experiment.table, experiment.settings.model
            kept = survey.filtered_rows(table, model.filters)
            for column in survey.survey(table, model.target, model.filters):
                to_json(plots.column_charts(table, column.name, model.target, kept, None))
                overview_scene(table, [column], model, {}).to_json()
            result = Summary(experiment.trial(), experiment.start).as_data()
        except DataError as error:
            return str(error)
    return json.loads(json.dumps(result, allow_nan=False))["status"]


def is_clear(said):
    return said in ("converged", "descending") or (said.endswith(".") and " " in said)


@pytest.mark.parametrize("line", range(len(FOUND)))
def test_what_the_fuzzer_found(line):
    assert is_clear(outcome(ast.literal_eval(FOUND[line])))


@settings(max_examples=200)
@given(
    st.sampled_from([b"", *SEEDS]),
    st.lists(st.tuples(st.integers(0, 90), st.sampled_from(PIECES)), max_size=12),
)
def test_damaged_files(seed, insertions):
    for position, piece in insertions:
        seed = seed[:position] + piece.encode() + seed[position:]
    assert is_clear(outcome(seed))

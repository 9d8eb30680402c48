import ast
import csv
import io
import shlex
import subprocess
import sys

import pytest

from linreg_app.exports import code, spreadsheets
from linreg_app.fitting.listings import price_file
from linreg_app.reading.options import ReadOptions
from linreg_core import MODES
from tests.app.tables import LINES, ROWS, experiment, lstsq, text
from tests.files import FORMS

AWKWARD = text('"=1+1 ""x"" \'y\'","-面积 #\\ {n}",@cmd,+price $(x)', *LINES)
RUNS = [
    *({"scaling": mode, "iterations": 300} for mode in MODES),
    {"scale_target": True, "seed": 4},
    {"degree": 2, "log_target": True, "alpha": 0.05, "epsilon": 1e-5},
    {"batch_size": 5, "iterations": 60, "start": (-1e5, 10.0, 0.0, -5.0)},
    {"alpha": 3.0},
]


def rows_of(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def theta_from_script(run, folder):
    (folder / code.SCRIPT_NAME).write_text(code.script(run), encoding="utf-8")
    (folder / code.TABLE_NAME).write_bytes(spreadsheets.prepared_table(run))
    command = [sys.executable, "-X", "utf8", "-W", "error", code.SCRIPT_NAME]
    lines = subprocess.check_output(command, cwd=folder, encoding="utf-8").splitlines()
    return ast.literal_eval(lines[1].removeprefix("theta = ")), [
        float(line.split()[-1]) for line in lines[2:]
    ]


@pytest.mark.parametrize("settings", RUNS, ids=str)
def test_the_script_and_the_command_reproduce_the_run(settings, tmp_path, fit, save, monkeypatch):
    run = experiment(AWKWARD, **settings)
    theta, in_units = theta_from_script(run, tmp_path)
    assert theta == pytest.approx(run.run.theta, rel=1e-7)
    assert in_units == pytest.approx(run.model.theta, rel=1e-7)
    monkeypatch.chdir(save(AWKWARD).parent)
    assert fit(*shlex.split(code.command(run))[2:])["theta"] == run.run.theta.tolist()


@pytest.mark.parametrize("mode", MODES)
def test_the_script_with_constant_and_category_columns(mode, tmp_path):
    features, reading = (
        ("size_sqft", "tax_rate", "bedrooms"),
        ReadOptions(types={"bedrooms": "category"}),
    )
    content = (FORMS / "constant_columns.csv").read_bytes()
    run = experiment(content, features=features, reading=reading, scaling=mode, iterations=50)
    assert theta_from_script(run, tmp_path)[0] == pytest.approx(run.run.theta, rel=1e-7, abs=1e-8)


def test_coefficients_keep_their_numbers_and_no_name_becomes_a_formula():
    _, *rows = rows_of(spreadsheets.coefficients(experiment(AWKWARD)))
    assert [row[0] for row in rows] == ["intercept", "'=1+1 \"x\" 'y'", "'-面积 #\\ {n}", "'@cmd"]
    assert [float(row[2]) for row in rows] == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3]))


def test_the_history_has_every_iteration():
    _, *rows = rows_of(spreadsheets.history(experiment(iterations=1500)))
    assert [int(row[0]) for row in rows] == list(range(1501))
    assert float(rows[0][1]) == pytest.approx((ROWS[:, 3] ** 2).mean() / 2)


def test_predictions_give_the_input_back_as_written_but_harmless():
    houses = text(
        "=id,size_sqft,bedrooms,age_years,note",
        "12345678901234567890,1500,3,10,=HYPERLINK(1)",
        "007,ask,3,10,-5",
    )
    header, first, second = rows_of(
        spreadsheets.predictions(price_file(experiment(), houses.encode(), "n"))
    )
    assert header[4:] == ["note", "'=id", "size_sqft", "bedrooms", "age_years", "note_2"]
    assert (first[5], first[9]) == ("12345678901234567890", "'=HYPERLINK(1)")
    assert (second[1], second[5], second[6], second[9]) == ("", "007", "ask", "-5")

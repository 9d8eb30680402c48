import ast
import csv
import datetime
import io
import shlex
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from linreg_core import MODES
from linreg_lab.exports import code, tables
from linreg_lab.model.spec import Shape
from linreg_lab.reading.options import ReadOptions
from linreg_lab.text import spreadsheets
from linreg_lab.valuing.views import estimates
from tests.files import FORMS
from tests.tables import LINES, ROWS, lstsq, price_file, text, trial

AWKWARD = text('"=1+1 ""x"" \'y\'","-面积 #\\ {n}",@cmd,+price $(x)', *LINES)
RUNS = [
    {"method": "momentum", "beta": 0.8, "iterations": 2000, "alpha": 0.0005},
    {"method": "adam", "iterations": 60, "batch_size": 5, "ridge": 2.0},
    *({"scaling": mode, "iterations": 300} for mode in MODES),
    {"scale_target": True, "seed": 4},
    {"degree": 2, "log_target": True, "alpha": 0.05, "epsilon": 1e-5},
    {"batch_size": 5, "iterations": 60, "start": (-1e5, 10.0, 0.0, -5.0)},
    {"alpha": 3.0},
    {
        "ridge": 5.0,
        "shapes": {"@cmd": Shape("pieces", 2)},
        "products": (("@cmd", "-面积 #\\ {n}"),),
    },
    {"ridge": 9.0, "batch_size": 5, "iterations": 30},
]


def rows_of(frame):
    data = spreadsheets.to_csv(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def theta_from_script(run, folder):
    (folder / code.SCRIPT_NAME).write_text(code.script(run), encoding="utf-8")
    (folder / code.TABLE_NAME).write_bytes(tables.prepared_table(run))
    command = [sys.executable, "-X", "utf8", "-W", "error", code.SCRIPT_NAME]
    lines = subprocess.check_output(command, cwd=folder, encoding="utf-8").splitlines()
    return ast.literal_eval(lines[1].removeprefix("theta = ")), [
        float(line.split()[-1]) for line in lines[2:]
    ]


@pytest.mark.parametrize("settings", RUNS, ids=str)
def test_the_script_and_the_command_reproduce_the_run(settings, tmp_path, fit, save, monkeypatch):
    run = trial(AWKWARD, **settings)
    theta, in_units = theta_from_script(run, tmp_path)
    assert theta == pytest.approx(run.run.theta, rel=1e-7)
    assert in_units == pytest.approx(run.model.theta, rel=1e-7)
    monkeypatch.chdir(save(AWKWARD).parent)
    assert fit(*shlex.split(code.command(run))[2:])["theta"] == run.run.theta.tolist()


@pytest.mark.parametrize(
    "settings",
    [*({"scaling": mode} for mode in MODES), {"batch_size": 5, "iterations": 30}, {"ridge": 2.0}],
    ids=str,
)
def test_the_script_has_the_weights_and_the_penalties(settings, tmp_path):
    run = trial(evidence=("lines", "bends", "weights"), method="momentum", **settings)
    theta, in_units = theta_from_script(run, tmp_path)
    assert theta == pytest.approx(run.run.theta, rel=1e-6)
    assert in_units == pytest.approx(run.model.theta, rel=1e-6)


@pytest.mark.parametrize("mode", MODES)
def test_the_script_with_constant_and_category_columns(mode, tmp_path):
    features, reading = (
        ("size_sqft", "tax_rate", "bedrooms"),
        ReadOptions(types={"bedrooms": "category"}),
    )
    content = (FORMS / "constant_columns.csv").read_bytes()
    run = trial(content, features=features, reading=reading, scaling=mode, iterations=50)
    assert theta_from_script(run, tmp_path)[0] == pytest.approx(run.run.theta, rel=1e-7, abs=1e-8)


def test_coefficients_keep_their_numbers_and_no_name_becomes_a_formula():
    _, *rows = rows_of(tables.coefficients(trial(AWKWARD)))
    assert [row[0] for row in rows] == ["intercept", "'=1+1 \"x\" 'y'", "'-面积 #\\ {n}", "'@cmd"]
    assert [float(row[2]) for row in rows] == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3]))


def test_the_history_has_every_iteration():
    _, *rows = rows_of(tables.history(trial(iterations=1500)))
    assert [int(row[0]) for row in rows] == list(range(1501))
    assert float(rows[0][1]) == pytest.approx((ROWS[:, 3] ** 2).mean() / 2)


def test_predictions_give_the_input_back_as_written_but_harmless():
    houses = text(
        "=id,size_sqft,bedrooms,age_years,note",
        "12345678901234567890,1500,3,10,=HYPERLINK(1)",
        "007,ask,3,10,-5",
    )
    header, first, second = rows_of(estimates.with_inputs(price_file(trial(), houses)))
    assert header[4:] == ["note", "'=id", "size_sqft", "bedrooms", "age_years", "note_2"]
    assert (first[5], first[9]) == ("12345678901234567890", "'=HYPERLINK(1)")
    assert second[5] == "007"
    assert second[6] == "ask"
    assert second[9] == "-5"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ["a;=1+1;b", "a\t@x", 'a; "+1', "a\n=1", "=1;-A1"])
def test_no_cell_becomes_a_formula_whatever_the_list_separator(cell, separator):
    saved = spreadsheets.to_csv(pd.DataFrame({"line": [1], cell: [cell]})).decode("utf-8-sig")
    seen = [c for row in csv.reader(io.StringIO(saved), delimiter=separator) for c in row]
    assert [c for c in seen if c.lstrip(' "').startswith(tuple("=+-@"))] == []


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    houses = text("=id,size_sqft,bedrooms,age_years,note", "007,1500,3,10,=1+1", "8,ask,3,,a;=2")
    saved = spreadsheets.to_workbook(estimates.with_inputs(price_file(trial(), houses), typed=True))
    sheet = openpyxl.load_workbook(io.BytesIO(saved)).active
    assert [row[5:] for row in sheet.values] == [
        ("=id", "size_sqft", "bedrooms", "age_years", "note_2"),
        ("007", 1500, 3, 10, "=1+1"),
        (8, "ask", 3, None, "a;=2"),
    ]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert sheet["B2"].value == round(lstsq(ROWS[:, :3], ROWS[:, 3]) @ [1, 1500, 3, 10])


@pytest.mark.parametrize(
    ("cells", "stored"),
    [
        (["1.500", "950"], ["1.500", 950]),
        (["1.500", "0.25"], [1.5, 0.25]),
        (["1.234,5", "76,4"], [1234.5, 76.4]),
        (["60 m2", "007"], ["60 m2", "007"]),
        (["31/01/2020", "soon"], ["31/01/2020", "soon"]),
        (["31/01/2020", "2020-02-29 10:30"], [datetime.datetime(2020, 1, 31), "2020-02-29 10:30"]),
    ],
)
def test_a_workbook_types_a_cell_only_if_nothing_is_lost_or_guessed(cells, stored):
    houses = text("size_sqft;a", *(f"1500;{cell}" for cell in cells))
    frame = estimates.with_inputs(price_file(trial(features=("size_sqft",)), houses), typed=True)
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheets.to_workbook(frame)))
    assert [row[-1] for row in sheet.active.values] == ["a", *stored]


def test_a_cell_too_long_for_a_workbook_says_that_it_was_cut():
    saved = spreadsheets.to_workbook(pd.DataFrame({"a": ["x" * 40_000]}))
    cell = openpyxl.load_workbook(io.BytesIO(saved)).active["A2"].value
    assert len(cell) == 32_767
    assert cell.endswith("The CSV has it whole.]")


def test_prices_in_small_units_keep_their_decimals():
    lines = (f"{row[0]},{row[3] / 1e4}" for row in ROWS)
    frame = estimates.with_inputs(price_file(trial(text("size,price", *lines)), "size\n1500\n"))
    assert frame["estimate"][0] == round(lstsq(ROWS[:, 0], ROWS[:, 3] / 1e4) @ [1, 1500], 2)


def test_the_script_refuses_another_runs_table(tmp_path):
    (tmp_path / code.SCRIPT_NAME).write_text(code.script(trial()), encoding="utf-8")
    other = trial(log_target=True)
    (tmp_path / code.TABLE_NAME).write_bytes(tables.prepared_table(other))
    done = subprocess.run([sys.executable, code.SCRIPT_NAME], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1
    assert done.stdout == b""
    assert b"not the table" in done.stderr


def test_a_suggested_option_survives_the_shell(refusal, fit, save):
    rows = (f"0{1 + i % 9}/0{1 + i % 7}/2020,{100 + i * i}" for i in range(12))
    path = save(text("it's $HOME,price", *rows))
    said = refusal(path, "--feature=it's $HOME").partition("Add ")[2]
    assert fit(path, "--feature=it's $HOME", shlex.split(said)[0])["rows_used"] == 12

import json
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from linreg_core import MODES
from linreg_lab.command import host_flags
from tests.core import literal
from tests.core.test_exact import DIGITS
from tests.files import FORMS, ROOT, reference
from tests.tables import BASE, HEADER, LINES, ROWS, lstsq, text


def test_json_equals_a_literal_loop(fit):
    found = fit(
        BASE, "--scaling", "mean", "--scale-target", "--alpha", "0,5", "--iterations", "1,500"
    )
    thetas, costs = literal.descend(
        *literal.prepared(ROWS[:, :3], ROWS[:, 3], "mean", True), 0.5, 1500
    )
    assert (found["iterations"], found["alpha"]) == (1500, 0.5)
    assert found["theta"] == pytest.approx(thetas[-1], abs=1e-12)
    assert found["cost"] == pytest.approx(costs[-1])


def test_text_gives_the_verdict_the_cure_and_the_formula(command):
    status, out, _ = command(BASE, "--alpha", "3")
    assert status == 0
    limit = 2 / np.linalg.norm(literal.prepared(ROWS[:, :3], ROWS[:, 3], "zscore")[0], 2) ** 2 * 24
    assert f"Diverged: α = 3 is above this data's limit of {limit:.3g}. [Use 0.3]" in out
    assert "price = 59,0" in command(BASE)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *((["--alpha", bad], "above zero") for bad in ("0", "-1", "abc", "nan", "inf", "1e999")),
        (["--iterations", "2.5"], "whole number"),
        (["--iterations", "0.001"], "whole number"),
        (["--iterations", "1e16"], "whole number"),
        (["--degree", "14"], "from 1 to 13"),
        (["--scaling", "big"], "zscore"),
        (["--target", "cost"], "no column “cost”"),
        (["--target", "price", "--feature", "price"], "cannot also be a feature"),
        (["--start", "1,2"], "has 2 numbers"),
        (["--type", "sise=category"], "no column “sise”"),
        (["--type", "price"], "then ="),
        (["--predict", "nowhere.csv"], "Cannot read"),
        (["--colour"], "unrecognized"),
    ],
    ids=str,
)
def test_a_bad_setting_gets_one_line(arguments, cause, refusal):
    assert cause in refusal(BASE, *arguments)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("size,price\n10,100\n", "only one usable row"),
        ("price\n10\n20\n30\n", "only one column"),
        ("size,price\nNA,100\n?,200\n", "“size” has no values"),
        ("size,price\n10,5\n20,5\n", "nothing to predict"),
        ("size,price\n1,100\n2,300-400k\n3,ask\n", "it holds “300-400k”, “ask”."),
        ("a,b\nx,y\nz,w\n", "No column holds numbers"),
        ("size,price\n1e300,1\n3e300,2\n2e300,7\n", "“size” has values beyond"),
        ("size,price\n1,1e-300\n3,2e-300\n2,7e-300\n", "“price” varies by only"),
    ],
)
def test_a_file_that_gives_no_fit_gets_one_line(content, cause, refusal, save):
    assert cause in refusal(save(content))


def test_an_oversized_file_is_refused_unread(refusal, save):
    path = save("")
    with path.open("wb") as file:
        file.truncate(200 * 2**20 + 1)
    assert "limit of 200 MB" in refusal(path)


def test_too_many_model_columns_are_refused(refusal, save):
    rows = np.random.default_rng(0).random((12, 102)).round(4)
    path = save(text(*(",".join(map(str, row)) for row in rows)))
    features = [word for j in range(1, 102) for word in ("--feature", f"column_{j}")]
    assert "1,010 model columns" in refusal(path, *features, "--degree", "10")


def test_an_undecided_column_names_the_override_and_only_matters_if_used(fit, refusal, save):
    path = save("size;rooms;price\n105;2;191.200\n103;1;172.500\n266;5;486.800\n194;3;362.500\n")
    assert "--decimal comma for 191200" in refusal(path)
    assert fit(path, "--decimal", "comma")["exact"]["coefficients"]["size"] > 1000
    assert fit(path, "--target", "size", "--feature", "rooms")["rows_used"] == 4


@pytest.mark.parametrize("alpha", ["1e308", "1e-308", "1e30"])
@pytest.mark.parametrize("mode", ["none", "zscore"])
def test_extreme_rates_give_strict_json(alpha, mode, fit):
    expected = "descending" if alpha == "1e-308" else "diverged"
    assert fit(BASE, "--alpha", alpha, "--scaling", mode, "--predict", BASE)["status"] == expected


def test_only_gaps_in_chosen_columns_cost_rows(fit):
    found = fit(FORMS / "missing_values.csv", "--feature", "bedrooms")
    assert found["rows_used"] == 22
    assert "1 line left out (9): a gap in “bedrooms”." in found["notes"]


def test_filled_gaps_take_the_median(fit, save):
    found = fit(save(text(HEADER, *LINES, ",3,10,300000")), "--fill-gaps")["exact"]
    rows = np.vstack([ROWS, [np.median(ROWS[:, 0]), 3, 10, 300000]])
    assert [found["intercept"], *found["coefficients"].values()] == pytest.approx(
        lstsq(rows[:, :3], rows[:, 3])
    )


def test_dependent_columns_are_named(fit):
    chosen = ["--feature=size_sqft", "--feature=above_sqft", "--feature=basement_sqft"]
    notes = " ".join(fit(FORMS / "collinear.csv", *chosen)["notes"])
    assert "“size_sqft”, “above_sqft”, “basement_sqft” overlap exactly" in notes


def test_powers_rise_within_each_feature(fit):
    found = fit(BASE, "--feature", "bedrooms", "--feature", "age_years", "--degree", "2")["exact"]
    beds, age = ROWS[:, 1], ROWS[:, 2]
    assert list(found["coefficients"]) == ["bedrooms", "bedrooms^2", "age_years", "age_years^2"]
    expected = lstsq(np.column_stack([beds, beds**2, age, age**2]), ROWS[:, 3])
    assert list(found["coefficients"].values()) == pytest.approx(expected[1:])


@pytest.mark.parametrize("name", DIGITS)
def test_certified_digits_from_the_file(name, fit):
    case = json.loads(reference("nist/certified.json").read_text())[name]
    features = [f"--feature={feature}" for feature in case["features"]]
    found = fit(
        reference(f"nist/{case['file']}"), "--target=y", *features, "--degree", case["degree"]
    )["exact"]
    theta = [found["intercept"], *found["coefficients"].values()]
    assert theta == pytest.approx(case["coefficients"], rel=10 ** -DIGITS[name], abs=0)


def test_categories_have_a_named_baseline_and_rare_levels_are_pooled(fit, save):
    rows = [
        f"{'yes' if i % 3 else 'No'},z{max(i % 260 - 140, 0)}x,{i % 17 + i % 3}" for i in range(520)
    ]
    found = fit(save(text("lift,zone,price", *rows)), "--feature", "lift", "--feature", "zone")
    terms = list(found["exact"]["coefficients"])
    assert terms[0] == "lift = yes"
    assert terms[-1] == "zone = (other)"
    assert len(terms) == 100
    assert "“lift” = “No”" in " ".join(found["notes"])


@pytest.mark.parametrize("mode", MODES)
def test_the_course_house_costs_the_same_under_every_scaling(mode, fit, save):
    (house,) = fit(
        reference("course/ex1data2.txt"), "--scaling", mode, "--predict", save("1650,3\n")
    )["predictions"]
    assert house["estimate"] == pytest.approx(293_081.46, abs=0.01)
    assert 0 < house["low"] < house["estimate"] < house["high"]


def test_control_characters_never_reach_the_terminal(command, save):
    assert "\x1b" not in command(save(text("a\x1b[2J,b,c,price", *LINES)))[1]


def test_the_command_does_not_load_streamlit():
    code = f"import sys, linreg_lab.command as c; c.main(['fit', {str(BASE)!r}])\n"
    code += "sys.exit('streamlit' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True).returncode == 0
    )


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (MemoryError, 2)])
def test_an_interruption_is_one_line(error, status, command, monkeypatch):
    monkeypatch.setattr("linreg_lab.command.fit_file.contents", Mock(side_effect=error))
    found, out, err = command("houses.csv")
    assert found == status
    assert out == ""
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("flags", "added"),
    [
        ("--server.port 8600", []),
        ("--server.address=localhost", []),
        ("--server.address 127.0.0.2", ["127.0.0.2"]),
        ("--server.address 0.0.0.0", ["*"]),
        ("--server.address=0.0.0.0 --server.allowedHosts=lab.test", []),
    ],
)
def test_only_serving_a_network_accepts_any_host_name(flags, added):
    assert host_flags(flags.split())[1:] == added

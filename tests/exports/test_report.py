import base64
import gzip
import html
import re
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest

import linreg_lab as lab
from linreg_lab.app import links
from linreg_lab.exports import tables
from linreg_lab.ui.opening import open_file
from tests.tables import ROWS, lstsq, trial
from tests.towns import saved, town


def words(page):
    return html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]+>", " ", page))


def test_its_link_and_its_command_give_the_run_again(fit, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = save(saved(town(200)))
    first = fit(file, "--test=0.2", "--alpha=0.02", "--scaling=minmax", "--report=report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    link, command = map(html.unescape, re.findall(r'class="formula"[^>]*>([^<]*)', page))
    assert fit(*shlex.split(command)[2:])["theta"] == first["theta"]
    session = links.restore(parse_qs(urlsplit(link).query))
    open_file(session, file.name, file.read_bytes())
    assert session.trial().run.theta.tolist() == first["theta"]
    assert f"{first['scores']['test']['mae']:,.0f}" in words(page)


def test_it_holds_no_cell_of_a_column_that_it_does_not_describe(save, tmp_path):
    table = town(200) | {"owner": [f"Owner{j}x Family{j}y" for j in range(200)]}
    lab.fit(save(saved(table))).report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    packed = re.search(r'openPage\("([^"]+)"\)', page)[1]
    scenes = gzip.decompress(base64.b64decode(packed)).decode().partition('"plotly":')[0]
    assert not re.search(r"Family\d", page.replace(packed, "") + scenes)
    assert "holds no rows of the file" in words(page)


@pytest.mark.parametrize(
    "options",
    [
        ["--alpha=9"],
        ["--method=adam"],
        ["--batch-size=4"],
        ["--iterations=0"],
        ["--ridge=3"],
        ["--improve"],
    ],
)
@pytest.mark.parametrize("rows", [4, 80])
def test_any_run_has_a_report(fit, save, tmp_path, options, rows):
    fit(save(saved(town(rows))), *options, "--report", tmp_path / "report.html")
    assert "Descent beside the normal equation" in words(
        (tmp_path / "report.html").read_text("utf-8")
    )


def test_the_coefficients_file_has_descents_own_numbers_beside_the_normal_equations():
    found = tables.coefficients(trial())
    assert found.normal_equation.tolist() == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3]), rel=1e-9)
    assert (found.coefficient != found.normal_equation).all()
    assert found["difference"].tolist() == (found.coefficient - found.normal_equation).tolist()


def test_it_never_says_that_a_file_with_gaps_was_clean(save, tmp_path):
    table = town(200)
    table["age"] = [age if i % 5 else "" for i, age in enumerate(table["age"])]
    for settings, note in [({"fill_gaps": True}, "filled"), ({"test": 0.5}, "40 lines left out")]:
        lab.fit(save(saved(table)), features=["age"], **settings).report(tmp_path / "report.html")
        said = words((tmp_path / "report.html").read_text("utf-8"))
        assert note in said
        assert "used as it is" not in said

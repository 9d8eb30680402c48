"""The docs' examples run, and say what the product says."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from linreg_lab.command import main
from linreg_lab.experiment.sample import sample_csv
from tests.files import ROOT
from tests.tables import read, text

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])


def blocks(language):
    fenced = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in fenced.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("page", "fewest"), [("docs/api.md", 11), ("docs/notebooks.md", 11), ("README.md", 5)]
)
def test_python_sessions(page, fewest, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert failed == 0
    assert attempted >= fewest


@pytest.mark.parametrize("script", blocks("python"), ids=lambda script: script.split()[1])
def test_scripts(script, tmp_path):
    (path := tmp_path / "example.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output(
        [sys.executable, path], env={**os.environ, "PYTHONPATH": str(ROOT)}, text=True
    )
    assert printed.splitlines() == re.findall("# prints: (.*)", script)


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session.split("\n")[0])
def test_commands(session, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    command, expected = session.split("\n", 1)
    main(shlex.split(command)[2:])
    assert "".join(capsys.readouterr()) == expected


def test_the_table_of_numbers():
    rows = re.findall(
        r"^\| (`.*`) \| (-?[\d.]+) \|$", (ROOT / "docs/files.md").read_text("utf-8"), re.M
    )
    assert len(rows) > 4
    for cells, value in rows:
        for cell in re.findall("`(.*?)`", cells):
            assert read(text("a;b", f"1;{cell}"))["b"].values[0] == float(value), cell


def test_the_example_file_is_the_sample():
    assert (ROOT / "examples" / "houses.csv").read_text() == sample_csv().decode()


def test_the_chinese_guide_names_controls_as_the_app_does():
    with (ROOT / "linreg_lab/locale/zh/LC_MESSAGES/messages.po").open("rb") as source:
        labels = [entry.string for entry in read_po(source) if not entry.pluralizable]
    named = set(re.findall(r"\*\*(.*?)\*\*", (ROOT / "docs/guide.zh.md").read_text("utf-8")))
    assert len(named) > 20
    assert named <= {label.partition("\N{FULLWIDTH COLON}")[0] for label in labels}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                heading.lower().replace(" ", "-").replace("%", "") for heading in headings
            ]

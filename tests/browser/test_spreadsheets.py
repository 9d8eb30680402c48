"""Both downloads of priced rows, opened in LibreOffice."""

import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from linreg_lab.text import spreadsheets
from linreg_lab.valuing.views import estimates
from tests.tables import ROWS, price_file, text, trial

pytestmark = pytest.mark.skipif(
    not (shutil.which("soffice") or os.environ.get("CI")), reason="LibreOffice is not installed"
)
LANGUAGES = {"en_US": 1033, "de_DE": 1031}


def opened(data, name, locale, folder, separator=","):
    (folder / name).write_bytes(data)
    options = f"--infilter=CSV:{ord(separator)},34,76,1,,{LANGUAGES[locale]}"
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += [options] * name.endswith(".csv") + ["--convert-to", "xlsx", "--outdir", "out", name]
    environment = os.environ | {"LC_ALL": f"{locale}.UTF-8"}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return pd.read_excel(folder / "out" / "priced.xlsx", dtype=object)


def priced(houses):
    """In millions, so that the prices have three decimals."""
    fitted = trial(text("size,price", *(f"{row[0]},{row[3] / 1e5}" for row in ROWS)))
    return price_file(fitted, houses)


@pytest.mark.parametrize(
    ("locale", "houses"),
    [
        ("en_US", "size,owner\n1500.5,=1+1\n2000,Müller\n"),
        ("de_DE", "size;owner\n1500,5;=1+1\n2000;Müller\n"),
    ],
    ids=LANGUAGES,
)
def test_numbers_are_numbers_and_text_is_text(locale, houses, tmp_path):
    rows, is_european = priced(houses), ";" in houses
    book = spreadsheets.to_workbook(estimates.with_inputs(rows, typed=True))
    table = spreadsheets.to_csv(estimates.with_inputs(rows), is_european)
    for data, name in ((book, "priced.xlsx"), (table, "priced.csv")):
        found = opened(data, name, locale, tmp_path, ",;"[is_european])
        assert [*found.estimate] == pytest.approx(rows.estimates.price, abs=5e-4)
        assert [*found["size"]] == [1500.5, 2000]
        assert [cell.lstrip("'") for cell in found.owner] == ["=1+1", "Müller"]


def test_decimal_points_in_a_comma_locale_are_never_thousands(tmp_path):
    rows = priced("size\n1500\n2000\n")
    table = spreadsheets.to_csv(estimates.with_inputs(rows))
    found = opened(table, "priced.csv", "de_DE", tmp_path).estimate
    assert np.array(found, dtype=float) == pytest.approx(rows.estimates.price, abs=5e-4)

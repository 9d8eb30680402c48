"""Inputs past the stated limits are refused within a cap on memory and on processor time."""

import io
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from linreg_lab.reading.reader import read_table
from tests.files import ROOT

resource = pytest.importorskip("resource")
MB = 2**20


def bomb():
    saved = io.BytesIO()
    archive = zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
        for _ in range(501):
            sheet.write(b" " * MB)
    return saved.getvalue()


def many_levels():
    rows = (",".join([*(f"v{(i * j) % 101}x" for j in range(1, 13)), str(i)]) for i in range(5000))
    return "\n".join([",".join([*"abcdefghijkl", "price"]), *rows]).encode()


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1024 * MB, 1024 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (lambda: b"1," * (20 * MB), [], "more than 5,000 columns"),
        (lambda: b"a,b\n1," + b"9" * (40 * MB), [], "too long to be data"),
        (lambda: b"a,b,c\n" + b"1,2,3\n" * 999 + b"1," * (20 * MB), [], "Line 1,001 is too long"),
        (bomb, [], "unpacks to more than 500 MB"),
        (many_levels, [f"--feature={name}" for name in "abcdefghijkl"], "the limit is 1,000"),
    ],
    ids=["one wide line", "one long cell", "a wide line far down", "a zip bomb", "many levels"],
)
def test_refused_under_a_cap(make, options, cause, save):
    done = subprocess.run(
        [sys.executable, "-m", "linreg_lab", "fit", save(make()), *options],
        cwd=ROOT,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_an_odd_row_far_down_a_large_file_keeps_its_line():
    lines = [f"{i},{2 * i},{3 * i}" for i in range(400_000)]
    clean = read_table("\n".join(["a,b,price", *lines]).encode(), "clean.csv")
    lines[390_000] += ",7,8"
    odd = read_table("\n".join(["a,b,price", *lines]).encode(), "odd.csv")
    assert len(clean) == 400_000
    assert clean["a"].values[-1] == 399_999
    assert clean.left_out == ()
    assert (len(odd), [row.line for row in odd.left_out]) == (399_999, [390_002])


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_wide_file_does_not_use_up_the_servers_addresses(save):
    row = ",".join(str(1000 + j) for j in range(991))
    file = save("\n".join([row.replace("1", "x", 1).replace(",", ",x"), *[row] * 3000]).encode())
    code = f"""
import pathlib, pyarrow
from linreg_lab.reading.reader import read_table
pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # as the server does
assert len(read_table(pathlib.Path({str(file)!r}).read_bytes(), "wide")) == 3000
print(pathlib.Path("/proc/self/status").read_text().split("VmPeak:")[1].split()[0])
"""
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    assert (
        int(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=env)) < 4 * MB
    )  # kB


def test_a_refusal_straight_after_parsing_does_not_abort_the_process(tmp_path):
    """Arrow's thread is then still at work, and the busier the machine the longer it takes."""
    (file := tmp_path / "empty.csv").write_text("size,price\n,\n,\n")
    command = [sys.executable, "-m", "linreg_lab", "fit", str(file)]
    with ThreadPoolExecutor(4) as pool:
        ended = pool.map(lambda _: subprocess.run(command, capture_output=True), range(16))
        assert {each.returncode for each in ended} == {2}

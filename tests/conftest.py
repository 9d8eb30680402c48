import json
import os

import pytest
from hypothesis import settings

if "PYTEST_XDIST_WORKER" in os.environ:  # each has a core, so more threads would only wait
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def command(capsys):
    """Run `linreg-lab fit`; gives the exit status, standard output and standard error."""

    from linreg_lab.command import main  # here, since the core's tests run with numpy alone

    def run(*arguments):
        status = main(["fit", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def fit(command):
    def run(*arguments):
        status, out, err = command(*arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return run


@pytest.fixture
def refusal(command):
    """The one line that a refused command prints."""

    def run(*arguments):
        status, out, err = command(*arguments)
        assert status == 2
        assert out == ""
        assert err.count("\n") == 1
        return err

    return run


@pytest.fixture
def save(tmp_path):
    def write(content, name="houses.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write

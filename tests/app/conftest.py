import json

import pytest

from linreg_lab.command import main


@pytest.fixture
def command(capsys):
    """Run `linreg-lab fit`; gives the exit status, standard output and standard error."""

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
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return run


@pytest.fixture
def save(tmp_path):
    def write(content, name="houses.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write

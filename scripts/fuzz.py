"""Fuzz the table reader with atheris. Anything but a fit or a DataError is a fault.

Arguments go to libFuzzer. Add each input that it finds to tests/data/fuzzed.txt.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["linreg_lab.reading", "linreg_lab.model"]):
    from tests.reading.test_fuzzed import SEEDS, outcome


def main() -> None:
    with TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, "-max_len=300", *sys.argv[1:]], outcome)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

"""Set up a private environment in .venv, then start the app, the tests or the benchmarks.

    python run.py [STREAMLIT FLAGS]
    python run.py test [PYTEST FLAGS]
    python run.py bench [NAME...]

It needs nothing but Python 3.11 or later.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {"test": "pytest", "bench": "benchmarks"}  # an extra of the package, and its module


def install(extra: str) -> None:
    """Only when the lists of dependencies have changed since the last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv; this happens once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    package = f".[{extra}]" if extra else "."
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", package], cwd=ROOT, check=True)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    extra = arguments.pop(0) if arguments and arguments[0] in TASKS else ""
    try:
        install(extra)
        command = [str(PYTHON), "-m", TASKS.get(extra, "linreg_app"), *arguments]
        return subprocess.call(command, cwd=ROOT if extra else None)
    except subprocess.CalledProcessError as error:
        return error.returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

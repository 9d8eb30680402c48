"""Set up a private environment in .venv, then start the app, the tests or the benchmarks.

    python run.py [STREAMLIT FLAGS]
    python run.py test [PYTEST FLAGS]
    python run.py test-browser [PYTEST FLAGS]
    python run.py bench [NAME...]

It needs nothing but Python 3.11 or later.
"""

import sys

# Before anything that an older Python would trip over.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("linreg-lab needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

import os
import signal
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {  # the extra of the package that each needs, and its module
    "": ("", ["linreg_lab"]),
    "test": ("test", ["pytest", "-n", "auto"]),
    "test-browser": ("test", ["pytest", "tests/browser"]),
    "bench": ("bench", ["benchmarks"]),
}


def is_ours() -> bool:
    """Whether .venv works, and was made by a Python like this one."""
    try:
        asked = [str(PYTHON), "-c", "import sys; print(sys.version)"]
        return subprocess.check_output(asked, text=True).strip() == sys.version.strip()
    except (OSError, subprocess.CalledProcessError):
        return False


def install(extra: str) -> int:
    """Only when Python or the lists of dependencies have changed since the last time."""
    if not is_ours():
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = ENVIRONMENT / ("installed-" + (extra or "app"))
    if stamp.exists() and stamp.read_bytes() == wanted:
        return 0
    print("Setting up .venv; this happens once.", flush=True)
    status = call(["pip", "install", "-q", "-e", f".[{extra}]" if extra else "."], ROOT)
    if not status:
        stamp.write_bytes(wanted)
    return status


def call(module: list[str], folder: Path | None) -> int:
    """Whatever ends this process ends the child too."""
    child = subprocess.Popen([str(PYTHON), "-m", *module], cwd=folder)
    try:
        return child.wait()
    finally:
        child.terminate()
        child.wait()


def main(arguments: list[str]) -> int:
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        signal.signal(getattr(signal, name), lambda number, _frame: sys.exit(128 + number))
    extra, module = TASKS[arguments.pop(0) if arguments and arguments[0] in TASKS else ""]
    try:
        return install(extra) or call([*module, *arguments], ROOT if extra else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

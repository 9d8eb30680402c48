"""`linreg-lab` starts the dashboard; `linreg-lab fit` does the same job without a browser."""

import io
import re
import runpy
import sys
from contextlib import suppress
from pathlib import Path

from linreg_app.command import process
from linreg_core import DataError

USAGE = """\
usage: linreg-lab [STREAMLIT FLAGS]   start the dashboard, e.g. with --server.port 8600
       linreg-lab fit FILE [OPTIONS]  fit without a browser; see linreg-lab fit --help"""


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if arguments[:1] == ["fit"]:
            with process.importing():
                from linreg_app.command.fit_file import fit
            process.reuse_freed_memory()
            with suppress(BrokenPipeError):
                print(printable(fit(arguments[1:])), flush=True)
        elif arguments[:1] in (["-h"], ["--help"]):
            print(USAGE)
        elif arguments and not arguments[0].startswith("-"):
            raise DataError(f"Unknown command “{arguments[0]}”. Try linreg-lab --help.")
        else:
            serve(arguments)
    except DataError as error:
        print("linreg-lab:", printable(" ".join(str(error).split())), file=sys.stderr)
        return 2
    return 0


def printable(text: str) -> str:
    """Keep control characters in a file from reaching the terminal. JSON has escaped its own."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def serve(flags: list[str]) -> None:
    """A wheel carries the app's scripts in `_site`; a checkout has them at its root."""
    package = Path(__file__).resolve().parents[1]
    site = package / "_site" if (package / "_site").is_dir() else package.parent
    sys.argv = ["streamlit", "run", str(site / "streamlit_app.py"), *flags]
    runpy.run_module("linreg_app.ui.server", run_name="__main__")

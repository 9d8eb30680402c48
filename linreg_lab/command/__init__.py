"""`linreg-lab` starts the dashboard; `linreg-lab fit` does the same job without a browser."""

import argparse
import io
import os
import re
import runpy
import sys
from contextlib import suppress
from pathlib import Path

from linreg_core import DataError
from linreg_lab.waiting import one_thread_each

USAGE = """\
usage: linreg-lab [FILE] [STREAMLIT FLAGS]  start the dashboard; every visitor begins on FILE
       linreg-lab fit FILE [OPTIONS]        fit without a browser; see linreg-lab fit --help
       linreg-lab predict MODEL FILE        price houses with a saved model"""


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if arguments[:1] in (["fit"], ["predict"]):
            from linreg_lab.command.fit_file import fit
            from linreg_lab.command.predict_file import predict

            one_thread_each()
            with suppress(BrokenPipeError):
                print(
                    printable((fit if arguments[0] == "fit" else predict)(arguments[1:])),
                    flush=True,
                )
        elif arguments[:1] in (["-h"], ["--help"]):
            print(USAGE)
        elif arguments and not arguments[0].startswith("-"):
            open_for_everyone(Path(arguments[0]))
            serve(arguments[1:])
        else:
            serve(arguments)
    except DataError as error:
        print("linreg-lab:", printable(" ".join(str(error).split())), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("linreg-lab: Interrupted.", file=sys.stderr)
        return 130
    except MemoryError:
        print("linreg-lab: Out of memory. Try fewer rows or features.", file=sys.stderr)
        return 2
    return 0


def printable(text: str) -> str:
    """Keep control characters in a file from reaching the terminal. JSON has escaped its own."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def open_for_everyone(path: Path) -> None:
    from linreg_lab import served
    from linreg_lab.files import contents

    if not path.exists():
        raise DataError(f"Unknown command or file “{path}”. Try linreg-lab --help.")
    served.serve(path.name, contents(str(path)))
    served.dataset()  # a file that cannot be read is refused now, not to each visitor


def host_flags(flags: list[str]) -> list[str]:
    """The app's settings accept only loopback's names. Serving a network takes any, unless told."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("address", "allowedHosts"):
        variable = "STREAMLIT_SERVER_" + re.sub("(?=H)", "_", name).upper()
        parser.add_argument(f"--server.{name}", dest=name, nargs="?", default=os.getenv(variable))
    given = parser.parse_known_args(flags)[0]
    if given.allowedHosts or given.address in (None, "localhost", "127.0.0.1", "::1"):
        return []
    return ["--server.allowedHosts", given.address if given.address.startswith("127.") else "*"]


def serve(flags: list[str]) -> None:
    """A wheel carries the app's scripts in `_site`; a checkout has them at its root."""
    package = Path(__file__).resolve().parents[1]
    site = package / "_site" if (package / "_site").is_dir() else package.parent
    sys.argv = ["streamlit", "run", str(site / "streamlit_app.py"), *flags, *host_flags(flags)]
    runpy.run_module("linreg_lab.shell.host", run_name="__main__")

"""`linreg-lab` starts the dashboard; `linreg-lab fit` does the same job without a browser."""

import argparse
import io
import os
import re
import runpy
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

INTERRUPTED = 130  # the exit status that shells expect
USAGE = """\
usage: linreg-lab [FILE] [STREAMLIT FLAGS]  start the dashboard; every visitor begins on FILE
       linreg-lab fit FILE [OPTIONS]        fit without a browser; see linreg-lab fit --help
       linreg-lab predict MODEL FILE        price houses with a saved model"""


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        return 0
    try:
        with _leaving_at_once():
            from linreg_core import DataError
            from linreg_lab.command.fit_file import fit
            from linreg_lab.command.predict_file import predict
            from linreg_lab.jobs.waiting import one_thread_each
        try:
            if arguments[:1] in (["fit"], ["predict"]):
                one_thread_each()
                _print((fit if arguments[0] == "fit" else predict)(arguments[1:]))
            elif arguments and not arguments[0].startswith("-"):
                open_for_everyone(Path(arguments[0]))
                serve(arguments[1:])
            else:
                serve(arguments)
        except DataError as error:
            return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("Interrupted.", INTERRUPTED)
    except MemoryError:
        return _fail("Out of memory. Try fewer rows or features.")
    return 0


def _fail(reason: str, status: int = 2) -> int:
    with suppress(OSError):
        print("linreg-lab:", printable(" ".join(reason.split())), file=sys.stderr, flush=True)
    return status


@contextmanager
def _leaving_at_once() -> Iterator[None]:
    """Make Ctrl-C end the process. In a library's import it would become some other error."""

    def leave(_signal: int, _frame: object) -> None:
        os._exit(_fail("Interrupted.", INTERRUPTED))

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, leave)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _print(result: str) -> None:
    """A reader that has seen enough, such as `head`, is no failure. A full disk is."""
    from linreg_core import DataError

    try:
        print(printable(result), flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting would try again
        if not isinstance(error, BrokenPipeError):
            raise DataError(f"Cannot write the result: {error.strerror}.") from error


def printable(text: str) -> str:
    """Keep control characters in a file from reaching the terminal. JSON has escaped its own."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def open_for_everyone(path: Path) -> None:
    from linreg_core import DataError
    from linreg_lab.experiment import served
    from linreg_lab.exports.files import contents

    if not path.exists():
        raise DataError(f"Unknown command or file “{path}”. Try linreg-lab --help.")
    served.serve(path.name, contents(str(path)))
    served.experiment()  # a file that cannot be read is refused now, not to each visitor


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
    runpy.run_module("streamlit", run_name="__main__")

"""Progress on a terminal, for work that takes long."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from linreg_lab.jobs import waiting

PATIENCE = 1.0  # seconds before anything is shown


@contextmanager
def shown(doing: str) -> Iterator[None]:
    """Keep one line of standard error up to date, and clear it afterwards. A pipe gets nothing."""
    if not sys.stderr.isatty():
        yield
        return
    start, written = time.monotonic(), ""

    def hear(done: float) -> None:
        nonlocal written
        line = f"{doing}… {min(done, 1):4.0%}"
        if not math.isnan(done) and line != written and time.monotonic() > start + PATIENCE:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            written = line

    token = waiting.listener.set(hear)
    try:
        yield
    finally:
        waiting.listener.reset(token)
        print("\r" + " " * len(written), end="\r", file=sys.stderr, flush=True)

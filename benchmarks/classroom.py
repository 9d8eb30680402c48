"""Thirty visitors at once on one server, each with a 2 MB file of their own."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import numpy as np
import psutil

from benchmarks.harness import Line, house_table, megabytes, seconds
from benchmarks.wire import Visitor, first_release
from tests.browser import driver
from tests.tables import lstsq

VISITORS, ROWS = 30, 14_400
LONGEST_WAIT = 200  # seconds for the memory to come back


def minimum_shown(html: str) -> dict[str, float]:
    """Read each θ of the normal equation off the page, under the name of its column."""
    rows = [re.findall(r"<t[dh][^>]*>([^<]*)", row) for row in re.findall(r"<tr>(.*?)</tr>", html)]
    column = next(row.index("Normal equation") for row in rows if "Normal equation" in row)
    cells = {row[0].split()[1]: row[column] for row in rows if re.match("θ[₀-₉]+ ", row[0])}
    return {name: float(cell.replace(",", "").replace("−", "-")) for name, cell in cells.items()}


def visit(server: driver.Server, seed: int, together: Barrier, is_ours: bool) -> float:
    """Upload a file, check the page's coefficients against lstsq, and give the seconds taken."""
    table = house_table(ROWS, seed=seed)
    data = table.to_csv(index=False).encode()
    with Visitor(server) as visitor:
        together.wait()
        start = time.perf_counter()
        html = "".join(m.delta.new_element.html.body for m in visitor.upload(data))
        spent = time.perf_counter() - start
        if is_ours:
            shown = minimum_shown(html)
            expected = lstsq(table[[*shown][1:]], table["price"])
            np.testing.assert_allclose([*shown.values()], expected, rtol=1e-6)
        with suppress(BrokenBarrierError):  # another visit failed, and says why
            together.wait()  # everyone stays until all have their answer
            together.wait()
    return spent


def lesson(server: driver.Server, seeds: range, is_ours: bool = True) -> tuple[list[float], float]:
    """Each visitor's seconds, and the server's memory while all are present."""
    together = Barrier(len(seeds) + 1, timeout=300)
    with ThreadPoolExecutor(len(seeds)) as pool:
        visits = [pool.submit(visit, server, seed, together, is_ours) for seed in seeds]
        for each in visits:
            each.add_done_callback(lambda done: done.exception() and together.abort())
        with suppress(BrokenBarrierError):  # a visit failed, and says why below
            together.wait()
            together.wait()
            memory = psutil.Process(server.process.pid).memory_info().rss
            together.wait()
        return [each.result() for each in visits], memory


def measure() -> Iterator[Line]:
    with driver.serve() as server:
        process = psutil.Process(server.process.pid)
        lesson(server, range(100, 101))  # loads the libraries
        before = lesson(server, range(101, 102))[1]
        times, during = lesson(server, range(VISITORS))
        left = time.perf_counter()
        while (waited := time.perf_counter() - left) < LONGEST_WAIT:
            if (after := process.memory_info().rss) < 1.2 * before:
                break
            time.sleep(2)
    with first_release() as server:
        lesson(server, range(100, 101), is_ours=False)
        theirs = lesson(server, range(VISITORS), is_ours=False)[0]
    work = f"{VISITORS} visitors upload 2 MB at the same instant, all answers right; the slowest"
    yield Line.of(work, seconds, max(times), max(theirs), "the first release", at_most=1.5)
    yield Line.of("the server's memory with all present", megabytes, during, before, "before")
    work = f"and {waited:.0f} s after they leave"
    yield Line.of(work, megabytes, after, before, "before", at_most=1.2)

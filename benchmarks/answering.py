"""How soon the server answers: an upload, the pages of a wide model, and work that is left."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
import psutil

from benchmarks.harness import Line, house_table, megabytes, seconds
from benchmarks.wire import Visitor, first_release
from tests.browser import driver

PAGES = ("Train", "Compare", "Scaling", "Model", "Predict", "Data")
ROWS = 20_000


def upload(server: driver.Server, seed: int) -> float:
    data = house_table(14_400, seed=seed).to_csv(index=False).encode()
    with Visitor(server) as visitor:
        start = time.perf_counter()
        visitor.upload(data)
        return visitor.first_chart - start


def uploads() -> Iterator[Line]:
    with driver.serve() as ours, first_release() as first:
        rounds = [[upload(server, seed) for server in (ours, first)] for seed in range(10)][1:]
    times = map(statistics.median, zip(*rounds, strict=True))
    yield Line.of(
        "a 2 MB upload, to its first curve", seconds, *times, "the first release", at_most=1.2
    )


def streets(levels: int) -> bytes:
    """Six columns, of which three are categories with so many levels."""
    rng, table = np.random.default_rng(0), house_table(ROWS, 2)
    for name in ("street", "builder", "agent"):
        codes = rng.integers(levels, size=ROWS)
        table[name] = [f"{name} {code}" for code in codes]
        table["price"] += rng.normal(0, 30_000, levels)[codes].round()
    return table.to_csv(index=False).encode()


def tour(levels: int) -> tuple[list[list[float]], float]:
    """Time each page to its first chart, in all, and on a second visit. Give the memory too."""
    named = "&".join(f"feature={name}" for name in ("x1", "x2", "street", "builder", "agent"))
    with driver.serve() as server:
        process = psutil.Process(server.process.pid)
        with Visitor(server) as visitor:  # loads the libraries
            for page in PAGES:
                visitor.run(page)
        before, times, charts = process.memory_info().rss, [], []
        with Visitor(server, f"data=own&pool=2&{named}") as visitor:
            visitor.upload(streets(levels))
            for page in PAGES * 2:
                start = time.perf_counter()
                visitor.run(page)
                times.append(time.perf_counter() - start)
                charts.append(visitor.first_chart - start if visitor.first_chart else times[-1])
            time.sleep(11)  # for the server's sweep
            first, second = times[: len(PAGES)], times[len(PAGES) :]
            return [charts[: len(PAGES)], first, second], process.memory_info().rss - before


def wide() -> Iterator[Line]:
    (narrow, _memory), (times, memory) = tour(4), tour(300)
    for j, page in enumerate(PAGES):
        if page != "Train":  # which the upload opens
            work = f"{page} with 899 model columns, first visit"
            yield Line.of(work, seconds, times[1][j], narrow[1][j], "with 11", at_most=6)
        if page in ("Scaling", "Model", "Data"):
            yield Line.of("until its first chart or table", seconds, times[0][j], narrow[0][j])
    slowest = max(range(len(PAGES)), key=lambda j: times[2][j] / narrow[2][j])
    work = f"the worst second visit, to {PAGES[slowest]}"
    yield Line.of(work, seconds, times[2][slowest], narrow[2][slowest], "with 11", at_most=3)
    yield Line.of(
        "that visitor's memory, after every page",
        megabytes,
        memory,
        700e6,
        "at 37fdab4",
        at_most=1 / 3,
    )


def left() -> Iterator[Line]:
    """Model, for a wide one, is the longest work that a page asks for."""
    named = "&".join(f"feature={name}" for name in ("x1", "x2", "street", "builder", "agent"))
    for work in ("a page left", "a closed tab"):
        with driver.serve() as server, Visitor(server, f"data=own&pool=2&{named}") as visitor:
            process = psutil.Process(server.process.pid)
            visitor.upload(streets(300))
            visitor.run("Data")
            visitor.socket.send(visitor.request("Model").SerializeToString())
            time.sleep(0.5)
            start = time.perf_counter()
            if work == "a page left":
                visitor.run("Data")
            else:
                visitor.socket.close_socket()
                while process.cpu_percent(0.1) > 30:
                    pass
            spent = time.perf_counter() - start
        yield Line.of(f"work for {work} stops", seconds, spent, 1, at_most=1)


def measure() -> Iterator[Line]:
    yield from uploads()
    yield from wide()
    yield from left()

"""Thirty visitors at once on one server, each with a 2 MB file of their own.

They speak Streamlit's protocol directly, so that thirty browsers do not take the server's cores.
"""

import re
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import numpy as np
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.harness import Line, house_table, megabytes, seconds
from tests.app.tables import lstsq
from tests.browser import driver

VISITORS, ROWS = 30, 14_400
LONGEST_WAIT = 200  # seconds for the memory to come back


def replies(socket: ClientConnection, message: BackMsg, until: str) -> list[ForwardMsg]:
    socket.send(message.SerializeToString())
    received = []
    while not received or received[-1].WhichOneof("type") != until:
        received.append(ForwardMsg.FromString(socket.recv(timeout=300)))
    return received


def minimum_shown(html: str) -> list[float]:
    rows = [re.findall(r"<t[dh][^>]*>([^<]*)", row) for row in re.findall(r"<tr>(.*?)</tr>", html)]
    column = next(row.index("The minimum") for row in rows if "The minimum" in row)
    cells = [row[column] for row in rows if re.match("θ[₀-₉]+ ", row[0])]
    return [float(cell.replace(",", "").replace("−", "-")) for cell in cells]


def visit(server: driver.Server, seed: int, together: Barrier) -> float:
    """Upload a file, check the page's coefficients against lstsq, and give the seconds taken."""
    table = house_table(ROWS, seed=seed)
    data, http = table.to_csv(index=False).encode(), requests.Session()
    expected = lstsq(table.iloc[:, :-1], table["price"])
    http.trust_env = False
    token = http.get(f"{server.url}/_stcore/health").cookies["_streamlit_xsrf"]
    with connect(
        f"ws://127.0.0.1:{server.port}/_stcore/stream",
        max_size=None,
        proxy=None,
        ping_interval=None,
    ) as socket:
        run = BackMsg()
        run.rerun_script.SetInParent()
        page = replies(socket, run, "script_finished")
        session = next(
            m.new_session.initialize.session_id for m in page if m.HasField("new_session")
        )
        uploader = next(filter(None, (m.delta.new_element.file_uploader.id for m in page)))

        together.wait()
        start, ask = time.perf_counter(), BackMsg()
        ask.file_urls_request.session_id = session
        ask.file_urls_request.file_names.append("mine.csv")
        urls = replies(socket, ask, "file_urls_response")[-1].file_urls_response.file_urls[0]
        http.put(
            server.url + urls.upload_url,
            files={"file": ("mine.csv", data)},
            headers={"X-Xsrftoken": token},
        ).raise_for_status()
        state = run.rerun_script.widget_states.widgets.add(id=uploader).file_uploader_state_value
        state.uploaded_file_info.add(name="mine.csv", size=len(data), file_id=urls.file_id)
        html = "".join(
            m.delta.new_element.html.body for m in replies(socket, run, "script_finished")
        )
        spent = time.perf_counter() - start

        np.testing.assert_allclose(minimum_shown(html), expected, rtol=1e-6)
        with suppress(BrokenBarrierError):  # another visit failed, and says why
            together.wait()  # everyone stays until all have their answer
            together.wait()
    return spent


def lesson(server: driver.Server, seeds: range) -> tuple[list[float], float]:
    """Each visitor's seconds, and the server's memory while all are present."""
    together = Barrier(len(seeds) + 1, timeout=300)
    with ThreadPoolExecutor(len(seeds)) as pool:
        visits = [pool.submit(visit, server, seed, together) for seed in seeds]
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
        (alone,), before = lesson(server, range(101, 102))
        times, during = lesson(server, range(VISITORS))
        left = time.perf_counter()
        while (waited := time.perf_counter() - left) < LONGEST_WAIT:
            if (after := process.memory_info().rss) < 1.2 * before:
                break
            time.sleep(2)
    ours = f"median {seconds(statistics.median(times))}, slowest {seconds(max(times))}"
    yield Line(
        f"{VISITORS} visitors upload 2 MB at the same instant; all answers right",
        ours,
        f"one alone: {seconds(alone)}",
        max(times) / alone,
    )
    yield Line.of("the server's memory with all present", megabytes, during, before, "before")
    work = f"and {waited:.0f} s after they leave"
    yield Line.of(work, megabytes, after, before, "before", at_most=1.2)

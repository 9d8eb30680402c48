"""A visitor who speaks Streamlit's protocol, so that no browser takes the server's cores; and the
first release, to serve beside this one."""

import io
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser import driver
from tests.files import ROOT

FIRST_RELEASE = "fb89ea0"
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


@contextmanager
def first_release() -> Iterator[driver.Server]:
    packed = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(packed)) as files:
        files.extractall(folder, filter="data")
        with driver.serve(*STREAMLIT, "streamlit_app.py", cwd=folder) as server:
            yield server


class Visitor:
    def __init__(self, server: driver.Server, query: str = "") -> None:
        self.server, self.http = server, requests.Session()
        self.http.trust_env = False
        self.http.headers["Connection"] = "close"  # the server may drop an idle one as it is reused
        self.token = self.http.get(f"{server.url}/_stcore/health").cookies["_streamlit_xsrf"]
        address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self.socket = connect(address, max_size=None, proxy=None, ping_interval=None)
        self.first_chart = self.page_hash = None
        page = self.run(query=query)
        self.session = next(
            m.new_session.initialize.session_id for m in page if m.HasField("new_session")
        )
        self.uploader = next(filter(None, (m.delta.new_element.file_uploader.id for m in page)))
        pages = next(m.navigation.app_pages for m in page if m.HasField("navigation"))
        self.pages = {
            each.url_pathname or "train": each.page_script_hash for each in reversed(pages)
        }

    def replies(self, message: BackMsg, until: str) -> list[ForwardMsg]:
        """`first_chart` is then the time at which a chart came."""
        self.socket.send(message.SerializeToString())
        received: list[ForwardMsg] = []
        self.first_chart = None
        while (
            not received or received[-1].WhichOneof("type") != until or received[-1].script_finished
        ):
            received.append(reply := ForwardMsg.FromString(self.socket.recv(timeout=300)))
            if not self.first_chart and '"scene"' in reply.delta.new_element.bidi_component.json:
                self.first_chart = time.perf_counter()
        return received

    def request(self, page: str | None = None, query: str = "") -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string = query
        message.rerun_script.page_script_hash = self.pages[page.lower()] if page else ""
        return message

    def run(self, page: str | None = None, query: str = "") -> list[ForwardMsg]:
        return self.replies(self.request(page, query), "script_finished")

    def upload(self, data: bytes) -> list[ForwardMsg]:
        ask, run = BackMsg(), self.request()
        ask.file_urls_request.session_id = self.session
        ask.file_urls_request.file_names.append("mine.csv")
        urls = self.replies(ask, "file_urls_response")[-1].file_urls_response.file_urls[0]
        self.http.put(
            self.server.url + urls.upload_url,
            files={"file": ("mine.csv", data)},
            headers={"X-Xsrftoken": self.token},
        ).raise_for_status()
        state = run.rerun_script.widget_states.widgets.add(id=self.uploader)
        file = state.file_uploader_state_value.uploaded_file_info
        file.add(name="mine.csv", size=len(data), file_id=urls.file_id)
        return self.replies(run, "script_finished")

    def __enter__(self) -> "Visitor":
        return self

    def __exit__(self, *_error: object) -> None:
        self.socket.close()

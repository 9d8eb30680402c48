"""The server itself: what it listens on, and what it keeps."""

import http.client
import os
import platform
import select
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import closing, nullcontext

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser import driver
from tests.browser.test_pages import download
from tests.files import ROOT
from tests.tables import HEADER, LINES, text


def test_the_wheel_serves_on_loopback_and_leaves_no_upload_on_disk(visit, tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    home.mkdir()
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {
        "linreg_core",
        "linreg_lab",
    }

    private = dict.fromkeys(["HOME", "TMPDIR"], str(home))
    with driver.serve(cwd=home, env={**os.environ, **private, "PYTHONPATH": str(site)}) as server:
        app = visit("compare?lang=zh", on=server)
        app.upload(text(HEADER, *LINES * 20_000))  # large enough to be spooled while it arrives
        app.sees("m = 480,000 行")
        process = psutil.Process(server.process.pid)
        assert {link.laddr.ip for link in process.net_connections()} == {"127.0.0.1"}
        assert {link.raddr.ip for link in process.net_connections() if link.raddr} == {"127.0.0.1"}
        assert [file.path for file in process.open_files() if file.path.startswith(str(home))] == []
        assert not any(LINES[0].encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


def remove_the_file(app):
    for title in ("Compare", "Scaling", "Model", "Predict", "Data", "Train"):
        app.go(title)
    with app.behind("Method and stop rule"):
        app.click("Pin this run on Compare")
    app.click("Remove houses.csv")
    app.sees("m = 47")


def leave(app):
    app.context.close()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it relies on glibc's allocator")
@pytest.mark.parametrize("let_go", [remove_the_file, leave])
def test_an_uploads_memory_comes_back(browser, let_go, tmp_path):
    command = sys.executable, "-m", "linreg_lab", "--server.disconnectedSessionTTL=1"
    no_spare_blocks = {"MALLOC_MMAP_THRESHOLD_": "1000000"}  # so that only live objects count
    with driver.serve(*command, env=os.environ | no_spare_blocks) as server:
        memory = psutil.Process(server.process.pid).memory_info
        app = driver.Visit(browser, server.url)
        app.upload(text(HEADER, *LINES * 100), name="small.csv")
        app.sees("m = 2,400")
        app.go("Data")  # which loads further libraries
        app.go("Train")
        before, large = memory().rss, text(HEADER, *LINES * 100_000)
        (path := tmp_path / "houses.csv").write_text(large, "utf-8")
        app.upload(path)
        app.sees("m = 2,400,000")
        address = download(app, "Report").url
        assert memory().rss > before + len(large)
        let_go(app)
        for _ in range(90):
            if (kept := memory().rss - before) < len(large) / 2:
                break
            time.sleep(1)
        app.context.close()
        assert kept < len(large) / 2
        expect(browser.new_context().request.get(address)).not_to_be_ok()


@pytest.mark.parametrize(
    "command", [["linreg_lab"], ["streamlit", "run", "streamlit_app.py"]], ids=lambda c: c[0]
)
def test_a_page_from_another_site_is_refused_with_no_outside_request(visit, command):
    with socket.create_server(("127.0.0.1", 0)) as proxy:  # any request would end here
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        env |= {"http_proxy": address, "https_proxy": address}
        with driver.serve(sys.executable, "-m", *command, env=env) as server:
            stream = f"ws://127.0.0.1:{server.port}/_stcore/stream"
            with (
                socket.create_connection(("127.0.0.1", server.port)) as direct,
                pytest.raises(InvalidStatus, match="403"),
            ):
                connect(stream, sock=direct, origin="http://another-site.example", open_timeout=60)
        assert select.select([proxy], [], [], 0)[0] == []


def test_a_change_in_streamlits_internals_costs_only_memory(visit, tmp_path):
    code = "from linreg_lab.ui import host; host._context = object"
    code += "; from streamlit.web import cli; cli.main()"
    with (
        (tmp_path / "log").open("w") as log,
        driver.serve(sys.executable, "-c", code, "run", "streamlit_app.py", stderr=log) as server,
    ):
        app = visit(on=server)
        app.upload(text(HEADER, *LINES))
        app.sees("m = 24")
    assert "workaround for Streamlit no longer works" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("command", "accepts"),
    [
        (["linreg_lab"], False),
        (["streamlit", "run", "streamlit_app.py"], False),
        (
            ["linreg_lab", "--server.allowedHosts=other.test", "--server.allowedHosts=127.0.0.1"],
            True,
        ),
    ],
)
def test_another_name_for_this_machine_is_refused_unless_it_is_allowed(command, accepts):
    with (
        driver.serve(sys.executable, "-m", *command) as server,
        socket.create_connection(("127.0.0.1", server.port)) as direct,
        nullcontext() if accepts else pytest.raises(InvalidStatus, match="403"),
    ):
        name = f"other.test:{server.port}"
        with connect(f"ws://{name}/_stcore/stream", sock=direct, origin=f"http://{name}") as link:
            assert link.response.status_code == 101


@pytest.mark.parametrize("command", [["linreg_lab"], ["streamlit", "run", "streamlit_app.py"]])
def test_a_page_under_another_name_says_which_setting_allows_it(command):
    def page(name):
        direct = http.client.HTTPConnection("127.0.0.1", server.port)
        direct.request("GET", "/compare", headers={"Host": name, "Accept": "text/html"})
        with closing(direct), direct.getresponse() as answer:
            return answer.status, answer.read().decode()

    with driver.serve(sys.executable, "-m", *command) as server:
        status, said = page("other.test:80")
        assert status == 403
        assert "STREAMLIT_SERVER_ALLOWED_HOSTS=other.test<" in said
        assert "<b>" not in page("<b>")[1]
    env = {**os.environ, "STREAMLIT_SERVER_ALLOWED_HOSTS": "other.test"}
    with driver.serve(sys.executable, "-m", *command, env=env) as server:
        assert page("other.test")[0] == 200


def test_remove_takes_only_that_visitors_downloads(visit):
    apps = visit(), visit()
    for app in apps:
        app.upload(text(HEADER, *LINES))
        app.sees("m = 24")
    mine, theirs = (download(app, "J history").url for app in apps)
    apps[0].page.get_by_role("button", name="Remove houses.csv").click()
    apps[0].sees("m = 47")
    statuses = [apps[1].context.request.get(address).status for address in (theirs, mine)]
    assert statuses == [200, 404]

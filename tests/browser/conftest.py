import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("browser tests need Chromium on PATH, or its path in CHROMIUM")
    with driver.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as errors, driver.serve(stderr=errors) as started:
        yield started
    assert "Warning" not in log.read_text()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def visit(browser, server):
    """Open a page. Every visit must end with no traceback, script error or outside request."""
    visits = []

    def open_page(path="", on=server, **context):
        visits.append((driver.Visit(browser, f"{on.url}/{path}", **context), on))
        return visits[-1][0]

    yield open_page
    for each, host in visits:
        tracebacks = each.page.get_by_test_id("stException").all_inner_texts()
        outside = [url for url in each.requests if not url.startswith((host.url, "blob:", "data:"))]
        each.context.close()
        assert tracebacks == []
        assert each.errors == []
        assert outside == []

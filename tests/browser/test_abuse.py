"""What users will do. Each gets a right result or a clear message, with the settings intact."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.test_train import number
from tests.files import FORMS
from tests.tables import BASE, HEADER, LINES, ROWS, lstsq, text

BAD_FILES = {
    b"": "The file is empty",
    b"\x89PNG\r\n\x1a\n" + bytes(range(256)): "a picture",
    "size,price\n10,100\n": "only one usable row",
    "price\n10\n20\n": "only one column",
    "size,price\nNA,NA\n?,?\n": "has no numbers",
    "size,price\n1e300,1\n3e300,2\n2e300,7\n": "too large to square",
    "size,price\n1e-300,1\n3e-300,2\n2e-300,7\n": "too little to square",
    text(*[",".join(["1"] * 6000)] * 3): "more than 5,000 columns",
}


def test_bad_files_leave_the_previous_data_and_settings(visit):
    app = visit("?alpha=0.07&scaling=mean")
    app.upload(BASE)
    app.sees("base.csv · m = 24")
    for content, cause in BAD_FILES.items():
        app.upload(content)
        app.sees(cause)
        app.sees("base.csv · m = 24")
        expect(app.field("Learning rate α")).to_have_value("0.07")
    assert number(app.row("θ₁")[3]) == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3])[1])


def test_a_file_with_an_empty_price_can_be_loaded_to_pick_another_target(visit):
    app = visit()
    app.upload("size,price,rent\n10,,5\n20,,9\n35,,20\n")
    app.click("Load it anyway")
    with app.behind("Choose target and features"):
        app.choose("Target, y", "rent")
    app.sees("rent = ")


def test_swapping_files_in_mid_play(visit):
    app = visit()
    for name in ("base.csv", "gbk.csv", "cp1252.csv"):
        app.playing()
        app.upload(FORMS / name)
    expect(app.player).to_contain_text("Fläche")
    app.playing(False)
    assert number(app.row("Fläche")[3]) == pytest.approx(lstsq(ROWS[:, :3], ROWS[:, 3])[1])


def test_removing_every_feature_and_making_a_feature_the_target(visit):
    app = visit("?alpha=0.07")
    with app.behind("Choose target and features"):
        app.page.get_by_label("Clear all").click()
    app.sees("Choose at least one feature.")
    for title in ("Compare", "Scaling", "Model", "Predict", "Data", "Train"):
        app.go(title)
        app.sees("Choose at least one feature.")
    app.click("Choose target and features")
    app.choose("Features, x", "size")
    app.sees("The fitted line")
    app.page.get_by_text("Target, y").click()
    app.choose("Target, y", "size")
    app.sees("size = ")
    expect(app.field("Learning rate α")).to_have_value("0.07")
    visit("?target=price&feature=price&feature=age").sees("n = 1 feature")


def test_odd_rates(visit):
    app = visit("?alpha=0.07")
    for typed in ("0", "−1", "abc"):
        app.type("Learning rate α", typed)
        app.sees(f"not “{typed}”")
        expect(app.field("Learning rate α")).to_have_value("0.07")
    app.type("Learning rate α", "0,01")
    app.sees("Forecast for α = 0.01:")
    app.type("Learning rate α", "1e308")
    expect(app.verdict).to_contain_text("too large to draw")
    assert not re.search(r"\b(NaN|nan|inf|Infinity)\b|∞", app.settle().main.inner_text())


def test_a_mangled_link_keeps_its_good_parts(visit):
    app = visit(
        "?alpha=%00%ff&scaling=mean&degree=1e9&target=%3Cb%3E&type=x&header=7777&lang=xx&rates=,,a&start=1"
    )
    app.sees("Part of the link was ignored")
    expect(app.verdict).to_contain_text("Converged")
    expect(app.page).to_have_url(re.compile(r"\?scaling=mean$"))
    app = visit("?start=1,2&alpha=0.1")
    app.sees("The starting θ has 2 numbers")
    expect(app.verdict).to_contain_text("Converged")


def test_rapid_changes_end_on_the_last(visit):
    app = visit().settle()
    for rung in ["0.003", "0.01", "3", "1", "0.03"] * 4 + ["0.1"]:
        app.field("Learning rate α").fill(rung)
        app.field("Learning rate α").press("Enter")
    app.settle().sees("Forecast for α = 0.1:")
    expect(app.field("Learning rate α")).to_have_value("0.1")


def test_a_dropped_connection_keeps_the_upload(visit):
    app = visit()
    app.page.add_init_script(
        """window.WebSocket = class extends WebSocket {
             constructor(...a) { super(...a); window.socket = this } }"""
    )
    app.page.reload()
    app.upload(BASE)
    app.type("Learning rate α", "0.07")
    app.sees("Forecast for α = 0.07")
    app.page.evaluate("window.dropped = window.socket; window.socket.close()")
    app.page.wait_for_function("window.socket !== window.dropped && window.socket.readyState === 1")
    app.choose("Feature scaling", "Min–max")
    expect(app.page).to_have_url(re.compile("scaling=minmax&alpha=0.07"))
    app.sees("base.csv · m = 24")


def test_a_restarted_server_asks_for_the_file_unprompted_and_keeps_the_settings(visit):
    with driver.serve() as first:
        app = visit(on=first)
        app.upload(BASE)
        app.sees("m = 24")
        app.type("Learning rate α", "0.07")
        app.sees("Forecast for α = 0.07")
        app.settle()  # Streamlit itself would repeat a run that was cut off
    with driver.serve(port=first.port):
        expect(app.main).to_contain_text("Upload it again", timeout=90_000)
        app.upload(BASE)
        app.sees("m = 24")
        app.choose("Feature scaling", "Min–max")
        expect(app.page).to_have_url(re.compile("scaling=minmax&alpha=0.07"))


SLOW_READER = """
import sys, time
from linreg_lab import command
from linreg_lab.reading import reader

def slowly(text, layout, progress, read=reader.read_body):
    if len(text) > 5000:
        print("reading", file=sys.stderr, flush=True)
        for tenth in range(40):
            progress(tenth / 40)
            time.sleep(0.1)
    return read(text, layout, progress)

reader.read_body = slowly
command.main()
"""


def test_changing_page_during_a_read_does_not_restart_it(visit, tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        driver.serve(sys.executable, "-c", SLOW_READER, stderr=log) as server,
    ):
        app = visit(on=server)
        app.upload(text(HEADER, *LINES * 100))
        app.sees("Reading the file")
        app.page.get_by_role("link", name="Compare").click()
        app.sees("m = 2,400")
        app.sees("How each run did")
    assert (tmp_path / "log").read_text().count("reading") == 1

"""Methods, lessons and hidden answers."""

import pytest

from linreg_lab.lessons.views import LESSONS


@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
def test_every_lesson_opens_on_its_own_page_with_a_picture(app, number):
    visit = app(f"?lesson={number}")
    assert (visit.workspace.page, bool(visit.scenes)) == (LESSONS[number - 1].page, True)


def test_momentum_wins_the_long_valley(app):
    plain, momentum, _adam = (int(row[2].replace(",", "")) for row in app("?lesson=8").rows())
    assert 3 * momentum < plain


def test_a_crawl_is_offered_momentum_with_its_true_count(app):
    visit = app("?feature=size&degree=4")
    offer = next(b.label for b in visit.test.button if b.label.startswith("Use momentum: "))
    assert f"Converged in {offer.partition(': ')[2]}" in visit.click(offer).text


@pytest.mark.parametrize("method", ["momentum", "adam"])
def test_each_page_works_with_each_method(app, method):
    visit = app(f"?method={method}")
    assert "has reached" in visit.text
    for page in ("compare", "scaling", "model", "data"):
        assert visit.go(page).scenes
    assert "90% range" in visit.go("predict").text


def test_a_hidden_answer_is_shown_for_one_run_only(app):
    visit = app("?hide=1&alpha=3")
    assert not any(word in visit.text for word in ("Diverged", "Forecast"))
    assert "Diverged" in visit.click("Show the answer").text
    assert "Guess" in visit.set("text_input", "Learning rate α", "0.1").text
    assert "hide=1" in visit.link

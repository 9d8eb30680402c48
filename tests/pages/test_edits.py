"""The law that only the data and the settings decide: the order of clicks does not."""

import random

import pytest

from tests.towns import saved, town

TABLE = town(150)
COLUMNS = [name for name in TABLE if name != "price"]
EDITS = [
    lambda visit, rng: visit.set("multiselect", "Features, x", rng.sample(COLUMNS, 3)),
    lambda visit, rng: visit.set("selectbox", "Feature scaling", rng.choice(["none", "minmax"])),
    lambda visit, rng: visit.set("radio", "Model", rng.choice(["plain", "automatic", "improved"])),
    lambda visit, rng: visit.go("train").send(alpha=rng.choice([0.003, 0.1, None])),
    lambda visit, rng: visit.go("model").set("checkbox", "Fit logarithms", rng.random() < 0.5),
    lambda visit, rng: visit.set("selectbox", "Target, y", rng.choice(["price", "lot"])),
]


def page_of(visit, page):
    """The text of a page, after a change of nothing has cleared the last action's messages."""
    visit.session.actions.messages.clear()
    return visit.close_popovers().go(page).text


@pytest.mark.parametrize("seed", range(5))
def test_any_edits_give_the_pages_of_their_link_opened_afresh(app, seed):
    rng, visit = random.Random(seed), app().upload(saved(TABLE))
    for edit in rng.choices(EDITS[:-1], k=5) + rng.sample(EDITS, 1):
        edit(visit, rng)
    afresh = app(f"?{visit.link}").upload(saved(TABLE))
    assert afresh.session.settings == visit.session.settings
    for page in ("train", "model", "predict"):
        assert page_of(afresh, page) == page_of(visit, page)

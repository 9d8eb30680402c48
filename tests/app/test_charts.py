import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from linreg_app.charts import comparing, pins, quality, scaling
from linreg_app.charts.training import Ghost, training_scene
from linreg_app.fitting.design import Design
from linreg_app.fitting.experiment import Experiment
from linreg_app.fitting.held_out import assess
from linreg_app.fitting.modes import Mode
from linreg_app.wording import ranges
from linreg_core import MODES, forecast
from tests.app.tables import HEADER, LINES, ROWS, experiment, text
from tests.files import reference

LADDER = dict(zip((0.01, 0.03, 0.1, 0.3, 1, 3, 10), range(7), strict=True))


def every_scene(run):
    modes = [Mode.of(run, name) for name in MODES]
    yield training_scene(run, Ghost.of(run), show_held_out=True)
    yield comparing.race_scene(run, {**LADDER, 1e308: 7, 1e-300: 8}, [pins.Pin.of(run)], True)
    yield comparing.valley_scene(run, LADDER)
    yield comparing.search_scene(run, forecast.search(run.problem))
    yield scaling.contour_scene(run, modes[::4], (0, 1))
    yield scaling.modes_scene(run, modes)
    if assessment := assess(run):
        yield quality.quality_scene(run, assessment)
        yield quality.contributions_scene(run, [1.0] * len(run.design.features))


def uncoloured(value):
    if isinstance(value, dict):
        return {key: uncoloured(item) for key, item in value.items() if not key.endswith("color")}
    return [uncoloured(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (None, {}),
        (None, {"alpha": 1e308}),
        (None, {"iterations": 0}),
        (None, {"features": ("size_sqft",), "degree": 10, "scaling": "none", "log_target": True}),
        (None, {"batch_size": 3, "alpha": 5}),
        (text(HEADER, *LINES[:2]), {"features": ("size_sqft", "bedrooms", "age_years")}),
        (text("x,y", *(f"{i % 7},{2 * (i % 7)}" for i in range(30))), {}),
        (text("x,y", *(f"5,{i * i}" for i in range(30))), {}),
        (text("x,y", *(f"{r[0]}e90,{r[3]}e-95" for r in ROWS)), {"scaling": "none"}),
        (text("x,y", *(f"{r[0]}e-95,{r[3]}e90" for r in ROWS)), {"alpha": 1e20}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_every_scene_is_valid_plotly_finite_and_described(content, settings):
    for scene in filter(None, every_scene(experiment(content, **settings))):
        assert json.loads(scene.to_json())["charts"]
        for chart in scene.charts:
            go.Figure(uncoloured(chart.data), uncoloured(chart.layout))
            assert chart.alt
            assert all(np.isfinite(curve.costs).all() for curve in chart.curves)


def test_diverging_runs_do_not_squash_the_others():
    (chart,) = comparing.race_scene(experiment(), LADDER, [], False).charts
    start = (ROWS[:, 3] ** 2).mean() / 2
    assert chart.cost["ranges"]["linear"][1] < 1.5 * start
    assert [bool(curve.exit_label) for curve in chart.curves] == [False] * 5 + [True] * 2


def test_a_rate_keeps_its_colour_as_others_come_and_go():
    series = comparing.keep_colours((0.01, 0.1, 1), {})
    series = comparing.keep_colours((0.1, 1), series)
    series = comparing.keep_colours((0.005, 0.01, 0.1, 1), series)
    assert series == {0.01: 0, 0.1: 1, 1: 2, 0.005: 3}


def test_a_ghost_follows_the_targets_scale_but_not_another_file():
    before = experiment()
    scaled = Experiment.prepare(before.design.table, replace(before.settings, scale_target=True))
    (curve,) = Ghost.of(before).beside(scaled)
    assert curve.costs[-1] == pytest.approx(scaled.run.cost)
    assert Ghost.of(before).beside(experiment()) == []


def test_a_pins_label_names_what_differs():
    base = experiment()
    other = replace(base.settings, scaling="minmax", features=("size_sqft", "bedrooms"), seed=2)
    pin = pins.Pin.of(Experiment.prepare(base.design.table, other))
    assert (
        pins.label(pin, [base.settings, other])
        == "α = 0.3 · Min–max · without age_years · random start 2"
    )
    assert pins.label(pin, [other]) == "α = 0.3"


def test_more_rows_or_iterations_send_no_more_to_the_browser():
    def size(copies, iterations):
        run = experiment(text(HEADER, *LINES * copies), alpha=1e-5, iterations=iterations)
        return len(training_scene(run).to_json())

    assert max(size(1000, 10**5), size(100, 10**6)) <= 1.001 * size(100, 10**5)


@pytest.mark.parametrize("change", [{"alpha": 0.05}, {"scaling": "minmax"}, {"scale_target": True}])
def test_changing_alpha_or_scaling_makes_no_pass_over_the_rows(change, monkeypatch):
    before = experiment()
    training_scene(before, show_held_out=True)
    monkeypatch.setattr(Design, "blocks", lambda *_: pytest.fail("the rows were read again"))
    after = Experiment.prepare(before.design.table, replace(before.settings, **change), before)
    assert len(training_scene(after, show_held_out=True).charts[0].curves) == 2


def test_a_click_on_the_contours_starts_every_mode_from_the_same_line():
    base = experiment(features=("size_sqft",))
    start = Mode.of(base, "zscore").start_at((0, 1), (1e5, 2e4))
    moved = Experiment.prepare(base.design.table, replace(base.settings, start=start))
    assert moved.start == pytest.approx([1e5, 2e4])
    assert Mode.of(moved, "none").run.costs[0] == pytest.approx(moved.run.costs[0])


def test_z_scored_real_data_is_fine_and_its_outliers_are_mentioned_apart():
    run = experiment(
        reference("houses/king_county.csv").read_bytes(), features=("sqft_lot", "bedrooms")
    )
    for _name, _before, unscaled, _after, scaled, outliers in ranges.before_and_after(
        run, "zscore"
    ).rows:
        assert (unscaled, scaled) == ("needs scaling: too large", "fine")
        assert outliers.startswith("outliers reach")

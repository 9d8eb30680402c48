import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from linreg_lab.comparing import grid, race
from linreg_lab.comparing.grid import under_scaling
from linreg_lab.comparing.views import scenes
from linreg_lab.comparing.views.grid import grid_scene, why_it_wins
from linreg_lab.comparing.views.valley import valley_scene
from linreg_lab.explaining import overfitting
from linreg_lab.explaining.views import effects as explaining_effects
from linreg_lab.explaining.views import errors
from linreg_lab.explaining.views.effect_table import effect_table
from linreg_lab.model.design import Design
from linreg_lab.player.scene import Scene, to_json
from linreg_lab.scaling import trials as scaling_trials
from linreg_lab.scaling.views import ranges
from linreg_lab.scaling.views import scenes as scaling_scenes
from linreg_lab.training import plane
from linreg_lab.training.held_out import held_out_costs
from linreg_lab.training.views.scenes import training_runs, training_scene
from tests.files import reference
from tests.tables import HEADER, LINES, ROWS, effects_of, text, trial

LADDER = dict(zip((0.01, 0.03, 0.1, 0.3, 1, 3, 10), range(7), strict=True))


def every_scene(run):
    whole, series = race.on_all_rows(run), {**LADDER, 1e308: 7, 1e-300: 8}
    raced = race.of_rates(run, series, [replace(race.Entry.of(run), number=1)])[0]
    for runs in (training_runs(run, True), scenes.race_runs(raced, series, True)):
        assert json.loads(to_json(runs))["rates"] or runs.curves
    yield training_scene(run)
    yield scenes.race_scene(raced, whole)
    yield valley_scene(whole, LADDER)
    yield scenes.search_scene(race.search(run))
    yield scaling_scenes.contour_scene(scaling_trials.unscaled_and_scaled(run), (0, 1))
    yield grid_scene(grid.of_scalings(run), list(series))
    assert why_it_wins(grid.of_scalings(run))
    if validation := run.fit.validation:
        yield Scene([errors.estimates_chart(run.fit, validation)])
        yield errors.residuals_scene(run, validation)
        yield errors.error_scene(overfitting.against_ridge(run.basis, "zscore"), "errors", "λ", 0)
    effects = effects_of(run.fit)
    yield Scene([explaining_effects.importance_chart(effects, False)])
    yield Scene([explaining_effects.effect_chart(effects[0], run.design.spec.log_target)])
    assert effect_table(run.fit).rows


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
    for scene in filter(None, every_scene(trial(content, **settings))):
        assert json.loads(scene.to_json())["charts"]
        for chart in scene.charts:
            go.Figure(uncoloured(chart.data), uncoloured(chart.layout))
            assert chart.alt
            assert all(np.isfinite(curve.costs).all() for curve in chart.curves)


def test_a_rate_keeps_its_colour_as_others_come_and_go():
    series = scenes.keep_colours((0.01, 0.1, 1), {})
    series = scenes.keep_colours((0.1, 1), series)
    series = scenes.keep_colours((0.005, 0.01, 0.1, 1), series)
    assert series == {0.005: 0, 0.1: 1, 1: 2, 0.01: 3}


def test_a_pins_label_names_what_differs():
    base = trial()
    pin = race.Entry.of(base.varied(scaling="minmax", features=("size_sqft", "bedrooms"), seed=2))
    raced, _apart = race.of_rates(base, [], [pin])
    assert scenes.label(raced, pin) == "α = 0.3 · without “age_years” · Min–max · random start 2"


def test_more_rows_or_iterations_send_no_more_to_the_browser():
    def size(copies, iterations):
        run = trial(text(HEADER, *LINES * copies), alpha=1e-5, iterations=iterations)
        return len(training_scene(run).to_json())

    assert max(size(1000, 10**5), size(100, 10**6)) <= 1.01 * size(100, 10**5)


@pytest.mark.parametrize(
    "change", [{"alpha": 0.05}, {"scaling": "minmax"}, {"scale_target": True}, {"iterations": 3}]
)
def test_changing_alpha_or_scaling_makes_no_pass_over_the_rows(change, monkeypatch):
    before = trial()
    training_scene(before)
    training_runs(before, True)
    assert before.predictor.range
    monkeypatch.setattr(Design, "matrix", lambda *_: pytest.fail("the rows were read again"))
    after = before.varied(**change)
    assert held_out_costs(after, tuple(after.run.steps))[0] > 0
    assert (after.predictor.minimum or after.predictor).range


def test_held_out_j_in_batches_is_computed_once(monkeypatch):
    run = trial(batch_size=1, iterations=50)
    first = held_out_costs(run, tuple(run.run.steps))
    monkeypatch.setattr(Design, "matrix", lambda *_: pytest.fail("the rows were read again"))
    assert (held_out_costs(run, tuple(run.run.steps)) == first).all()


def test_a_click_on_the_contours_starts_every_mode_from_the_same_line():
    base = trial(features=("size_sqft",))
    moved = base.varied(start=plane.start_at(base, (0, 1), (1e5, 2e4)))
    assert moved.start == pytest.approx([1e5, 2e4])
    assert under_scaling(moved, "none").run.costs[0] == pytest.approx(moved.run.costs[0])


def test_z_scored_real_data_is_fine_and_its_outliers_are_mentioned_apart():
    run = trial(reference("houses/king_county.csv").read_bytes(), features=("sqft_lot", "bedrooms"))
    for _name, _before, unscaled, _after, scaled, outliers in ranges.before_and_after(
        run, "zscore"
    ).rows:
        assert (unscaled, scaled) == ("needs scaling: too large", "fine")
        assert outliers.startswith("outliers reach")

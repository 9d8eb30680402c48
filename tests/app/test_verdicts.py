"""Each way that a run can go has its sentence, and its cure cures it."""

from dataclasses import replace

import pytest

from linreg_app.fitting.dataset import Dataset
from linreg_app.fitting.experiment import Experiment
from linreg_app.wording.lessons import LESSONS
from linreg_app.wording.numbers import limit, number
from linreg_app.wording.verdict import forecast_line, verdict
from tests.app.tables import experiment
from tests.files import FORMS, reference


@pytest.mark.parametrize(
    ("settings", "sentence", "cure"),
    [
        ({"alpha": 3}, "Diverged: α = 3 is above this data's limit of 1.31.", "Use 0.3"),
        ({"alpha": 1.32, "iterations": 2}, "Unstable: α = 1.32 is above", "Use 0.3"),
        ({"alpha": 1.31}, "limit of 1.3099.", "Use 0.3"),
        ({"alpha": 2, "scaling": "mean"}, "bounces for ever", "Use 1"),
        ({"alpha": 1e308}, "too large to draw", "Use 0.3"),
        ({"alpha": 0.01}, "smaller than it need be", "Use 0.3"),
        ({"alpha": 1.3}, "zig-zags", "Use 0.3"),
        ({"alpha": 1e-20}, "even after 10¹⁵ iterations", "Use 0.3"),
        ({"scaling": "none"}, "long, thin valley", "Scale the features"),
        (
            {"alpha": 0.3, "iterations": 5},
            "Not converged after 5 iterations",
            "Run until converged",
        ),
        (
            {"alpha": 0.01, "epsilon": 0.001, "scale_target": True},
            "Stopped early: J fell by less than ε after 85 iterations",
            "Run until converged",
        ),
    ],
    ids=str,
)
def test_on_the_course_data(settings, sentence, cure):
    before = experiment(reference("course/ex1data2.txt").read_bytes(), **settings)
    said = verdict(before)
    assert sentence in said.sentence
    assert said.cure.label == cure
    after = Experiment.prepare(before.design.table, replace(before.settings, **said.cure.changes))
    assert after.run.status == ("descending" if settings.get("iterations") == 2 else "converged")


def test_a_false_plateau_is_not_converged():
    content = (FORMS / "false_plateau.csv").read_bytes()
    said = verdict(experiment(content, scaling="none", alpha=1e-7, iterations=5000))
    assert "J is still 3 times its minimum" in said.sentence
    assert said.cure.label == "Scale the features"


def test_mini_batches_are_given_no_forecast():
    assert "no forecast" in forecast_line(experiment(batch_size=4))
    assert "stable below" in forecast_line(experiment(batch_size=24))


@pytest.mark.parametrize(
    ("lesson", "sentence"),
    list(
        zip(
            LESSONS,
            [
                "Not converged",
                "has reached",
                "zig-zags",
                "Diverged",
                "has reached",
                "Not converged",
                "up and down",
            ],
            strict=True,
        )
    ),
)
def test_each_lesson_shows_what_it_says(lesson, sentence):
    sample = Dataset.sample()
    sample.chosen = lesson.settings
    assert sentence in verdict(sample.experiment()).sentence


def test_numbers():
    shown = [number(value) for value in (0, 1234567.8, -0.05317881, 9.9e-7, 1.5e20, 100.0)]
    assert shown == ["0", "1,234,568", "−0.0531788", "9.9e-7", "1.5e20", "100"]
    assert (limit(9.1641e-7), limit(1.30995, 1.31), limit(2.0, 2.0)) == ("9.16e-7", "1.3099", "2")

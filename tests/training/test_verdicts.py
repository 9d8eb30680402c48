"""Each way that a run can go has its sentence, and its cure cures it."""

from dataclasses import replace

import pytest

from linreg_core.methods import Method
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec
from linreg_lab.lessons.catalogue import LESSONS
from linreg_lab.text.formats import limit, number
from linreg_lab.training.diagnosis import diagnose
from linreg_lab.training.held_out import held_out_costs
from linreg_lab.training.views import verdicts
from linreg_lab.training.views.verdicts import cure_label, forecast_line, verdict
from tests.files import FORMS, reference
from tests.tables import BASE, trial


@pytest.mark.parametrize(
    ("settings", "sentence", "cure"),
    [
        ({"alpha": 3}, "Diverged: α = 3 is above this data's limit of 1.31.", "Use 0.3"),
        (
            {"alpha": 1.32, "iterations": 2},
            "Unstable: α = 1.32 is above",
            "Use 0.3 · Run until converged",
        ),
        ({"alpha": 1.31}, "limit of 1.3099.", "Use 0.3"),
        ({"alpha": 2, "scaling": "mean"}, "bounces for ever", "Use 1"),
        ({"alpha": 1e308}, "too large to draw", "Use 0.3"),
        ({"alpha": 0.01}, "smaller than it need be", "Use 0.3"),
        ({"alpha": 1.3}, "zig-zags", "Use 0.3"),
        ({"alpha": 1e-20}, "even after 10¹⁵ iterations", "Use 0.3"),
        ({"scaling": "none"}, "long, thin valley", "Scale the features"),
        (
            {"alpha": 0.3, "iterations": 5},
            "Not converged by iteration 5",
            "Run until converged",
        ),
        (
            {"alpha": 0.01, "epsilon": 0.001, "scale_target": True},
            "Stopped early, at iteration 85",
            "Run until converged",
        ),
        ({"scaling": "none", "alpha": 1}, "Diverged", "Scale the features"),
        ({"alpha": 0.001, "iterations": 400}, "Not converged", "Use 0.3"),
        ({"batch_size": 8}, "so it was stopped after 1,000 iterations", "Use all rows"),
        ({"batch_size": 8, "alpha": 1e-4}, "is stopped after 1,000", "Use all rows · Use 0.3"),
        ({"batch_size": 8, "alpha": 5}, "too large for these steps", "Use all rows · Use 0.3"),
    ],
    ids=str,
)
def test_on_the_course_data(settings, sentence, cure):
    before = trial(reference("course/ex1data2.txt").read_bytes(), **settings)
    changes = diagnose(before).cure
    assert sentence in verdict(before)
    assert cure_label(changes) == cure
    assert before.varied(**changes).run.status == "converged"


def test_powers_that_no_alpha_can_fit_are_lowered_until_one_does():
    before = trial(features=("size_sqft",), degree=10, scaling="none")
    changes = diagnose(before).cure
    assert "Lower the degree" in cure_label(changes)
    assert before.varied(**changes).run.status == "converged"


class HeavyBall(Method):
    name = "heavy ball"

    def step(self, alpha, gradient, memory):
        velocity = gradient + 0.8 * sum(memory)
        return alpha * velocity, (velocity,)


def test_a_new_method_is_one_class_and_is_not_judged_as_plain_descent(monkeypatch):
    plain = trial()
    monkeypatch.setattr(DescentSpec, "optimiser", HeavyBall())
    run = trial(alpha=1.3 * plain.limit)
    assert (run.run.status, diagnose(run).cure) == ("converged", None)
    held_out = [held_out_costs(each, each.run.steps)[-1] for each in (run, plain)]
    assert held_out[0] == pytest.approx(held_out[1], rel=0.05)


def test_a_false_plateau_is_not_converged():
    content = (FORMS / "false_plateau.csv").read_bytes()
    run = trial(content, scaling="none", alpha=1e-7, iterations=5000)
    assert "J is still 3 times its minimum" in verdict(run)
    assert cure_label(diagnose(run).cure) == "Scale the features"


def test_mini_batches_are_given_no_forecast():
    assert "neither the iterations nor the limit" in forecast_line(trial(batch_size=4))
    assert "stable below" in forecast_line(trial(batch_size=24))


@pytest.mark.parametrize(
    ("lesson", "sentence"),
    list(
        zip(
            (lesson for lesson in LESSONS if not lesson.by_hand),
            [
                "Not converged",
                "Converged in",
                "zig-zags",
                "Diverged",
                "Converged in",
                "Converged in",
                "Not converged",
                "up and down",
                "Converged in",
                "Converged in",
                "Not converged",
            ],
            strict=True,
        )
    ),
)
def test_each_lesson_shows_what_it_says(lesson, sentence):
    assert sentence in verdict(Experiment.sample(lesson.settings).trial())


def test_numbers():
    shown = [number(value) for value in (0, 1234567.8, -0.05317881, 9.9e-7, 1.5e20, 100.0)]
    assert shown == ["0", "1,234,568", "−0.0531788", "9.9e-7", "1.5e20", "100"]
    assert limit(9.1641e-7) == "9.16e-7"
    assert limit(1.30995, 1.31) == "1.3099"
    assert limit(2.0, 2.0) == "2"


def test_adam_is_told_where_it_arrived_and_when_its_alpha_is_too_small():
    count = trial(method="adam").run.iterations
    assert f"at iteration {count} of 500" in verdict(trial(method="adam", iterations=500))
    assert "smaller than it need be" in verdict(trial(method="adam", alpha=100.0))


@pytest.mark.parametrize("size", [1, 2, 4])
def test_momentum_on_small_batches_is_stable_at_its_own_alpha(size):
    assert trial(method="momentum", batch_size=size).run.status != "diverged"


def test_a_stop_by_epsilon_says_whether_j_rose(fit):
    assert "J rose" in fit(BASE, "--method=momentum", "--alpha=0.3", "--epsilon=0.001")["verdict"]
    assert "J fell" in fit(BASE, "--alpha=0.01", "--epsilon=1e8")["verdict"]


def test_a_verdict_names_the_runs_own_method():
    class Nesterov(Method):
        name = "nesterov"

        def step(self, alpha, gradient, memory):
            return alpha * gradient, ()

    plain = trial()
    other = replace(plain, run=plain.problem.descend(0.1, 5, method=Nesterov()))
    assert verdicts.forecast_line(other).startswith("With Nesterov, neither")
    assert verdicts.meanwhile(other) == "Running…"

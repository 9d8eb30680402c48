"""Check my run is sound: on generated loops and printouts, no verdict is false."""

import numpy as np
import pandas as pd
import pytest

from linreg_core import DataError
from linreg_lab.checking import pasted, views
from linreg_lab.checking.check import check
from tests.tables import trial

BUGS = [
    "never updates", "whole θ", "only θ₀ moves", "θ₀ stays", "sum", "no half", "sign only",
    "turns nan", "stalls", "shrinking α", "one by one",
]  # fmt: skip


@np.errstate(all="ignore")
def descend(X, y, steps, bug=None):
    """J and θ before each step, and after the last."""
    m, theta, costs, thetas = len(y), np.zeros(X.shape[1]), [], []
    for k in range(steps + 1):
        theta = theta * np.nan if bug == "turns nan" and k == 5 else theta
        errors = X @ theta - y
        costs.append(errors @ errors / (m if bug == "no half" else 2 * m))
        thetas.append(theta)
        move = 0.01 * X.T @ (np.sign(errors) if bug == "sign only" else errors) / m
        if bug == "one by one":
            move[1:] = 0.01 * X[:, 1:].T @ (errors - move[0]) / m
        factors = {
            "never updates": 0,
            "only θ₀ moves": np.arange(len(theta)) == 0,
            "θ₀ stays": np.arange(len(theta)) > 0,
            "sum": m,
            "stalls": k < 7,
            "shrinking α": 1 / (1 + k / 50),
        }
        theta = theta - move * factors.get(bug, 1)
        theta = np.trunc(theta) if bug == "whole θ" else theta
    return np.array(costs), np.array(thetas)


def every(n, line):
    return "\n".join(line(k) for k in range(0, n, n // 10))


# Each takes J, θ and the number of steps.
STYLES = [
    lambda J, t, n: every(n, lambda k: f"Iteration {k:4}: Cost {J[k + 1]:.4f}"),
    lambda J, t, n: every(n, lambda k: f"epoch={k} loss={J[k]:.6e} w={t[k, 1:]} b={t[k, 0]}"),
    lambda J, t, n: every(n, lambda k: f"{k} {J[k]} {t[k]}"),
    lambda J, t, n: every(n, lambda k: f"step {k}\ncost: {J[k]:.5f}\ntheta: {t[k]}"),
    lambda J, t, n: every(n, lambda k: f"{J[k]:.5f}"),
    lambda J, t, n: every(n, lambda k: f"Cost after iteration {k}: {J[k]:f}"),
    lambda J, t, n: every(n, lambda k: f"[{k + 1}/{n}] J = {J[k + 1]:.7g} (12 ms)"),
    lambda J, t, n: np.array2string(J[1:], threshold=100),
    lambda J, t, n: f"J_history = {J[:12].tolist()}",
    lambda J, t, n: f"Last 5 costs: {J[-5:]}",
    lambda J, t, n: str(pd.Series(J[1:], name="cost")),
    lambda J, t, n: str(pd.DataFrame({"J": J, "theta0": t[:, 0], "theta1": t[:, 1]}).head(9)),
    lambda J, t, n: f"theta = {t[n]}",
    lambda J, t, n: f"{t[n].reshape(-1, 1)}\nFinal cost: {J[n]}",
    lambda J, t, n: f"theta, J: {t[n]} {J[n]}",
    lambda J, t, n: f"Final w: {t[n, 1:]}, final b: {t[n, 0]:.5f}",
    lambda J, t, n: ", ".join(f"θ{'₀₁₂'[j]} = {v:.6f}" for j, v in enumerate(t[n])),
    lambda J, t, n: "\n".join(f"theta({j + 1}) = {v:.6f}" for j, v in enumerate(t[n])),
    lambda J, t, n: "Theta found by gradient descent:\n" + "\n".join(f" {v:f}" for v in t[n]),
    lambda J, t, n: f"After {n} iterations: J = {J[n]}",
    lambda J, t, n: f"J = {J[n // 2]} after {n // 2} iterations",
    lambda J, t, n: f"Initial cost: {J[0]:.6f}\nFinal cost: {J[n]:.6f}",
    lambda J, t, n: f"cost: {J[0]:.6f}\ntheta: {t[n]}\ncost: {J[n]:.6f}",
    lambda J, t, n: f"theta before: {t[0]}\ntheta after: {t[n]}",
]  # fmt: skip
STRAYS = [
    "R2 = {:.4f}", "R^2 score: {}", "time: {:.7f} s", "Took {:.3f} seconds", "Güte: {:.5f}",
    "Predicted price of a 1650 sq-ft, 3 br house:\n ${:f}", "alpha = 0.01, accuracy = {:.2%}",
]  # fmt: skip


def homework(seed, **settings):
    """Unscaled with one feature, or z-scored with two, as the course's are."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        x = scaled = (5 + rng.gamma(1.2, 2.4, (60, 1))).round(4)
        y, how = 1.2 * x[:, 0] - 4 + rng.normal(0, 3, 60), {"scaling": "none"}
    else:
        x = (rng.normal(size=(40, 2)) @ [[600, 0.6], [0, 0.7]] + [2000, 3]).round(1)
        scaled, how = (x - x.mean(0)) / x.std(0, ddof=1), {}
        y = 90_000 + 140 * x[:, 0] + rng.normal(0, 60_000, 40)
    table = pd.DataFrame(x).add_prefix("x").assign(y=(y := y.round(4)))
    named = {"target": "y", "features": tuple(table.columns[:-1])}
    run = trial(table.to_csv(index=False), alpha=0.01, iterations=400, **named, **how, **settings)
    return np.column_stack([np.ones(len(y)), scaled]), y, run


def outcome(run, text):
    try:
        found = check(run, pasted.read(text))
    except DataError:
        return "refused"
    assert views.sentence(found, run)
    return found.outcome


def amid_strays(rng, text):
    before, after = (rng.choice(["", *STRAYS]).format(rng.uniform(0, 1)) for _ in range(2))
    return f"{before}\n{text}\n{after}"


@pytest.mark.parametrize("style", range(len(STYLES)))
def test_a_right_loop_matches_and_a_wrong_one_never_does(style):
    rng, show = np.random.default_rng(style), STYLES[style]
    for seed in (2 * style, 2 * style + 1):
        X, y, run = homework(seed)
        right = show(*descend(X, y, 400), 400)
        for text in (right, amid_strays(rng, right), amid_strays(rng, right)):
            assert outcome(run, text) == "match", text
        for bug in rng.choice(BUGS, 3, replace=False):
            is_harmless = bug == "one by one" and seed % 2 == 0  # as the features are centred
            if (wrong := show(*descend(X, y, 400, bug), 400)) != right and not is_harmless:
                assert outcome(run, amid_strays(rng, wrong)) != "match", (bug, wrong)


@pytest.mark.parametrize("seed", range(6))
def test_one_wrong_or_misplaced_value_spoils_a_match(seed):
    rng, (X, y, run) = np.random.default_rng(seed), homework(seed)
    costs = descend(X, y, 400)[0][:30].tolist()
    j = int(rng.integers(1, 29))
    changed = [*costs[:j], costs[j] * 1.0001, *costs[j + 1 :]]
    swapped = [*costs[:j], costs[j + 1], costs[j], *costs[j + 2 :]]
    repeated = [*costs[:j], costs[j - 1], *costs[j:]]
    for values in (changed, swapped, repeated, [*costs, float("nan")]):
        assert outcome(run, str(values)) != "match"


@pytest.mark.parametrize("seed", [1, 3])
def test_labels_are_respected(seed):
    X, y, run = homework(seed)
    costs, thetas = descend(X, y, 400)
    b, w = thetas[400]
    assert outcome(run, f"w = {w}, b = {b}") == "match"
    assert outcome(run, f"w = {b}, b = {w}") != "match"
    assert outcome(run, f"w, b: {b} {w}") != "match"
    assert outcome(run, f"theta0 = {w}, theta1 = {b}") != "match"
    assert outcome(run, f"After 100 iterations: J = {costs[100]}") == "match"
    assert outcome(run, f"After 400 iterations: J = {costs[100]}") != "match"
    assert outcome(run, f"After 100 iterations: theta = {thetas[400]}") != "match"


@pytest.mark.parametrize("text", ["theta = [0. 0.]", "{J}\n{J}\n{J}", "Final cost: {J}"])
def test_a_theta_that_never_changes_is_named(text):
    X, y, run = homework(1)
    found = check(run, pasted.read(text.format(J=descend(X, y, 0)[0][0])))
    assert found.causes == ["never-updates"]
    assert "θ never changes" in views.sentence(found, run)


def test_an_intercept_of_zero_is_read():
    X, y, run = homework(0, scale_target=True)
    theta = descend(X, (y - y.mean()) / y.std(ddof=1), 400)[1][400]
    for zero in ("0", "0.0", "-0.000000", "1.3e-17"):
        assert outcome(run, f"b = {zero}, w = {theta[1:]}") == "match"
    assert outcome(run, f"b = 0.5, w = {theta[1:]}") != "match"
    X, y, run = homework(1)
    without = descend(X, y, 400, "θ₀ stays")[1][400]
    assert check(run, pasted.read(f"theta = {without}")).causes == ["no-intercept"]

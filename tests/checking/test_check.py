"""Check my run, on literal loops with literal slips."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core import DataError
from linreg_lab.checking import pasted
from linreg_lab.checking import views as checking_views
from linreg_lab.checking.check import check
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import Settings
from linreg_lab.exports import tables
from linreg_lab.text import spreadsheets

SLIPS = [
    "broadcast", "double-gradient", "first-row-lost", "no-half", "no-intercept", "scaled-target",
    "scaling", "sequential-update", "sum-not-mean", "wrong-sign", "stale-theta", "start-at-ones",
]  # fmt: skip


def houses(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(12, 40), 2)) @ [[300, 0.5], [0, 0.7]] + [1500, 3]
    return np.column_stack([x, x @ [140, -900] + rng.normal(9e4, 2e4, len(x))]).round(2)


def trial_on(data, **changes):
    text = "a,b,price\n" + "\n".join(",".join(map(str, row)) for row in data)
    chosen = Settings().changed(
        **{"target": "price", "features": ("a", "b"), "alpha": 0.01} | changes
    )
    return Experiment.open("houses.csv", text.encode(), chosen).trial()


def student(data, slips=(), iterations=30, beta=0.0):
    """J before each step and after the last, and the final θ."""
    data = data[1:] if "first-row-lost" in slips else data
    scaled = (data - data.mean(0)) / data.std(0, ddof=0 if "scaling" in slips else 1)
    X, y, m = scaled[:, :2], (scaled if "scaled-target" in slips else data)[:, 2], len(data)
    X = X if "no-intercept" in slips else np.column_stack([np.ones(m), X])
    theta, v, costs = (
        np.full(X.shape[1], 1.0 * ("start-at-ones" in slips)),
        np.zeros(X.shape[1]),
        [],
    )
    first = theta.copy()
    for k in range(iterations + 1):
        errors = X @ theta - (y[:, None] if "broadcast" in slips else y)
        costs.append(float(np.sum(errors**2) / (m if "no-half" in slips else 2 * m)))
        old = theta.copy()
        for j in range(len(theta) if k < iterations else 0):
            seen = theta if "sequential-update" in slips else old
            slope = X[:, j] @ (X @ (first if "stale-theta" in slips else seen) - y)
            slope = slope if "sum-not-mean" in slips else slope / m
            v[j] = beta * v[j] + (2 * slope if "double-gradient" in slips else slope)
            theta[j] += 0.01 * v[j] if "wrong-sign" in slips else -0.01 * v[j]
    return costs, theta


DATA = houses(0)
TRIAL = trial_on(DATA, iterations=1500)
COSTS, THETA = student(DATA, iterations=1500)
SCALED = ((DATA - DATA.mean(0)) / DATA.std(0, ddof=1))[:, :2]


def checked(text, trial=TRIAL):
    found = check(trial, pasted.read(text))
    return found, checking_views.sentence(found, trial)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sets(st.sampled_from(SLIPS), max_size=2), st.integers(0, 1))
def test_the_slips_of_a_literal_loop_are_named(seed, slips, first):
    data = houses(seed)
    if "scaled-target" in slips:
        slips -= {"no-intercept"}  # θ₀ then stays at 0 anyway
    if "stale-theta" in slips:
        slips -= {"sequential-update"}
    found, said = checked(repr(student(data, slips)[0][first:]), trial := trial_on(data))
    assert (found.causes, found.difference is None) == (sorted(slips), not slips)
    assert f"J at iterations {first}, {first + 1}," in said
    compile(checking_views.lines(found, trial), "lines", "exec")
    checking_views.check_scene(found, trial).to_json()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(2, 17), st.sampled_from([1, 10, 100]), st.integers(0, 1))
def test_a_right_loop_is_never_accused(seed, digits, stride, first):
    costs = student(data := houses(seed), iterations=400)[0][first::stride]
    assert not checked("\n".join(f"{j:.{digits}g}" for j in costs), trial_on(data))[0].difference


@pytest.mark.parametrize(
    "text",
    [
        repr(np.array(COSTS[1:])),
        str(np.array(COSTS[:-1])[:, None]),
        repr(list(np.array(COSTS[:9]))),
        "J_history =\n\n" + "\n".join(f"   {j:.4e}" for j in COSTS[1:9]),
        "J =\n\n   1.0e+10 *\n\n Columns 1 through 3:\n"
        + " ".join(f"{j / 1e10:.4f}" for j in COSTS[:3]),
        "J\r\n" + "\r\n".join(f"{j:,.2f}" for j in COSTS[:9]),
        "\n".join(f"{j:.3f}".replace(".", ",") for j in COSTS[:9]),
        "iteration,J\n" + "\n".join(f"{k},{COSTS[k]}" for k in range(0, 99, 7)),
        "\n".join(f"{k}    {COSTS[k + 1]:.6e}" for k in range(5)) + "\nName: J, dtype: float64",
        "\n".join(
            f"Iteration {k:4}: Cost {COSTS[k + 1]:.5e} dj_dw: 1.9e+02, dj_db: 3"
            for k in (0, 150, 300)
        ),
        f"Final cost: {COSTS[-1]}",
        f"In [12]: J_history[:9]\nOut[12]: {np.array(COSTS[:9])!r}",
        ">> J_history(1:5)\nans =\n" + "\n".join(f"   {j:.4e}" for j in COSTS[1:6]),
        f">>> print(w, b)\n{THETA[1:]} {THETA[0]}",
        f">>> theta[:3]\n{THETA!r}",
        f">>> {COSTS[:5]}",
        str(pd.DataFrame(COSTS[:9])),
        str(pd.Series(THETA)),
        f">>> pd.DataFrame(theta)\n{pd.DataFrame(THETA)}",
        str({"w": THETA[1:].tolist(), "b": float(THETA[0])}),
        f"slopes: {THETA[1:]} intercept: {THETA[0]}",
        f"theta2 = {THETA[2]}, theta1 = {THETA[1]}, theta0 = {THETA[0]}",
        str({f"theta_{j}": float(THETA[j]) for j in (1, 2, 0)}),
        f"w1 = {THETA[1]}, w2 = {THETA[2]}, b = {THETA[0]}",
        "\n".join(f"J[{k}] = {COSTS[k]:.2f}" for k in range(3)),
        f"Cost after 1500 iterations: {COSTS[-1]:.2f}",
        f"Iteration 400: Cost {COSTS[400]:.2f}",
        "\n".join(f"{k:.1f} {COSTS[k]:.2f}" for k in range(4)),
        spreadsheets.to_csv(tables.history(TRIAL)).decode("utf-8-sig"),
        f"Theta after 1500 iterations: {THETA}",
        "\n".join(f"theta {j}: {t:.3f}" for j, t in enumerate(THETA)),
        "\n" * 50_000 + f"initial cost{' ' * 50_000}{COSTS[0]}",
        "\n".join(f"{k} cost: {COSTS[k + 1]:.4f}" for k in (0, 40, 80)),
        repr(COSTS[395:400]),
        repr([COSTS[k] for k in (0, 1, 3, 8, 21, 55, 144)]),
        "\n".join(
            f"{k} {0.013 * k:.3f} {COSTS[k]:.6g} {COSTS[k] - COSTS[k + 1]:.5g}" for k in range(9)
        ),
        "\n".join(f"Epoch {k}/1500 - {k / 7:.2f}s - loss: {COSTS[k]:.4f}" for k in range(1, 6)),
        f"第1次迭代，代价{COSTS[1]:.1f}\n第2次迭代，代价{COSTS[2]:.1f}",
        repr(COSTS[1:200:40]),
        repr(np.float32(COSTS[:9]).tolist()),
        repr((THETA[1:], THETA[0])),
        f"w {THETA[1:]} b {THETA[0]}",
        f"theta: {THETA} alpha: 0.01\nPredicted price of a 1650 sq-ft, 3 br house: $293081",
        str(THETA),
        "Theta computed from gradient descent: \n" + "\n".join(f" {t:f} " for t in THETA),
        f"w: {THETA[1:]}, b: {THETA[0]:.2f}",
        f"b,w found by gradient descent: {THETA[0]:.2f},{THETA[1:]}",
        "\n".join(f"theta[{j}] = {t:.3f}" for j, t in enumerate(THETA)),
    ],
    ids=lambda text: text[:24],
)
def test_printed_forms_match_and_stop_matching_on_other_houses(text):
    assert checked(text)[1].startswith("Your numbers match")
    assert checked(text, trial_on(houses(1), iterations=1500))[0].outcome != "match"


def test_the_right_curve_stays_in_view_beside_one_that_blows_up():
    found = checked(repr(student(DATA, ["sum-not-mean", "wrong-sign"], 39)[0]))[0]
    (chart,) = checking_views.check_scene(found, TRIAL).charts
    assert [curve.diverges for curve in chart.curves] == [False, True]
    assert not chart.cost.follows_blow_up


def test_three_digits_that_a_buggy_loop_gives_too_are_no_match():
    for slips in ([], ["sequential-update"]):
        found, said = checked(" ".join(f"{j:.2e}" for j in student(DATA, slips, 3)[0]))
        assert found.outcome == "unclear"
        assert said.startswith("I can't tell")


def test_a_right_first_value_does_not_vouch_for_a_wrong_last_one():
    found, said = checked(f"Initial cost: {COSTS[0]}\nFinal cost: {0.9 * COSTS[-1]}")
    assert found.outcome == "unclear"
    assert "Not recognised" in said


def test_no_line_crosses_the_gap_of_a_shortened_array():
    scene = checking_views.check_scene(checked(repr(np.array(COSTS[1:])))[0], TRIAL)
    assert [each.steps.tolist() for each in scene.charts[0].curves] == [
        [1, 2, 3],
        [1498, 1499, 1500],
    ] * 2


@pytest.mark.parametrize(
    ("x", "y", "factor", "cause", "words"),
    [
        (
            (DATA[:, :2] - DATA[:, :2].mean()) / DATA[:, :2].std(),
            DATA[:, 2],
            1,
            "scaling",
            "axis=0",
        ),
        (SCALED, (DATA[:, 2] - DATA[:, 2].mean()) / DATA[:, 2].std(), 1, "scaled-target", "one σ"),
        (SCALED, DATA[:, 2], 0.37, "cost-factor", "0.37 times"),
    ],
    ids=["axis", "sigma", "factor"],
)
def test_further_slips_are_named(x, y, factor, cause, words):
    X, theta, costs = np.column_stack([np.ones(len(x)), x]), np.zeros(3), []
    for _ in range(9):
        theta = theta - 0.01 * X.T @ (X @ theta - y) / len(y)
        costs.append(factor * np.mean((X @ theta - y) ** 2) / 2)
    found, said = checked(str(np.array(costs)))
    assert found.causes == [cause]
    assert words in said
    compile(checking_views.lines(found, TRIAL), "lines", "exec")


def test_a_final_theta_is_explained_too():
    assert checked(f"theta = {student(DATA, ['no-intercept'], 1500)[1]}")[0].outcome == "unclear"
    assert checked(str(student(DATA, ["scaling"], 1500)[1]))[0].causes == ["scaling"]


def test_few_digits_name_every_cause_that_fits():
    found, said = checked(f"J = {student(DATA, ['broadcast'], 0)[0][0]:.4g}")
    assert len(found.explanations) > 1
    assert "paste more digits" in said


@pytest.mark.parametrize("text", ["1e11", "0.1 0.05"])
def test_a_digit_or_two_is_no_evidence(text):
    assert checked(text)[1].startswith("I can't tell")


def test_the_runs_own_theta_matches_after_millions_of_steps():
    long = TRIAL.varied(scaling="none", alpha=None, iterations=None)
    assert not checked(str(long.run.theta.tolist()), long)[0].difference


def test_another_alpha_or_length_is_found():
    automatic = TRIAL.varied(alpha=None, iterations=None)
    assert checked(repr(COSTS[1:5]), automatic)[0].convention(automatic) == {"alpha": 0.01}
    theta = f"theta = {student(DATA, iterations=730)[1]}"
    assert "θ at iteration 730" in checked(theta, TRIAL.varied(iterations=None))[1]
    assert checked(theta)[0].convention(TRIAL) == {"iterations": 730, "epsilon": None}


def test_what_nothing_explains_gets_its_first_difference():
    found, said = checked(repr([*COSTS[:4], 1.07 * COSTS[4]]))
    assert (found.causes, found.difference.iteration) == ([], 4)
    assert "None of the usual slips" in said


@pytest.mark.parametrize("slips", [["scaling", "scaled-target"], ["sum-not-mean"]])
def test_a_convention_can_be_adopted(slips):
    text = repr(student(DATA, slips)[0])
    assert not checked(text, TRIAL.varied(**checked(text)[0].convention(TRIAL)))[0].difference


def test_momentum_is_checked_and_adam_is_refused():
    text = repr(student(DATA, ["no-half"], beta=0.9)[0])
    assert checked(text, TRIAL.varied(method="momentum"))[0].causes == ["no-half"]
    with pytest.raises(DataError, match="Only plain descent and momentum"):
        checked(text, TRIAL.varied(method="adam"))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "0",
                    "1",
                    "9",
                    ".",
                    ",",
                    "e",
                    "-",
                    "[",
                    "*",
                    "w",
                    "b",
                    "=",
                    "J",
                    "θ",
                    "nan",
                    "...",
                    "1e308",
                    "cost",
                ],
                " ",
                "\n",
            ]
        )
    )
)
def test_any_text_gets_an_answer_or_a_message(pieces):
    try:
        found, said = checked("".join(pieces))
    except DataError as error:
        said = str(error)
    else:
        assert not (scene := checking_views.check_scene(found, TRIAL)) or scene.to_json()
    assert said.endswith((".", "?", ")"))


def test_a_right_theta_does_not_excuse_wrong_costs():
    theta = f"\ntheta: {THETA.tolist()}"
    assert (
        checked(repr([*COSTS[:3], 1.1 * COSTS[3], 1.2 * COSTS[4]]) + theta)[0].outcome == "differs"
    )
    assert checked(repr([cost**0.5 for cost in COSTS[:5]]) + theta)[0].outcome == "unclear"

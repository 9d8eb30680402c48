"""Each method in words and symbols, and their race."""

from dataclasses import dataclass, replace

from linreg_core.methods import Averaging, Method
from linreg_lab.experiment.settings import DescentSpec
from linreg_lab.experiment.trial import Trial
from linreg_lab.player.scene import Axes, Button, Press, Row, RunTable, Scene, style
from linreg_lab.text.formats import needed, shortest
from linreg_lab.text.i18n import Message, _
from linreg_lab.text.labels import SCALINGS
from linreg_lab.training.views import curves
from linreg_lab.training.views.paths import contour_chart


@dataclass(frozen=True)
class MethodText:
    name: Message
    rule: Message
    direction: str | None  # what α multiplies, unless that is the gradient
    equations: tuple[str, ...]  # LaTeX, in which GRADIENT stands for the gradient's formula


WORDINGS = {
    "plain": MethodText(
        Message("Plain descent"),
        Message("θ := θ − α × gradient"),
        None,
        (r"\theta_j := \theta_j - \alpha\,GRADIENT",),
    ),
    "momentum": MethodText(
        Message("Momentum"),
        Message("v := β × v + gradient, then θ := θ − α × v"),
        "v",
        (r"v_j := \beta v_j + GRADIENT", r"\theta_j := \theta_j - \alpha v_j"),
    ),
    "adam": MethodText(
        Message("Adam"),
        Message("d := mean gradient / √(mean squared gradient), then θ := θ − α × d"),
        "d",
        (
            r"g_j = GRADIENT",
            r"v_j := \beta v_j + (1-\beta)\,g_j",
            r"s_j := 0.999\,s_j + 0.001\,g_j^2",
            r"\theta_j := \theta_j - \alpha\,\frac{v_j/(1-\beta^k)}"
            r"{\sqrt{s_j/(1-0.999^k)}+10^{-8}}",
        ),
    ),
}


def method_name(method: Method) -> str:
    return str(WORDINGS[method.name].name) if method.name in WORDINGS else type(method).__name__


def method_label(how: DescentSpec) -> str:
    name = str(WORDINGS[how.method].name)
    return f"{name}, β = {shortest(how.beta)}" if isinstance(how.optimiser, Averaging) else name


def methods_scene(trials: list[Trial], pair: tuple[int, int], names: list[str]) -> Scene:
    """The methods zig-zag along the same lines, so each path has its own contours."""
    problem, lines, contours, rows = trials[0].problem, [], [], []
    for index, trial in enumerate(trials, 1):
        how, run = trial.settings.descent, trial.run
        name = str(WORDINGS[how.method].name)
        lines.append(curves.curve(run, label=name, **style(index)))
        contours.append(contour_chart(problem, run, pair, names, name, lines[-1].colour))
        takes = needed(run.iterations if run.status == "converged" else None)
        if run.ending == "work cap":
            takes = f"> {run.iterations:,}"
        button = Button(_("Train"), Press("method", f"{how.method} {run.alpha} {how.beta}"))
        rows.append(
            Row([method_label(how), shortest(run.alpha), takes], **style(index), buttons=[button])
        )
    cost = curves.cost_chart(
        _("Each method at its best settings"), lines, problem.best_cost, problem.tolerance
    )
    header = [_("Method"), _("Best α"), _("Iterations to converge")]
    return Scene(
        [replace(chart, height=250) for chart in (cost, *contours)],
        "banner",
        curves.frames(lines),
        Axes("excess", True),
        seconds=8,
        caption=str(SCALINGS[problem.scaling.mode]),
        table=RunTable(_("How each run did"), header, rows),
    )

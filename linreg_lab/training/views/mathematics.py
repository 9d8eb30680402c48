"""The run's equations, in LaTeX."""

from linreg_lab.experiment.trial import Trial
from linreg_lab.text.i18n import _
from linreg_lab.training.views.methods import WORDINGS

_ERROR = r"\big(h_\theta(x^{(i)})-y^{(i)}\big)"


def mathematics_of(trial: Trial) -> list[str]:
    is_tuned = bool(trial.design.tuning)
    w, W, penalty = (r"w^{(i)}", "W", r"\lambda_j") if is_tuned else ("", "", r"\lambda")
    gradient = rf"\frac{{1}}{{m}}\sum_{{i=1}}^{{m}}{w}{_ERROR}\,x_j^{{(i)}}"
    squares = rf"\sum_{{i=1}}^{{m}}{w}{_ERROR}^2"
    hypothesis = r"h_\theta(x)=\theta^{\mathsf T}x,\quad x_0=1"
    gram = rf"X^{{\mathsf T}}{W}X"
    if trial.problem.is_penalised:
        each = r"\mathrm{diag}(0,\lambda_1,\dots,\lambda_n)"
        gram += f"+{each}" if is_tuned else r"+\lambda\,\mathrm{diag}(0,1,\dots,1)"
        gradient = rf"\Big[{gradient}+\frac{{{penalty}}}{{m}}\theta_j\Big]"
        total = r"\sum_{j=1}^{n}\lambda_j" if is_tuned else r"\lambda\sum_{j=1}^{n}"
        squares = rf"\Big[{squares}+{total}\theta_j^2\Big]"
        hypothesis += r",\quad \lambda=0\text{ for }\theta_0"
    return [
        *(each.replace("GRADIENT", gradient) for each in WORDINGS[trial.run.method.name].equations),
        rf"J(\theta)=\frac{{1}}{{2m}}{squares}",
        hypothesis,
        rf"\text{{{_('normal equation:')}}}\quad\theta=({gram})^{{-1}}X^{{\mathsf T}}{W}y",
    ]

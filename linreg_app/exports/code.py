"""The run on screen as a plain numpy script, and as a `linreg-lab fit` command."""

import shlex

from linreg_app.fitting import parameters
from linreg_app.fitting.experiment import Experiment

TABLE_NAME = "prepared.csv"
SCRIPT_NAME = "gradient_descent.py"

_SHIFT_AND_SCALE = {
    "none": ("0 * data[0]", "0 * data[0] + 1"),
    "max": ("0 * data[0]", "abs(data).max(axis=0)"),
    "minmax": ("data.min(axis=0)", "np.ptp(data, axis=0)"),
    "mean": ("data.mean(axis=0)", "np.ptp(data, axis=0)"),
    "zscore": ("data.mean(axis=0)", "data.std(axis=0, ddof=1)"),
    "zscore-pop": ("data.mean(axis=0)", "data.std(axis=0)"),
}


def script(experiment: Experiment) -> str:
    """It reads the prepared table. Names enter only as string literals."""
    settings, run = experiment.settings, experiment.run
    shift, scale = _SHIFT_AND_SCALE[settings.scaling]
    scaling = [f"shift, scale = {shift}, {scale}"]
    if experiment.problem.data.constant.any():
        undivided = (
            "scale == 0" if settings.scaling in ("none", "max") else "np.ptp(data, axis=0) == 0"
        )
        scaling.append(f"scale[{undivided}] = 1  # a constant column")
    if not settings.scale_target:
        scaling.append("shift[-1], scale[-1] = 0, 1  # the target stays as it is")
    start = (
        f"np.array({experiment.start.tolist()})"
        if experiment.start.any()
        else "np.zeros(X.shape[1])"
    )

    loop = ["for k in range(iterations):", "    gradient = X.T @ (X @ theta - y) / m"]
    if experiment.in_batches:
        loop = [
            f"size, rng = {settings.batch_size}, np.random.default_rng(0)",
            "order = np.concatenate([rng.permutation(m) for _ in range(iterations * size // m + "
            "1)])",
            loop[0],
            "    rows = order[k * size : (k + 1) * size]",
            "    gradient = X[rows].T @ (X[rows] @ theta - y[rows]) / size",
        ]
    lines = [
        "import numpy as np",
        "",
        f"names = {['intercept', *experiment.design.terms]!r}",
        f'data = np.loadtxt("{TABLE_NAME}", delimiter=",", skiprows=1, encoding="utf-8-sig")',
        "m = len(data)",
        "",
        f"# Scaling: {settings.scaling}. The last column is the target.",
        *scaling,
        "scaled = (data - shift) / scale",
        "X, y = np.column_stack([np.ones(m), scaled[:, :-1]]), scaled[:, -1]",
        "",
        f"alpha, iterations = {run.alpha!r}, {run.iterations:_}",
        f"theta = {start}",
        *loop,
        "    theta = theta - alpha * gradient",
        "",
        'print("J =", np.sum((X @ theta - y) ** 2) / (2 * m))',
        'print("theta =", theta.tolist())',
        "",
        "# Back in the file's units, for use on unscaled values.",
        "slopes = theta[1:] * scale[-1] / scale[:-1]",
        "intercept = shift[-1] + theta[0] * scale[-1] - slopes @ shift[:-1]",
        "for name, value in zip(names, [intercept, *slopes]):",
        "    print(name, value)",
    ]
    return "\n".join(lines) + "\n"


def command(experiment: Experiment) -> str:
    """Quoted for a POSIX shell."""
    name = experiment.design.table.name
    words = ["linreg-lab", "fit", f"./{name}" if name.startswith("-") else name]
    texts = parameters.to_texts(experiment.settings)
    for parameter in (*parameters.READING, *parameters.FITTING):
        for text in texts.get(parameter.name, []):
            flag = f"--{parameter.name}"
            if parameter.placeholder is None:
                words.append(flag)
            else:
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)

"""The run on screen as a plain numpy script, and as a `linreg-lab fit` command."""

import shlex

from linreg_lab.experiment import parameters
from linreg_lab.experiment.trial import Trial
from linreg_lab.training.views.numpy_lines import shift_and_scale

TABLE_NAME = "prepared.csv"
SCRIPT_NAME = "gradient_descent.py"

# What each method sets up, and how it then steps.
_METHODS = {
    "plain": ([], ["theta = theta - alpha * gradient"]),
    "momentum": (["beta, v = {beta}, 0"], ["v = beta * v + gradient", "theta = theta - alpha * v"]),
    "adam": (
        ["beta, v, s = {beta}, 0, 0"],
        [
            "v = beta * v + (1 - beta) * gradient",
            "s = 0.999 * s + (1 - 0.999) * gradient**2",
            "d = v / (1 - beta ** (k + 1)) / (np.sqrt(s / (1 - 0.999 ** (k + 1))) + 1e-8)",
            "theta = theta - alpha * d",
        ],
    ),
}


def script(trial: Trial) -> str:
    """Write a numpy script that reads the prepared table. Names enter only as string literals."""
    settings, run, problem = trial.settings.descent, trial.run, trial.problem
    is_weighted = bool(trial.design.tuning)
    w, errors, in_batch = "", "(X @ theta - y)", "(X[rows] @ theta - y[rows])"
    if is_weighted:
        w, errors, in_batch = "w * ", f"(w * {errors})", f"(w[rows] * {in_batch})"
    shift, scale = shift_and_scale("data", settings.scaling, is_weighted)
    scaling = [f"shift, scale = {shift or '0 * data[0]'}, {scale or '0 * data[0] + 1'}"]
    if trial.problem.data.constant.any():
        undivided = (
            "scale == 0" if settings.scaling in ("none", "max") else "np.ptp(data, axis=0) == 0"
        )
        scaling.append(f"scale[{undivided}] = 1  # a constant column")
    if not settings.scale_target:
        scaling.append("shift[-1], scale[-1] = 0, 1  # the target stays as it is")
    start = f"np.array({trial.start.tolist()})" if trial.start.any() else "np.zeros(X.shape[1])"

    setup, step = _METHODS[settings.method]
    loop = [
        "for k in range(iterations):",
        f"    gradient = X.T @ {errors} / m",
    ]
    if run.batch_size:
        loop = [
            f"size, rng = {settings.batch_size}, np.random.default_rng(0)",
            "order = np.concatenate([rng.permutation(m) for _ in range(iterations * size // m + "
            "1)])",
            loop[0],
            "    rows = order[k * size : (k + 1) * size]",
            f"    gradient = X[rows].T @ {in_batch} / size",
        ]
    cost, rows, rest = f"np.sum({w}(X @ theta - y) ** 2)", "X", "y - X @ theta"
    if is_weighted:
        rows, rest = "np.sqrt(w)[:, None] * X", f"np.sqrt(w) * ({rest})"
    if problem.is_penalised:
        each = f"np.array({problem.lambdas.tolist()})  # a λ for each column"
        loop = [
            f"ridge = {each if is_weighted else repr(problem.ridge)}",
            *loop,
            "    gradient[1:] += ridge / m * theta[1:]  # θ₀ is free",
        ]
        cost = f"({cost} + np.sum(ridge * theta[1:] ** 2))"
        rows = f"np.vstack([{rows}, (np.sqrt(ridge) * np.eye(len(theta))[:, 1:]).T])"
        rest = f"np.append({rest}, -np.sqrt(ridge) * theta[1:])"
    minimum = []
    if run.status == "converged":
        minimum = [
            "# Descent has converged, so the minimum itself gives the last digits.",
            f"rows, rest = {rows}, {rest}",
            "sizes = np.linalg.norm(rows, axis=0).clip(1e-300)",
            "theta = theta + np.linalg.lstsq(rows / sizes, rest)[0] / sizes",
            "",
        ]
    lines = [
        "import zlib",
        "",
        "import numpy as np",
        "",
        f"names = {['intercept', *trial.design.names]!r}",
        f'data = np.loadtxt("{TABLE_NAME}", delimiter=",", skiprows=1, encoding="utf-8-sig")',
        f"if zlib.crc32(data.tobytes()) != {trial.design.checksum}:",
        f'    raise SystemExit("{TABLE_NAME} is not the table of this run. Download it again.")',
        "m = len(data)",
        *(["data, w = data[:, :-1], data[:, -1]  # each row's weight"] if is_weighted else []),
        "",
        f"# Scaling: {settings.scaling}. The last column is the target.",
        *scaling,
        "scaled = (data - shift) / scale",
        "X, y = np.column_stack([np.ones(m), scaled[:, :-1]]), scaled[:, -1]",
        "",
        f"alpha, iterations = {run.alpha!r}, {run.iterations:_}",
        f"theta = {start}",
        *(line.format(beta=settings.beta) for line in setup),
        *loop,
        *(f"    {line}" for line in step),
        "",
        f'print("J =", {cost} / (2 * m))',
        'print("theta =", theta.tolist())',
        "",
        *minimum,
        "# Back in the file's units, for use on unscaled values.",
        "slopes = theta[1:] * scale[-1] / scale[:-1]",
        "intercept = shift[-1] + theta[0] * scale[-1] - slopes @ shift[:-1]",
        "for name, value in zip(names, [intercept, *slopes]):",
        "    print(name, value)",
    ]
    return "\n".join(lines) + "\n"


def command(trial: Trial) -> str:
    """Quoted for a POSIX shell."""
    name = trial.design.table.name
    words = ["linreg-lab", "fit", f"./{name}" if name.startswith("-") else name]
    texts = parameters.to_texts(trial.settings)
    for parameter in (*parameters.READING, *parameters.FITTING):
        for text in texts.get(parameter.name, []):
            flag = f"--{parameter.name}"
            if parameter.placeholder is None:
                words.append(flag)
            else:
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)

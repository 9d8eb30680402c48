"""The table described: its gaps, a whole row, and the course's notation on it."""

from linreg_lab.model.design import Design
from linreg_lab.model.spec import ModelSpec
from linreg_lab.reading.table import Table
from linreg_lab.text.formats import number, subscript
from linreg_lab.text.i18n import _
from linreg_lab.text.markup import Grid

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"


def gap_choices(share: float) -> dict[bool, str]:
    """Label the choices for a column's gaps, by whether the gaps are filled."""
    return {
        True: _("Fill them with the median"),
        False: _("Leave their rows out ({share})", share=percent(share)),
    }


def whole_row(table: Table, row: int, model: ModelSpec) -> Grid:
    """The model's columns first."""
    names = dict.fromkeys([*model.columns, *table.names])
    return Grid(
        ["", ""], [[name, table.texts[name].cells[row].as_py()] for name in names], labels=2
    )


def why_no_row(table: Table, line: int) -> str:
    if reason := next((row.reason for row in table.left_out if row.line == line), None):
        return _("This line was left out: {reason}.", reason=reason)
    return _("This line holds no house.")


def notation(design: Design, i: int, j: int) -> Grid:
    """i and j count from 1, as in the course."""
    X, y = design.matrix(design.rows[i - 1 : i])
    above, line = f"⁽{i}⁾".translate(_SUPERSCRIPTS), design.table.lines[design.rows[i - 1]]
    vector = "; ".join(map(number, X[0, :8])) + ("; …" if X.shape[1] > 8 else "")
    rows = [
        ["m", f"{design.m:,}", _("the number of training examples: the rows used")],
        ["n", f"{len(design.names):,}", _("the number of features")],
        [
            f"x{above}",
            f"[{vector}]",
            _("the features of example {i}, on line {line} of the file", i=i, line=line),
        ],
        [
            f"x{subscript(j)}{above}",
            number(X[0, j - 1]),
            _("feature {j}, “{name}”, of example {i}", i=i, j=j, name=design.names[j - 1]),
        ],
        [
            f"y{above}",
            number(y[0]),
            _("the target, “{name}”, of example {i}", i=i, name=design.target_name),
        ],
        [f"x₀{above}", "1", _("always 1, so that θ₀ is the intercept")],
    ]
    return Grid([_("Symbol"), _("Value"), _("Meaning")], rows, labels=3)

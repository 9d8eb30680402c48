"""The names shown for the choices and verdicts that the code knows by a key."""

from linreg_lab.text.i18n import Message

SCALINGS = {
    "none": Message("No scaling"),
    "max": Message("Divide by the maximum"),
    "minmax": Message("Min–max"),
    "mean": Message("Mean normalisation"),
    "zscore": Message("Z-score"),
    "zscore-pop": Message("Z-score, σ over m"),
}
GRADES = {
    "good": Message("good"),
    "too small": Message("too small"),
    "zig-zagging": Message("zig-zagging"),
    "too large": Message("too large"),
    "slow": Message("slow at any α"),
}
STATUSES = {
    "converged": Message("converged"),
    "descending": Message("not converged"),
    "diverged": Message("diverged"),
}
RANGES = {
    "fine": Message("fine"),
    "too wide": Message("needs scaling: too large"),
    "too narrow": Message("needs scaling: too small"),
}
TRIALS = {
    "rises": Message("J rises: too large"),
    "falls": Message("J falls"),
    "better": Message("faster"),
    "worse": Message("slower"),
}
TYPES = {
    "number": Message("number"),
    "decimal-point": Message("number, 1,234.5"),
    "decimal-comma": Message("number, 1.234,5"),
    "category": Message("category"),
    "date": Message("date"),
    "day-first": Message("date, day first"),
    "month-first": Message("date, month first"),
}
SEPARATORS = {
    "tab": Message("tab"),
    "semicolon": Message("semicolon"),
    "pipe": Message("vertical bar"),
    "comma": Message("comma"),
    "space": Message("spaces"),
    "aligned": Message("two or more spaces"),
}

TERM_KINDS = {
    "bends": (Message("Bends"), Message("Each quantity may curve, in straight pieces.")),
    "location": (
        Message("Map"),
        Message("A price for each region of the map, and each place in it."),
    ),
    "pairs": (Message("Pairs"), Message("One column's effect may depend on another's.")),
    "words": (Message("Words"), Message("A price for each common word in the free text.")),
    "weights": (
        Message("Robust weights"),
        Message("A house far from its estimate counts for less."),
    ),
}

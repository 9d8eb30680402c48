"""A column of text as levels. Spellings that differ only in case or spacing are one level."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from linreg_core.arrays import Floats, Ints
from linreg_lab.reading.cells import is_gap, normalise

BLANK, OTHER = "(blank)", "(other)"

_YES = {"yes", "y", "true", "t", "ja", "oui", "sí", "si", "sim", "tak", "да", "是", "有"}
_NO = {"no", "n", "false", "f", "nein", "non", "não", "nie", "нет", "否", "无"}


def level_key(label: str) -> str:
    """Give a key that is the same for every spelling of a level, and "" for a gap."""
    key = " ".join(normalise(label).casefold().split())
    return "" if is_gap(key) else re.sub(r"(?<=\d)\.0$|(?<=\w)\.$", "", key)


def yes_or_no(key: str) -> str | None:
    return "yes" if key in _YES else "no" if key in _NO else None


def answer(key: str) -> str | None:
    """Beside a yes or a no, 1 and 0 are answers too."""
    return yes_or_no(key) or {"1": "yes", "0": "no"}.get(key)


def levels(cells: np.ndarray, counts: Ints) -> tuple[tuple[str, ...], Floats]:
    """The levels, each in its commonest spelling, and the level of each distinct cell."""
    keys = [level_key(cell) for cell in cells]
    if all(answer(key) for key in keys if key) and any(map(yes_or_no, keys)):
        keys = [answer(key) or "" for key in keys]
    codes, distinct = pd.factorize(np.array(keys, dtype=object))
    rarest_first = np.argsort(-counts, kind="stable")[::-1].tolist()
    spelling = {keys[j]: cells[j] for j in rarest_first}
    labels = tuple(" ".join(spelling[key].split()) if key else "" for key in distinct)
    return labels, codes.astype(float)


def level_finder(labels: Sequence[str]) -> Callable[[str], int | None]:
    """Make a function that finds a level among `labels`, however it is spelled."""
    known = {level_key(label) or BLANK: j for j, label in enumerate(labels)}
    known = {_loosely(key): j for key, j in known.items()} | known

    def find(level: str) -> int | None:
        key = level_key(level) or BLANK
        return known.get(key, known.get(_loosely(key)))

    return find


def _loosely(key: str) -> str:
    """Another program may write yes as true or 1, and drop the zero from the postcode 02134."""
    key = key.lstrip("0") or "0" if key.isdecimal() else key
    return answer(key) or key

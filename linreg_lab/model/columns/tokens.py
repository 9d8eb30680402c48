"""The words in a cell of free text, less any that could spell out a price."""

import re

import numpy as np

from linreg_core.arrays import Floats
from linreg_lab.reading.cells import MAGNITUDES, normalise

FEWEST_PER_WORD = 5  # different texts, so that no word is one advert's

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese
# A number keeps its separators and its suffix, so that no part of 1,250,000 or 480k stands alone.
_WORD = re.compile(
    rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff]|(?<=\d)[.,'](?=\d))+"
)
_NUMERALS = re.compile("[〇零一二两三四五六七八九十百千万萬亿億]{2,}|[万萬亿億]")
_SPELLED = re.compile(
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|grand|"
    r"(twen|thir|fou?r|fif|six|seven|eigh|nine)(teen|ty)"
)
ALIKE = 0.1  # of the spread of all prices
NEAR = 1.5  # times


def words_in(cell: str) -> set[str]:
    """Unspaced text gives pairs of characters. Of numbers, only those like postcodes are words."""
    found: set[str] = set()
    for word in _WORD.findall(_NUMERALS.sub(" ", normalise(cell).casefold())):
        if "\u3040" <= word[0] <= "\u9fff":
            found.update(word[j : j + 2] for j in range(len(word) - 1))
        elif (len(word) == 5 and word.isdecimal()) or (len(word) > 1 and not _is_numeral(word)):
            found.add(word)
    return found


def _is_numeral(word: str) -> bool:
    return word in MAGNITUDES or any(map(str.isdigit, word)) or bool(_SPELLED.fullmatch(word))


def is_a_price(word: str, theirs: Floats, spread: float) -> bool:
    """Whether a word gives away the prices of the houses that have it: they are all alike, or it is
    a number near them. `spread` is the standard deviation of the arcsinh of all prices."""
    if word.isdecimal() and int(word) / NEAR < np.median(theirs) < int(word) * NEAR:
        return True
    return bool(np.arcsinh(theirs).std() < ALIKE * spread)

"""The course's ladder of learning rates: …, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, …"""

import math

COURSE = range(-4, 3)  # the indices of 0.01 to 10


def rung(index: int) -> float:
    """Rung 0 is 1, rung 1 is 3, and rung −1 is 0.3."""
    return float(f"{3 if index % 2 else 1}e{index // 2}")


def index_below(alpha: float) -> int:
    """The index of the highest rung at or below α."""
    index = 2 * math.floor(math.log10(alpha)) + 2
    while rung(index) > alpha:
        index -= 1
    return index


def at_or_below(alpha: float) -> float:
    return rung(index_below(alpha))


def between(low: float, high: float) -> list[float]:
    """The rungs that enclose two rates, with four round values between each pair."""
    leads = ((1, 1.2, 1.5, 2, 2.5), (3, 4, 5, 6, 8))
    last = index_below(high) + 1
    indices = range(index_below(low), last)
    return [*(float(f"{lead}e{i // 2}") for i in indices for lead in leads[i % 2]), rung(last)]


def around(default_alpha: float) -> tuple[float, ...]:
    """The course's seven rates, moved down if fewer than two of them descend smoothly."""
    index = index_below(default_alpha)
    move = 0 if index > COURSE.start else index + 1
    return tuple(rung(i + move) for i in COURSE)

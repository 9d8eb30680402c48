"""J values or a θ, from the text that a program or a spreadsheet printed. Nothing is ever run."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from linreg_core import DataError
from linreg_lab.reading.cells import normalise

MOST_CHARACTERS = 2_000_000

_NUMBER = r"(?<![\w.])[-+]?(?:(?:\d++(?:\.\d*+)?|\.\d++)(?:e[-+]?\d{1,3})?(?!\d)|inf\b|nan\b)"
_COST = (
    r"(?<![a-z_])(?:cost|loss|j|mse|代价|损失)(?:\((?:θ|theta|w, ?b)\))?"
    rf"(?: (?:after|at) (?:[a-z]+ )?\d+(?: [a-z]+)?)? ?(?:is|[:=])? ?\[*({_NUMBER})"
)
_ITERATION = (
    r"(?<![a-z])(?:iterations?|iter|it|epoch|step|i|k|迭代) ?[:=#]? ?(\d+)|(\d+) iterations"
)
_NOISE = (
    r"columns? +\d+(?: +(?:through|and) +\d+)?:?|\b(?:shape|size) ?= ?\([\d, ]*\)|\blength: \d+"
    r"|\[\d+ rows x \d+ columns\]|(?:np\.)?(?:float\d+|array|matrix|tensor)"
    r"|(?:alpha|α|lr|learning.rate) ?[:=] ?[\d.e-]+|^predicted price.*"
    r"|^>>+|^out ?\[\d+\]|\b(?:theta|θ|w) ?(?:[\[(]\d+[\])]|\d+(?= ?[:=]))"
    r"|['\"]|^0(?: 1)*\n(?=0 )"  # a frame's header
)
_COMMAND = r"(?m)^(?:>>+|in ?\[\d+\]:|octave:\d+>).*"
_INDEXED = r"\b(theta|θ|w)_? ?(?:[\[(](\d+)[\])]|(\d+))['\"]? ?[:=] ?"
_HEADED = r"\W*iteration\W+(?!\d)[a-z]"
_FACTOR = rf"^({_NUMBER}) ?\*$|common scale factor is ({_NUMBER})"


@dataclass(frozen=True)
class Pasted:
    values: list[float]
    units: list[float]  # of each value's last digit
    kind: Literal["cost", "theta"] | None  # None if the text does not say
    iterations: list[int] | None  # as it numbers them
    tail: int  # how many of the values follow a "...", and so are the last

    @property
    def digits(self) -> int:
        shown = zip(self.values, self.units, strict=True)
        return max(
            (int(math.log10(abs(v)) - math.log10(unit) + 1 + 1e-9) for v, unit in shown if v),
            default=1,
        )


def read(text: str) -> Pasted:
    if len(text) > MOST_CHARACTERS:
        raise DataError("That is too much text. The first thousand values are plenty.")
    lines = (
        " ".join(normalise(" ".join(line.split())).split()) for line in text.lower().splitlines()
    )
    text = "\n".join(filter(None, lines))
    text = _in_order(re.sub(_COMMAND, _without_arguments, text))
    text = re.sub(r"(?m)^(?:j|cost|loss)\w*[\[(](\d+)[\])] ?[:=]", r"\1 ", text)  # a table, too
    is_single = bool(re.search("float32|tensor", text))
    factor = re.search(_FACTOR, text, re.MULTILINE)
    text = _plain_numbers(re.sub(f"{_FACTOR}|{_NOISE}", _keep_names, text, flags=re.MULTILINE))
    kind, iterations, tokens = _labelled(text)
    tail, table = 0, _numbered(text)
    if table[1] and kind == "theta" and not re.match(_HEADED, text):
        tokens = table[1] if tokens == re.findall(_NUMBER, text) else tokens
    elif table[1] and (not tokens or re.match(_HEADED, text)):
        is_from_zero = table[0] == list(range(len(table[1])))  # so it may be a pandas column of θ
        kind, (iterations, tokens) = kind if is_from_zero and not tokens else "cost", table
    elif not tokens:
        tokens, (head, dots, _rest) = re.findall(_NUMBER, text), text.partition("...")
        tail = len(tokens) - len(re.findall(_NUMBER, head)) if dots else 0
    scale = Decimal(factor[1] or factor[2]) if factor else Decimal(1)
    sizes = (abs(float(token) * float(scale)) for token in tokens)
    finite = next((i for i, size in enumerate(sizes) if not size < 1e300), len(tokens))
    if tokens and not finite:
        raise DataError(
            "Those values are nan or inf: your run diverged, or your data has a gap. Paste the "
            "first values of J, or try a smaller α."
        )
    if not finite:
        raise DataError("No numbers were found. Paste J at each iteration, or the final θ.")
    numbers = [Decimal(token) * scale.normalize() for token in tokens[:finite]]
    tail = tail if finite == len(tokens) else 0
    values, units = list(map(float, numbers)), _units(numbers)
    if is_single or all(abs(v) < 1e38 and float(np.float32(v)) == v for v in values):
        units = [max(unit, 5e-6 * abs(v)) for v, unit in zip(values, units, strict=True)]
    return Pasted(values, units, kind, iterations and iterations[:finite], tail)


def _without_arguments(command: re.Match[str]) -> str:
    """Of an echoed `J_history[:5]` the name is kept, which says what the numbers are."""
    if not re.search(r"[a-zθ]", re.sub(_NUMBER, "", line := command[0].split(" ", 1)[-1])):
        return line  # numbers after a prompt
    return " ".join(re.findall(r"\b(?:theta|cost|loss|j)(?=\b|_)|θ|\b[wb] ?, ?[wb]\b", line))


def _in_order(text: str) -> str:
    """θ₁ may be named before θ₀."""
    found = re.findall(rf"{_INDEXED}({_NUMBER})", text)
    places = [int((bracketed or bare)[:9]) for _name, bracketed, bare, _value in found]
    if len(set(places)) < len(places):
        return text
    values = (each[-1] for _place, each in sorted(zip(places, found, strict=True)))
    return re.sub(rf"{_INDEXED}{_NUMBER}", lambda old: f"{old[1]} {next(values)}", text)


def _keep_names(noise: re.Match[str]) -> str:
    name = re.match(r"theta|θ|w", noise[0])
    return name[0] if name else " "


def _plain_numbers(text: str) -> str:
    """A spreadsheet's column may group its thousands, or have decimal commas."""
    cells = re.findall(r"(?<![\w.,])-?\d[\d.,]*(?:e[-+]?\d+)?", text)
    cells = [cell.rstrip(",") for cell in cells if "," in cell.rstrip(",")]
    if not cells or "[" in text:
        return text
    if all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", cell) for cell in cells):
        return re.sub(r"(?<=\d),(?=\d{3})", "", text)
    is_decimal = all(re.fullmatch(r"-?\d+(\.\d{3})*,\d+(e[-+]?\d+)?", cell) for cell in cells)
    firsts = [cell.partition(",")[0] for cell in cells]
    if is_decimal and not (len(firsts) > 1 and _counts(firsts)):
        return re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text))
    return text


def _labelled(text: str) -> tuple[Literal["cost", "theta"] | None, list[int] | None, list[str]]:
    """What the words say that the numbers are; and the numbers too, if the words pick them out."""
    lines = [line for line in text.splitlines() if re.search(_COST, line)]
    names_theta = re.search(r"(?<!j\()(?:theta|θ|\bw\b)", text)
    if len(lines) > 1 or (lines and not names_theta and re.search(_ITERATION, lines[0])):
        counted = [found for line in lines if (found := re.search(_ITERATION, line))]
        costs = [cost for line in lines for cost in re.findall(_COST, line)[:1]]
        if len(counted) > 1 or len(lines) == 1:  # which leaves out a closing "final cost"
            costs = [re.findall(_COST, found.string)[0] for found in counted]
        numbers = [found[1] or found[2] for found in counted]
        numbers = numbers or [re.split("[ :,]", line)[0] for line in lines]
        return "cost", list(map(int, numbers)) if _counts(numbers) else None, costs
    if both := re.search(r"\b(b|w)\s*,\s*(b|w)\b[^-+\d]*(.*)", text, re.DOTALL):
        tokens = re.findall(_NUMBER, both[3])
        return "theta", None, tokens if both[1] == "b" else [*tokens[-1:], *tokens[:-1]]
    bias = re.search(rf"\b(?:b|bias|intercept)(?:_\w+)?[ :=][ :=\[(]*({_NUMBER})", text)
    if bias and re.search(r"\b(?:w|weights?|coef\w*|slopes?)(?:\d+|_\w*)?[ :=]", text):
        rest = re.sub(f"{_COST}|{_ITERATION}", " ", text[: bias.start()] + text[bias.end() :])
        return "theta", None, [bias[1], *re.findall(_NUMBER, rest)]
    if re.fullmatch(rf"[( ]*\[[^][]*\][), (]+{_NUMBER}[) ]*", text):  # a pair, (w, b)
        *weights, last = re.findall(_NUMBER, text)
        return "theta", None, [last, *weights]
    if name := re.search(r"(?<!j\()(?:theta|θ)", text):
        return (
            "theta",
            None,
            re.findall(_NUMBER, re.sub(f"{_COST}|{_ITERATION}", " ", text[name.start() :])),
        )
    return "cost" if re.search(r"\b(?:cost|loss|j)(?:\b|_)", text) else None, None, []


def _numbered(text: str) -> tuple[list[int] | None, list[str]]:
    """Lines that start with their iteration, as a table's do."""
    rows = [row for line in text.splitlines() if (row := re.findall(_NUMBER, line))]
    if (
        len(rows) > 1
        and len({len(row) for row in rows}) == 1 < len(rows[0])
        and _counts([row[0] for row in rows])
    ):
        return [int(float(row[0])) for row in rows], [row[1] for row in rows]
    return None, []


def _counts(tokens: list[str]) -> bool:
    if not (tokens and all(re.fullmatch(r"\d{1,9}(\.0*)?", token) for token in tokens)):
        return False
    numbers = list(map(float, tokens))
    return numbers == sorted(set(numbers))


def _units(numbers: list[Decimal]) -> list[float]:
    """Closing zeros may be padding. A list is rounded to some place, or to some count of digits."""
    shapes = [number.normalize().as_tuple() for number in numbers if number]
    place = min((int(shape.exponent) for shape in shapes), default=0)
    digits = max((len(shape.digits) for shape in shapes), default=1)
    return [
        10.0
        ** np.clip(max(place, n.adjusted() - digits + 1, int(n.as_tuple().exponent)), -300, 300)
        for n in numbers
    ]

"""What the words before a pasted number say of it: what it is, and at which iteration."""

import re
from typing import Literal, NamedTuple

# "other" is known to be neither J nor θ, as a time is. "unknown" has words that say nothing known.
Role = Literal["J", "θ", "w", "b", "w, b", "b, w", "other", "unknown", "unlabelled"]
CountKind = Literal["total", "iteration", "bare"]
THETA_ROLES = ("θ", "w", "b", "w, b", "b, w")

ITERATION = r"iter[a-z]*|epochs?|steps?|it|[ik]|第|迭代(?:次数)?"
_ROLE_WORDS: dict[Role, str] = {
    "J": r"j|j?(costs?|loss(es)?)(history|hist|list)?|jhist(ory)?|.*(代价|损失|成本).*",
    "θ": r"thetas?|θ|params?|parameters?|betas?|.*参数.*",
    "w": r"w|weights?|slopes?|coefs?|coefficients?|.*(权重|斜率).*",
    "b": r"b|bias|intercept|.*(偏置|截距).*",
    "other": r"time|elapsed|seconds|r|score|price|predict\w*|grad\w*|dj\w*|d[wb]|alpha|α|lr|rate"
    r"|rmse|mae|mean|mu|sigma|std|.*(时间|耗时|价格|预测|学习率).*",
}
# Wherever one of these stands, the number is not a state of this descent.
_NOT_OF_THE_RUN = (
    r"expected|normal|exact|sklearn|lstsq|test|val|valid\w*|minus|delta|diff\w*|change"
)
_START, _END = r"initial|init|start\w*|first|before|.*初始.*", r"final|last|end|.*最终.*"
_FILLER = rf"{ITERATION}|after|at|of|the|is|print|ans|out|pd|dataframe|series|次(迭代)?"


class Label(NamedTuple):
    role: Role
    words: tuple[str, ...]  # those that tell one series from another
    entry: int | None  # of θ, as in theta_2
    when: Literal["start", "end"] | None


class Count(NamedTuple):
    """A stated iteration. "After 400 iterations" is a total; a bare number may be a row's."""

    value: int
    kind: CountKind


def read_label(text: str) -> Label:
    """Read the lower-case text that stands before a number."""
    text = re.sub(r"gradient\s?descent|梯度下降", "descent", text)
    every = re.findall(r"[a-z]+|θ|[^\W\d_a-zθ]+", text)
    words = tuple(word for word in every if not re.fullmatch(_FILLER, word))
    role = _role(words)
    found = re.search(r"(?:theta|θ|beta|\bw)[ _\[(]{0,2}(\d{1,3})\b(?! ?(?:iter|epoch|step))", text)
    entry = int(found[1]) if found and role in ("θ", "w") else None
    if _has(words, _END):
        return Label(role, words, entry, "end")
    return Label(role, words, entry, "start" if _has(words, _START) else None)


def read_count(text: str) -> Count | None:
    """Find the iteration that a piece of lower-case text states."""
    number = r"(\d{1,15})"
    if found := re.search(rf"(?<![a-z])(?:{ITERATION})[ :=#_\[(]{{0,4}}{number}", text):
        is_plural = re.match(r"[a-z]+s(?![a-z])", found[0])
        return Count(int(found[1]), "total" if is_plural else "iteration")
    if found := re.search(rf"(?<![a-z\d]){number} ?(?:iter|epoch|step|次)", text):
        return Count(int(found[1]), "total")
    if found := re.search(rf"\b(?:j|cost|loss)\w*[\[(]{number}[\])]", text):
        return Count(int(found[1]), "bare")
    found = re.match(rf"\W*{number}\b", text)
    return Count(int(found[1]), "bare") if found else None


def _has(words: tuple[str, ...], pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words)


def _role(words: tuple[str, ...]) -> Role:
    """The first word that is known decides, so "the cost at theta" is J."""
    if _has(words, _NOT_OF_THE_RUN):
        return "other"
    named = [
        role
        for word in words
        for role, pattern in _ROLE_WORDS.items()
        if re.fullmatch(pattern, word)
    ]
    if named[:2] == ["w", "b"]:
        return "w, b"
    if named[:2] == ["b", "w"]:
        return "b, w"
    if named[:2] in (["J", "θ"], ["θ", "J"]) and words[0] in ("theta", "θ"):
        return "unlabelled"  # as under `print(theta, J)`
    if named:
        return named[0]
    is_only_a_time = all(re.fullmatch(f"{_START}|{_END}", word) for word in words)
    return "unlabelled" if is_only_a_time else "unknown"

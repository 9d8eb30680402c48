"""Plain text as HTML, in which it stays text."""

import re
from dataclasses import dataclass, field
from html import escape
from itertools import zip_longest
from typing import Literal, NamedTuple

from linreg_lab.text.formats import LINE_MARK

Tone = Literal["good", "warning", "error", "info"]


@dataclass(frozen=True)
class Grid:
    """A small table of text. The first `labels` columns are words and the rest are numbers."""

    header: list[str]
    rows: list[list[str]]
    labels: int = 1
    classes: list[list[str]] = field(default_factory=list)  # further classes, for each cell


def _html(text: str) -> str:
    button = r'<button type="button" class="line" data-line="\1">\1</button>'
    return re.sub(rf"{LINE_MARK}(\d+){LINE_MARK}", button, escape(text))


def paragraph(text: str, kind: str) -> str:
    """`kind` is one or more classes of page.css."""
    role = ' role="alert"' if "error" in kind else ' tabindex="0"' if kind == "formula" else ""
    return f'<p class="{kind}"{role}>{_html(text)}</p>'


def verdict(text: str, tone: str, meanwhile: str) -> str:
    """The page shows `meanwhile` until the run has played to its end."""
    opening = f'<p data-meanwhile="{escape(meanwhile)}"'
    return opening + paragraph(text, f"notice verdict {tone}").removeprefix("<p")


def bullets(texts: list[str]) -> str:
    return f'<ul class="aside">{"".join(f"<li>{_html(text)}</li>" for text in texts)}</ul>'


def table(grid: Grid, caption: str) -> str:
    kinds = ["word" if j < grid.labels else "number" for j in range(len(grid.header))]

    def row(cells: list[str], tag: str, classes: list[str]) -> str:
        marked = (
            f'<{tag} class="{look or kind}">{_html(cell)}</{tag}>' if cell else "<td></td>"
            for kind, cell, look in zip_longest(kinds, cells, classes)
        )
        return f"<tr>{''.join(marked)}</tr>"

    alignments = [look.partition(" ")[0] for look in grid.classes[0]] if grid.classes else []
    head = f"<thead>{row(grid.header, 'th', alignments)}</thead>" if any(grid.header) else ""
    rows = zip_longest(grid.rows, grid.classes, fillvalue=list[str]())
    body = "".join(row(cells, "td", classes) for cells, classes in rows)
    return (
        f'<div class="grid" tabindex="0" role="group" aria-label="{escape(caption)}"><table>'
        f"<caption>{escape(caption)}</caption>{head}<tbody>{body}</tbody></table></div>"
    )


def with_save_button(table_html: str) -> str:
    """Give a table the button that downloads it. Only the app has the script for that."""
    button = '<button type="button" class="save">CSV</button>'
    return table_html.replace("</caption>", f"{button}</caption>", 1)


class Bar(NamedTuple):
    """A bar of a waterfall. One with no `start` is a total."""

    label: str
    figure: str
    end: float
    start: float | None = None


def waterfall(steps: list[Bar], caption: str) -> str:
    ends = [0, *(step.end for step in steps)]
    low, width = min(ends), (max(ends) - min(ends)) or 1

    def row(step: Bar) -> str:
        left, right = sorted([step.start or 0, step.end])
        kind = "total" if step.start is None else "down" if step.end < step.start else "up"
        style = f"margin-left: {(left - low) / width:.2%}; width: {(right - left) / width:.2%}"
        bar = f'<td><i class="{kind}" style="{style}"></i></td>'
        return f'<tr><td>{escape(step.label)}</td>{bar}<td class="number">{step.figure}</td></tr>'

    body = f"<caption>{escape(caption)}</caption><tbody>{''.join(map(row, steps))}</tbody>"
    return f'<div class="grid waterfall"><table>{body}</table></div>'

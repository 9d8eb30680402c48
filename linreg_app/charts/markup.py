"""Plain text as HTML and as plotly labels, in which it stays text."""

from html import escape

from linreg_app.wording.results import Grid


def for_plotly(text: str) -> str:
    """plotly interprets tags, and %{…} in hover templates."""
    return escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def paragraph(text: str, kind: str) -> str:
    """`kind` is one or more classes of page.css."""
    role = ' role="alert"' if "error" in kind else ' tabindex="0"' if kind == "formula" else ""
    return f'<p class="{kind}"{role}>{escape(text)}</p>'


def bullets(texts: list[str]) -> str:
    return f'<ul class="aside">{"".join(f"<li>{escape(text)}</li>" for text in texts)}</ul>'


def table(grid: Grid, caption: str) -> str:
    def row(cells: list[str], tag: str) -> str:
        marked = (
            f'<{tag} class="{"number" * (j >= grid.labels)}">{escape(cell)}</{tag}>'
            if cell
            else "<td></td>"
            for j, cell in enumerate(cells)
        )
        return f"<tr>{''.join(marked)}</tr>"

    head = f"<thead>{row(grid.header, 'th')}</thead>" if any(grid.header) else ""
    return (
        f'<div class="grid" tabindex="0" role="group" aria-label="{escape(caption)}"><table>'
        f"<caption>{escape(caption)}</caption>{head}"
        f"<tbody>{''.join(row(cells, 'td') for cells in grid.rows)}</tbody></table></div>"
    )

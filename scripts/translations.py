"""Bring the gettext catalogues in line with the source, and compile them."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
CATALOGUES = sorted((ROOT / "linreg_lab" / "locale").glob("*/LC_MESSAGES/messages.po"))
MARKERS = {
    "_": 1,
    "Message": 1,
    "DataError": 1,
    "BadStart": 1,
    "NoLogarithm": 1,
    "UnknownEncoding": 1,
    "ngettext": 2,
}  # how many texts each takes


def calls() -> Iterator[ast.Call]:
    """Every call in what the dashboard runs. The command and notebooks speak English only."""
    for folder in ("linreg_core", "linreg_lab", "pages"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if path.parent.name not in ("command", "notebook") and path.name != "files.py":
                tree = ast.parse(path.read_text(encoding="utf-8"))
                yield from (node for node in ast.walk(tree) if isinstance(node, ast.Call))


def messages() -> set[str | tuple[str, ...]]:
    found: set[str | tuple[str, ...]] = set()
    for call in calls():
        count = MARKERS.get(ast.unparse(call.func).removeprefix("i18n."), 0)
        texts = [str(text.value) for text in call.args[:count] if isinstance(text, ast.Constant)]
        if texts:
            found.add(texts[0] if count == 1 else tuple(texts))
    return found


def main() -> None:
    template = Catalog()
    for message in messages():
        template.add(message)
    for path in CATALOGUES:
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, sort_output=True, ignore_obsolete=True)
        with path.with_suffix(".mo").open("wb") as file:
            write_mo(file, catalogue)
        for entry in catalogue:
            if entry.id and not any(entry.string or ""):
                print(f"{path.parts[-3]} lacks: {entry.id}")


if __name__ == "__main__":
    main()

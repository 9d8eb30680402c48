"""Messages in the visitor's language, from the gettext catalogues in `locale/`."""

import gettext
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from linreg_core import DataError

LANGUAGES = {"en": "English", "zh": "简体中文"}

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation(
        "messages", Path(__file__).parents[1] / "locale", [code], fallback=True
    )


def _(template: str, /, **values: object) -> str:
    """Translate now, then fill in the values."""
    translated = _catalogue(language.get()).gettext(template)
    return translated.format(**values) if values else translated


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    return _catalogue(language.get()).ngettext(one, many, n).format(n=n, **values)


class Message:
    """Translated each time it is shown, so it can be kept while the language changes."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template, self.values = template, values

    def __str__(self) -> str:
        return _(self.template, **self.values)


def explain(error: DataError) -> str:
    """An error may quote another as its reason."""
    values = {k: explain(v) if isinstance(v, DataError) else v for k, v in error.values.items()}
    return _(error.template, **values)


def sentences(*parts: str) -> str:
    """Chinese sets no space between sentences."""
    return ("" if language.get() == "zh" else " ").join(filter(None, parts))


def quoted(names: Iterable[str], most: int = 6) -> str:
    """Users' names as they stand in a sentence."""
    names = list(names)
    shown = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        shown.append("…")
    return ("、" if language.get() == "zh" else ", ").join(shown)

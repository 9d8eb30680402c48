import ast
import gettext
import re
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from scripts import translations

SHOWS_TEXT = {
    "notice",
    "aside",
    "table",
    "subheader",
    "markdown",
    "button",
    "checkbox",
    "selectbox",
}
SHOWS_TEXT |= {
    "text_input",
    "number_input",
    "popover",
    "expander",
    "Chart",
    "RunTable",
    "Button",
    "notice_with_buttons",
}


def fields(template):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("path", translations.CATALOGUES, ids=lambda path: path.parts[-3])
def test_every_message_is_translated_and_compiled(path):
    """On a failure, run `python -m scripts.translations` and fill in what it lists."""
    with path.open("rb") as source, path.with_suffix(".mo").open("rb") as compiled:
        catalogue, loaded = read_po(source), gettext.GNUTranslations(compiled)
    assert {entry.id for entry in catalogue if entry.id} == translations.messages()
    for entry in filter(lambda entry: entry.id, catalogue):
        if entry.pluralizable:
            english, translated, shown = entry.id[1], entry.string[0], loaded.ngettext(*entry.id, 2)
        else:
            english, translated, shown = entry.id, entry.string, loaded.gettext(entry.id)
        assert translated, english
        assert shown == translated
        assert fields(translated) == fields(english)


def test_no_words_are_shown_without_going_through_the_catalogue():
    bare = [
        text.value
        for call in translations.calls()
        if getattr(call.func, "attr", getattr(call.func, "id", "")) in SHOWS_TEXT
        for text in [
            *call.args,
            *(k.value for k in call.keywords if k.arg in ("help", "placeholder")),
        ]
        if isinstance(text, ast.Constant) and re.match(r"[A-Z][a-z]|\w+ \w", str(text.value))
    ]
    assert bare == []

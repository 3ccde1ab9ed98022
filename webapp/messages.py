"""The library's messages in the interface's language.

The library speaks English, and much of what it says is stored. So a message is recognised by its wording, as
`library.po` has it: "there is no job {count}".
"""

from __future__ import annotations

import functools
import re

from babel.messages.pofile import read_po
from markupsafe import Markup

from webapp.languages import CATALOGUES, interface_language, written_in

_LONGEST = 400


def in_words(message: object) -> str:
    """As a sentence, and in English unless the catalogue has all of it."""
    text = _translated(str(message), interface_language()) or str(message)
    return text if re.match(r"\S+:|\S+\.\w", text) else text[:1].upper() + text[1:]  # not a file's or a field's name


def in_markup(message: str) -> Markup:
    code = interface_language() if _translated(message, interface_language()) else "en"
    return Markup("<span {}>{}</span>").format(written_in(code), in_words(message))


@functools.lru_cache(maxsize=1024)
def _translated(message: str, code: str) -> str | None:
    for wording, translation in _wordings(code) if len(message) <= _LONGEST else ():
        if match := wording.fullmatch(message):
            fields = match.groupdict()
            inner = {name: _translated(text, code) for name, text in fields.items() if name.endswith("reason")}
            if all(inner.values()):
                return translation.format_map(fields | inner)
    return None


@functools.cache
def _wordings(code: str) -> list[tuple[re.Pattern[str], str]]:
    if not (path := CATALOGUES / code / "LC_MESSAGES/library.po").exists():
        return []
    with path.open("rb") as file:
        entries = [(re.escape(str(one.id)), str(one.string)) for one in read_po(file) if one.id]
    return [(re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", english)), text) for english, text in entries]

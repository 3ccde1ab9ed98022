"""The check on a translation that a person typed."""

import re

from clir.errors import ClirError

_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TIMES_THE_SOURCE = 10
_SPARE = 500


def checked(text: str, source: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise ClirError("the translation is empty")
    if len(text) > (longest := _TIMES_THE_SOURCE * len(source) + _SPARE):
        raise ClirError(f"a translation of this text has at most {longest:,} characters")
    if _CONTROL.search(text + source):
        raise ClirError("the text has a control character")
    return text

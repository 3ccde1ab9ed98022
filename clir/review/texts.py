"""The check on a translation that a person typed."""

from clir.errors import ClirError
from clir.text.normalise import UNPRINTABLE

_TIMES_THE_SOURCE = 10
_SPARE = 500


def checked(text: str, source: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise ClirError("the translation is empty")
    if len(text) > (longest := _TIMES_THE_SOURCE * len(source) + _SPARE):
        raise ClirError(f"a translation of this text has at most {longest:,} characters")
    if UNPRINTABLE.search(text + source):
        raise ClirError("the text has a control character")
    return text

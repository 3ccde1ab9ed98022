"""Width, case and compatibility folding, and the way back to offsets in the original."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Sequence

UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200d-\u200f\u202a-\u202e\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_WRAP = re.compile("\n(?<=[^\n]{12}[ぁ-ヾ一-鿿]\n)(?=[ぁ-ヾ一-鿿])")
# A character with whatever may compose with it: marks, half-width voicing marks, Hangul vowels and finals.
_CLUSTER = r"(?s).[\p{M}\uff9e\uff9f\u1160-\u11ff\u3131-\u318e\uffa0-\uffdc]*"


def printable(text: str) -> str:
    """Of the same length, without what a database, XML or UTF-8 cannot hold."""
    return UNPRINTABLE.sub(" ", text)


def _unwrapped(text: str) -> str:
    """Mail and old manuals break Japanese lines in mid-word. Such a break becomes invisible, and keeps its length."""
    return _WRAP.sub("\u200b", text) if "\n" in text else text


def normalise(text: str) -> str:
    if text.isascii():
        return text.lower()
    # NFKC is five times as fast on text that it need not change, and in Japanese these are mostly all that it would.
    text = _unwrapped(text).replace("（", "(").replace("）", ")").replace("\u3000", " ")
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()


@functools.lru_cache(maxsize=20_000)
def _stays_one(char: str) -> bool:
    return len(normalise(char)) == 1


def origins(text: str, normalised: str) -> tuple[Sequence[int], Sequence[int]]:
    """For each character of the normalised text, where it starts and ends in the original."""
    if text.isascii() or (len(normalised) == len(text) and all(map(_stays_one, set(text)))):
        return range(len(text)), range(1, len(text) + 1)
    import regex

    starts: list[int] = []
    ends: list[int] = []
    for cluster in regex.finditer(_CLUSTER, _unwrapped(text)):
        length = len(normalise(cluster[0]))
        starts += [cluster.start()] * length
        ends += [cluster.end()] * length
    return starts, ends


def strip_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(
        char for char in unicodedata.normalize("NFD", word.replace("ı", "i")) if not unicodedata.combining(char)
    )

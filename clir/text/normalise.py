"""Width, case and compatibility folding, and the way back to offsets in the original."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile("[\u00ad\u200b\u200d-\u200f\u202a-\u202e\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# A character with whatever may compose with it: marks, half-width voicing marks, Hangul vowels and finals.
_CLUSTER = r"(?s).[\p{M}\uff9e\uff9f\u1160-\u11ff\u3131-\u318e\uffa0-\uffdc]*"


def normalise(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()


def origins(text: str, normalised: str) -> tuple[Sequence[int], Sequence[int]]:
    """For each character of the normalised text, where it starts and ends in the original."""
    if text.isascii() or (len(normalised) == len(text) and all(len(normalise(char)) == 1 for char in set(text))):
        return range(len(text)), range(1, len(text) + 1)
    import regex

    starts: list[int] = []
    ends: list[int] = []
    for cluster in regex.finditer(_CLUSTER, text):
        length = len(normalise(cluster[0]))
        starts += [cluster.start()] * length
        ends += [cluster.end()] * length
    return starts, ends


def strip_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))

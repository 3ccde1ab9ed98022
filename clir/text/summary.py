"""Extractive summaries: the opening sentence, and those that best carry the document's recurring words."""

from __future__ import annotations

import math
import re
from collections import Counter

from clir.text.sentences import sentences

VERSION = 1
"""Raise this when a text's summary changes: stored documents are then summarised again."""

MOST_SENTENCES = 3
LONGEST = 450
"""Bytes of UTF-8, which measure content alike in most scripts: about 75 English words or 150 Japanese characters."""
_LONGEST_OWN = 1_500
_CONSIDERED = 6_000
"""Characters from the start of the text."""
_SHORTEST_PROSE = 30
_UNSPACED = "[\u3000-\u9fff\uff00-\uffef]"
_WRAP = re.compile(rf"(?<={_UNSPACED})\s*\n\s*(?={_UNSPACED})")
# Long words, and runs of kanji or katakana, stand in for content words in any language without analysis.
_CONTENT = re.compile(r"[一-鿿]{2}|[ァ-ヺー]{3,}|[^\W\d\u3000-\u9fff]{5,}")
_ENDED = re.compile(r"[.!?。！？｡][\"'”’」』)）]*$")


def summary_of(title: str, text: str, own: str = "") -> str:
    """The document's own summary if it has one. Either way the length is bounded."""
    if own.strip():
        return _shortened(_unwrapped(own[: _LONGEST_OWN * 2]), _LONGEST_OWN)
    found = [one for one in dict.fromkeys(map(_unwrapped, sentences(text[:_CONSIDERED]))) if one != title.strip()]
    if len(found) > MOST_SENTENCES:  # leave out headings, bylines and table rows
        found = [one for one in found if _size(one) >= _SHORTEST_PROSE and _ENDED.search(one)] or found
    if not found:
        return ""
    chosen = {0: _shortened(found[0], LONGEST)}
    room = LONGEST - _size(chosen[0])
    for n in _by_weight(title, found):
        if len(chosen) < MOST_SENTENCES and _size(found[n]) < room:
            chosen[n] = found[n]
            room -= _size(found[n]) + 1
    return "".join(chosen[n] + _gap(chosen[n]) for n in sorted(chosen)).rstrip()


def _by_weight(title: str, found: list[str]) -> list[int]:
    """The sentences after the first, by how much of their wording recurs (Luhn 1958), earlier ones favoured."""
    words = [set(_CONTENT.findall(one.casefold())) for one in found]
    counts = Counter(word for some in words for word in some) + Counter(_CONTENT.findall(title.casefold()) * 2)

    def weight(n: int) -> float:
        recurring = math.fsum(math.log(counts[word]) for word in words[n])
        return (0.5 + recurring / math.sqrt(len(words[n]) + 1)) / math.sqrt(n)

    return sorted(range(1, len(found)), key=weight, reverse=True)


def _unwrapped(text: str) -> str:
    return " ".join(_WRAP.sub("", text).split())


def _gap(sentence: str) -> str:
    return "" if sentence[-1] in "。！？｡" else " " if _ENDED.search(sentence) else "\n\n"


def _size(text: str) -> int:
    return len(text.encode())


def _shortened(text: str, most: int) -> str:
    if _size(text) <= most:
        return text
    start = text.encode()[: most - 3].decode(errors="ignore")
    pause = max(start.rfind(mark) for mark in " 、。")
    return (start[:pause] if pause > len(start) // 2 else start) + "…"

"""Leaving out the pairs that would teach a model something false, with a count of each reason."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import regex

from clir.corpus.store import Texts
from clir.errors import ClirError
from clir.text.frequency import frequencies
from clir.text.languages import Pair, language

LONGEST_TEXT = 2000
MOST_PAIRS = 5_000_000

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_NUMBER = regex.compile(r"[0-9]{3,}")
_FEWEST_WORDS = 4
"""Fewer words may be a name or a code, which looks the same in any language."""
_OTHER_LANGUAGES = ("en", "fr", "de", "es", "it", "pt", "nl")
_UNLISTED = 1e-7
_LENGTH_FACTOR = 3.0
_LENGTH_SLACK = 12


@dataclass
class Dropped:
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    turned: bool = False
    """Whether the whole input had its languages the other way round, and was turned."""

    def add(self, reason: str, example: str) -> None:
        self.counts[reason] += 1
        self.examples.setdefault(reason, example)


class _Language:
    def __init__(self, lang: str, other: str) -> None:
        self.script = language(lang).script
        scripts = r"\p{Han}\p{Hiragana}\p{Katakana}" if self.script == "Han" else rf"\p{{{self.script}}}"
        self.letter = regex.compile(r"\p{L}" if self.script == "Unknown" else f"[{scripts}]")
        self.own = frequencies(lang) if self.script == "Latin" else {}
        self.rivals = [frequencies(code) for code in {other, *_OTHER_LANGUAGES} - {lang}] if self.own else []

    def is_foreign(self, text: str) -> bool:
        """Only where there is no doubt: corpora are full of names, code and quotations."""
        if not self.letter.search(text):
            words = _LETTERS.findall(text)
            return len(words) >= _FEWEST_WORDS or (self.script == "Latin" and bool(words))
        words = [word for word in _LETTERS.findall(text[:300].lower()) if len(word) > 1]
        if len(words) < _FEWEST_WORDS or not self.own:
            return False
        own = [self.own.get(word, _UNLISTED) for word in words]
        if 3 * sum(share > 1e-4 for share in own) > 2 * len(words):
            return False
        likelihood = sum(map(math.log, own))
        return any(
            sum(math.log(rival.get(word, _UNLISTED)) for word in words) > likelihood + 3 * len(words)
            for rival in self.rivals
        )


def clean(pairs: Iterable[Texts], pair: Pair, dropped: Dropped) -> list[Texts]:
    distinct: dict[Texts, None] = {}
    for written in pairs:
        source, target = texts = " ".join(written[0].split()), " ".join(written[1].split())
        if not (source and target):
            dropped.add("one side is empty", _shown(texts))
        elif max(len(source), len(target)) > LONGEST_TEXT:
            dropped.add(f"longer than {LONGEST_TEXT:,} characters", _shown(texts))
        elif texts in distinct:
            dropped.add("duplicate", _shown(texts))
        elif source == target and len(_LETTERS.findall(source)) >= _FEWEST_WORDS:
            dropped.add("not translated", _shown(texts))
        elif len(distinct) == MOST_PAIRS:
            raise ClirError(f"there are more than {MOST_PAIRS:,} pairs, which is the limit")
        else:
            distinct[texts] = None
    if not distinct:
        return []

    first, second = _Language(*pair), _Language(*pair.reverse)

    def faults(texts: Texts) -> int:
        return first.is_foreign(texts[0]) + second.is_foreign(texts[1])

    found = list(distinct)
    sample = found[:: len(found) // 500 + 1]
    if sum(map(faults, sample)) > 2 * sum(faults((target, source)) for source, target in sample):
        found, sample = ([(target, source) for source, target in rows] for rows in (found, sample))
        dropped.turned = True
    usual = statistics.median(len(target) / len(source) for source, target in sample)
    kept = []
    for texts in found:
        if faults(texts):
            dropped.add("wrong language" if faults((texts[1], texts[0])) else "columns swapped", _shown(texts))
        elif _misaligned(*texts, usual):
            dropped.add("misaligned", _shown(texts))
        else:
            kept.append(texts)
    return kept


def _misaligned(source: str, target: str, usual: float) -> bool:
    """The lengths are far from their usual ratio, or each side has long numbers and they share none."""
    ratio = (len(target) / usual**0.5 + _LENGTH_SLACK) / (len(source) * usual**0.5 + _LENGTH_SLACK)
    if not 1 / _LENGTH_FACTOR < ratio < _LENGTH_FACTOR:
        return True
    ours, theirs = (_NUMBER.findall(regex.sub(r"(?<=\d)[,. ](?=\d{3})", "", text)) for text in (source, target))
    return bool(ours and theirs) and {number.strip("0") for number in ours}.isdisjoint(n.strip("0") for n in theirs)


def _shown(texts: Texts) -> str:
    return " / ".join(text[:50] + "…" * (len(text) > 50) for text in texts)

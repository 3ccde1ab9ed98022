"""The pairs of phrases that agree with a word alignment (Koehn, Och and Marcu 2003), found and counted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Bitext
from clir.corpus.compact.hashing import first_alike, first_same_pair, hashes
from clir.corpus.compact.kernels import inner, inner_kernel


class Spans(NamedTuple):
    """Occurrences of phrase pairs, by their positions in the corpus."""

    source: Array
    source_length: Array
    target: Array
    target_length: Array

    @classmethod
    def empty(cls, size: int) -> Spans:
        return cls(*(np.empty(size, kind) for kind in (np.int32, np.int8, np.int32, np.int8)))

    @property
    def reverse(self) -> Spans:
        return Spans(self.target, self.target_length, self.source, self.source_length)

    def select(self, which: Array) -> Spans:
        return Spans(*(column[which] for column in self))

    def joined(self, other: Spans) -> Spans:
        return Spans(*(np.append(mine, its.astype(mine.dtype)) for mine, its in zip(self, other, strict=True)))


class Reach(NamedTuple):
    """For each token, the first and last position that it is linked to; `last` is -1 if there is none."""

    first: Array
    last: Array


def reach(bitext: Bitext) -> Reach:
    """Of the source tokens."""
    first = np.full(len(bitext.source.words), np.iinfo(np.int32).max, np.int32)
    last = np.full(len(bitext.source.words), -1, np.int32)
    np.minimum.at(first, bitext.links.source, bitext.links.target)
    np.maximum.at(last, bitext.links.source, bitext.links.target)
    return Reach(first, last)


def extract(bitext: Bitext, longest: int, loose: int) -> Spans:
    """`loose` is the most unlinked tokens that a pair may have at its four edges together."""
    arguments = bitext.source.starts, bitext.target.starts, reach(bitext), reach(bitext.reverse), longest, loose
    spans = Spans.empty(_extract(*arguments, Spans.empty(0)))
    _extract(*arguments, spans)
    return spans


@inner_kernel
def _extract(
    source_starts: Array, target_starts: Array, source: Reach, target: Reach, longest: int, loose: int, spans: Spans
) -> int:
    """Fills `spans` as far as it has room, and returns the room needed."""
    found = 0
    for n in range(len(source_starts) - 1):
        for start in range(source_starts[n], source_starts[n + 1]):
            low, high, leading, trailing = target_starts[n + 1], -1, 0, 0
            for end in range(start, min(start + longest, source_starts[n + 1])):
                if source.last[end] >= 0:
                    low, high, trailing = min(low, source.first[end]), max(high, source.last[end]), 0
                elif high < 0:
                    leading += 1
                else:
                    trailing += 1
                if high < 0 or high - low >= longest or not _closed(target, low, high, start, end):
                    continue
                spare = loose - leading - trailing
                for first in range(low, max(low - spare, target_starts[n]) - 1, -1):
                    if first < low and target.last[first] >= 0:
                        break
                    for last in range(high, min(high + spare - (low - first) + 1, target_starts[n + 1])):
                        if last - first >= longest or (last > high and target.last[last] >= 0):
                            break
                        if found < len(spans.source):
                            spans.source[found], spans.source_length[found] = start, end - start + 1
                            spans.target[found], spans.target_length[found] = first, last - first + 1
                        found += 1
    return found


@inner
def _closed(target: Reach, low: int, high: int, start: int, end: int) -> bool:
    """Whether no target token from `low` to `high` is linked outside `start` to `end`."""
    outside = False
    for at in range(low, high + 1):
        outside |= (target.first[at] < start) | (target.last[at] > end)
    return not outside


class Groups(NamedTuple):
    """For each occurrence, the first that has the same source phrase, the same target phrase, and both."""

    source: Array
    target: Array
    pair: Array

    @property
    def reverse(self) -> Groups:
        return Groups(self.target, self.source, self.pair)


def group(bitext: Bitext, spans: Spans) -> Groups:
    source = first_alike(hashes(bitext.source.words, spans.source, spans.source_length))
    target = first_alike(hashes(bitext.target.words, spans.target, spans.target_length))
    return Groups(source, target, first_same_pair(source, target))

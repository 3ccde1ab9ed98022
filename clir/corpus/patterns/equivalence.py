"""Hierarchical phrase alignment: the equivalent phrases of every sentence pair (Sumita, section 3.2.1).

The trees are shallow. Words make chunks, and a node is a stretch inside one chunk or a run of whole chunks.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Bitext
from clir.corpus.compact.kernels import inner, inner_kernel
from clir.corpus.phrases import extraction
from clir.corpus.phrases.extraction import Reach, Spans
from clir.corpus.sentences.tags import ADPOSITION, AUXILIARY, NOUN, PUNCTUATION, VERB, Tags, tag_corpus

NOMINAL, ADPOSITIONAL, VERBAL, CLOSED = range(4)
"""The categories of phrases. A closed one ends in punctuation, as a sentence does."""

LONGEST_PHRASE = 16

HEAD_LAST = frozenset({"ja", "ko", "tr", "hi"})
CHUNK_RULES = {True: ("[NVA]X+", "D?A*N+"), False: ("X+R?V?", "D?A*N+")}
"""Over tags, and applied in turn; for languages that put the head last, and for the others."""


class Parse(NamedTuple):
    tags: Array
    opens_chunk: Array
    """For each position, and for the end."""
    starts: Array
    reach: Reach
    head_last: bool


def chunk(tags: Array, starts: Array, lang: str) -> Array:
    """What NLTK's `RegexpParser` finds with these rules, but for the whole corpus in one pass of each."""
    text = np.insert(tags, starts, ord(" ")).tobytes().decode()
    for rule in CHUNK_RULES[lang in HEAD_LAST]:
        text = re.sub(rule, lambda found: "<".ljust(len(found[0]), "-"), text)
    return np.not_equal(np.frombuffer(text.replace(" ", "").encode() + b"<", np.uint8), ord("-"))


def parse(bitext: Bitext, tags: Mapping[str, Tags]) -> Parse:
    """Of the source side."""
    lang, starts = bitext.pair.source, bitext.source.starts
    placed = tags[lang].at_position
    return Parse(placed, chunk(placed, starts, lang), starts, extraction.reach(bitext), lang in HEAD_LAST)


@inner
def category(tags: Array, start: int, end: int, head_last: bool) -> int:
    verbal = False
    for at in range(start, end):
        verbal |= (tags[at] == VERB) | (tags[at] == AUXILIARY)
    if tags[end - 1] == PUNCTUATION:
        return CLOSED
    if verbal:
        return VERBAL
    return ADPOSITIONAL if tags[end - 1 if head_last else start] == ADPOSITION else NOMINAL


@inner
def _is_node(tree: Parse, start: int, end: int) -> bool:
    inner = 0
    for at in range(start + 1, end):
        inner += tree.opens_chunk[at]
    return bool(inner == 0 or (tree.opens_chunk[start] and tree.opens_chunk[end]))


@inner
def _corresponds(tree: Parse, start: int, end: int, low: int, high: int) -> bool:
    """No excess: nothing is linked outside `low` to `high`. No deficiency: no noun at an edge lacks a link."""
    outside = False
    for at in range(start, end):
        outside |= (tree.reach.first[at] < low) | (tree.reach.last[at] >= high)
    for at in (start, end - 1):
        outside |= (tree.reach.last[at] < 0) & (tree.tags[at] == NOUN)
    return not outside


@inner
def _whole_chunks(tree: Parse, low: int, high: int) -> tuple[int, int]:
    """Widened over unlinked words of the same chunks, such as articles and auxiliaries."""
    while not tree.opens_chunk[low] and tree.reach.last[low - 1] < 0 and tree.tags[low - 1] != NOUN:
        low -= 1
    while not tree.opens_chunk[high] and tree.reach.last[high] < 0 and tree.tags[high] != NOUN:
        high += 1
    return low, high


@inner
def _are_equivalent(source: Parse, target: Parse, start: int, end: int, low: int, high: int) -> bool:
    if not (_corresponds(source, start, end, low, high) and _corresponds(target, low, high, start, end)):
        return False
    alike = category(source.tags, start, end, source.head_last) == category(target.tags, low, high, target.head_last)
    return end - start == 1 or (alike and _is_node(source, start, end) and _is_node(target, low, high))


@inner_kernel
def _align(source: Parse, target: Parse, spans: Spans) -> int:
    """Fills `spans` as far as it has room, and returns the room needed."""
    found = 0
    for n in range(len(source.starts) - 1):
        for end in range(source.starts[n] + 1, source.starts[n + 1] + 1):
            first, last = target.starts[n + 1], -1
            for start in range(end - 1, max(end - LONGEST_PHRASE, source.starts[n]) - 1, -1):
                first, last = min(first, source.reach.first[start]), max(last, source.reach.last[start])
                if last < 0 or last - first >= 2 * LONGEST_PHRASE:
                    continue
                wide = _whole_chunks(target, first, last + 1)
                if start == source.starts[n] and end == source.starts[n + 1]:
                    wide = target.starts[n], target.starts[n + 1]
                for way, (low, high) in enumerate((wide, (first, last + 1))):
                    if not (way and wide == (low, high)) and _are_equivalent(source, target, start, end, low, high):
                        if found < len(spans.source):
                            spans.source[found], spans.source_length[found] = start, end - start
                            spans.target[found], spans.target_length[found] = low, high - low
                        found += 1
    return found


def equivalent_phrases(source: Parse, target: Parse) -> Spans:
    """Bottom-up: each comes after those that it holds. A word and its translation need not share a category."""
    spans = Spans.empty(_align(source, target, Spans.empty(0)))
    _align(source, target, spans)
    return spans


def chunks(bitext: Bitext, longest: int) -> Spans:
    """The equivalent phrases that fit a phrase table."""
    tags = tag_corpus(bitext)
    spans = equivalent_phrases(parse(bitext, tags), parse(bitext.reverse, tags))
    return spans.select(np.maximum(spans.source_length, spans.target_length) <= longest)

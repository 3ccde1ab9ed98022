"""The phrase table: each source phrase's best translations, with their scores and their ways of being reordered.

A translation is a place in the corpus, which gives it its words and their case at no cost in space.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clir.corpus.compact import hashing
from clir.corpus.compact.arrays import Array, costs, offsets, ranks, tally
from clir.corpus.compact.bitext import Bitext
from clir.corpus.compact.kernels import kernel
from clir.corpus.phrases import extraction
from clir.corpus.phrases import features as f
from clir.corpus.phrases.extraction import Groups, Reach, Spans
from clir.corpus.phrases.language_model import Trie
from clir.corpus.phrases.search import advance

_DISCOUNT = 0.75
_SHORT_PHRASE = 3
_SHORT_SENTENCE = 20
_MOST_HABITS = 2**16


class PhraseTable(NamedTuple):
    keys: Array
    """The hashes of the source phrases, sorted."""
    starts: Array
    """Each one's entries, best first."""
    target: Array
    length: Array
    count: Array  # type: ignore[assignment]
    scores: Array
    """The costs of both phrase probabilities, both lexical weights, and the language model without context."""
    habit: Array
    """Each entry's row of `orientations`."""
    orientations: Array
    """The costs of entering in each way, and then of leaving."""


def lexical_weights(bitext: Bitext, spans: Spans) -> Iterator[Array]:
    """Both ways, each pair's sum of ln mean w(token | each word that it is linked to, or the empty word)."""
    for view, found in ((bitext, spans), (bitext.reverse, spans.reverse)):
        made, links = view.target.words, view.links
        unlinked = np.flatnonzero(np.bincount(links.target, minlength=len(made)) == 0)
        positions = np.append(links.target, unlinked)
        given = np.append(view.source.words[links.source] + 1, np.zeros(len(unlinked), np.int32))
        pairs = hashing.first_same_pair(given, made[positions])
        probabilities = np.bincount(pairs)[pairs] / np.bincount(given)[given]
        sums = np.append(0, np.cumsum(np.log(np.bincount(positions, probabilities) / np.bincount(positions))))
        yield (sums[found.target + found.target_length] - sums[found.target]).astype(np.float32)


def smoothed(counts: Array, sources: Array, targets: Array, kept: Array) -> list[Array]:
    """Of distinct pairs, ln p(t | s) and ln p(s | t) for those kept, by Kneser-Ney (Foster, Kuhn and Johnson 2006)."""
    kinds = [tally(side)[side[kept]].astype(np.float32) for side in (sources, targets)]
    shared = counts[kept].astype(np.float32) - _DISCOUNT + _DISCOUNT * kinds[0] * kinds[1] / len(counts)
    return [np.log(shared / tally(side, counts)[side[kept]], dtype=np.float32) for side in (sources, targets)]


def build(bitext: Bitext, spans: Spans, groups: Groups, language_model: Trie, most: int) -> PhraseTable:
    """`most` is the number of translations that a source phrase keeps."""
    counts = tally(groups.pair)
    pairs = np.flatnonzero(counts).astype(np.int32)
    counts, sources, targets = counts[pairs], groups.source[pairs], groups.target[pairs]
    # A long pair from one long sentence is nearly never met again; short sentences are repeated.
    in_short = np.repeat(bitext.source.lengths <= _SHORT_SENTENCE, bitext.source.lengths)
    kept = (counts > 1) | (spans.source_length[pairs] <= _SHORT_PHRASE) | in_short[spans.source[pairs]]
    scores = smoothed(counts, sources, targets, kept)
    pairs, counts = pairs[kept], counts[kept]
    del sources, targets

    chosen = spans.select(_usual_occurrences(bitext.target.forms, spans, groups.pair)[pairs])
    scores += lexical_weights(bitext, chosen)
    scores.append(score_alone(language_model, bitext.target.words, chosen.target, chosen.target_length))

    weights = f.DEFAULT_WEIGHTS
    merit = weights[f.WORDS] * chosen.target_length + weights[f.RARITY] / counts
    for score, weight in zip(scores, weights[[*range(f.RARITY), f.LANGUAGE]], strict=True):
        merit += weight * score
    keys = hashing.hashes(bitext.source.words, chosen.source, chosen.source_length)
    order = np.lexsort((-merit.astype(np.float32), keys))
    order = order[ranks(keys[order]) < most]
    keys, sizes = np.unique(keys[order], return_counts=True)

    entry = np.full(len(groups.pair), -1, np.int32)
    entry[pairs[order]] = np.arange(len(order))
    return PhraseTable(
        keys,
        offsets(sizes).astype(np.int32),
        chosen.target[order],
        chosen.target_length[order],
        counts[order].clip(max=255).astype(np.uint8),
        np.column_stack([costs(score[order]) for score in scores]),
        *_distinct(_orientations(bitext, spans, entry[groups.pair], len(order))),
    )


def _distinct(rows: Array) -> tuple[Array, Array]:
    """Each row's number among the distinct ones, and those. They are rounded until two bytes can number them."""
    firsts = hashing.first_alike(rows.view(np.uint64).ravel())
    is_first = firsts == np.arange(len(rows))
    distinct, step = rows[is_first], 1
    while len((found := np.unique((distinct // step * step).view(np.uint64), return_inverse=True))[0]) > _MOST_HABITS:
        step += 1
    numbers = found[1].ravel().astype(np.uint16)[np.cumsum(is_first, dtype=np.int32)[firsts] - 1]
    return numbers, found[0].view(np.uint8).reshape(-1, 8).clip(max=255 - step // 2) + step // 2


@kernel
def _usual_occurrences(forms: Array, spans: Spans, firsts: Array) -> Array:
    """At the first occurrence of each pair, one whose case the majority have (Boyer and Moore's vote)."""
    leaders, votes = firsts.copy(), np.zeros(len(firsts), np.int32)
    for n in range(len(firsts)):
        pair = firsts[n]
        if not votes[pair]:
            leaders[pair] = n
        alike = True
        for at in range(spans.target_length[n]):
            alike &= forms[spans.target[n] + at] == forms[spans.target[leaders[pair]] + at]
        votes[pair] += 1 if alike else -1
    return leaders


@kernel
def score_alone(language_model: Trie, words: Array, starts: Array, lengths: Array) -> Array:
    scores = np.zeros(len(starts), np.float32)
    for n in range(len(starts)):
        state = 0
        for at in range(starts[n], starts[n] + lengths[n]):
            score, state = advance(language_model, state, words[at])
            scores[n] += score
    return scores


def _orientations(bitext: Bitext, spans: Spans, entries: Array, size: int) -> Array:
    source, target = extraction.reach(bitext), extraction.reach(bitext.reverse)
    counts = np.zeros((2, size, 4), np.float32)
    linked_before = offsets(source.last >= 0)
    _count_orientations(bitext.source.starts, bitext.target.starts, linked_before, target, spans, entries, counts)
    for side in counts:
        overall = side.sum(axis=0, dtype=np.float64) + 1
        side += 2 * overall / overall.sum()
        side /= side.sum(axis=1, keepdims=True)
        np.log(side, out=side)
    return np.hstack([costs(side) for side in counts])


@kernel
def _count_orientations(
    source_starts: Array,
    target_starts: Array,
    linked_before: Array,
    target: Reach,
    spans: Spans,
    entries: Array,
    counts: Array,
) -> None:
    """By where the nearest linked target token on either side comes from, overlooking unlinked source tokens."""
    n = 0
    for at in range(len(entries)):
        if entries[at] < 0:
            continue
        start, end = spans.source[at], spans.source[at] + spans.source_length[at]
        while start >= source_starts[n + 1]:
            n += 1
        while start < source_starts[n]:
            n -= 1
        for side, step in enumerate((-1, 1)):
            near = spans.target[at] + spans.target_length[at] if side else spans.target[at] - 1
            while target_starts[n] <= near < target_starts[n + 1] and target.last[near] < 0:
                near += step
            if target_starts[n] <= near < target_starts[n + 1]:
                first, last = target.first[near], target.last[near]
            else:
                first = last = source_starts[n + 1] if side else source_starts[n] - 1
            on_left = last < start
            touches = (
                linked_before[last + 1] == linked_before[start]
                if on_left
                else (linked_before[first] == linked_before[end])
            )
            if on_left != side:
                counts[side, entries[at], f.MONOTONE if touches else f.FORWARD_JUMP] += 1
            else:
                counts[side, entries[at], f.SWAP if touches else f.BACKWARD_JUMP] += 1

"""The phrase table: each source phrase's best translations, with their scores and their ways of being reordered.

A translation is a place in the corpus, which gives it its words and their case at no cost in space.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from clir.corpus import phrases
from clir.corpus.arrays import Array, offsets, ranks
from clir.corpus.bitext import Bitext
from clir.corpus.decoding import features as f
from clir.corpus.language_model import Trie, advance
from clir.corpus.phrases import Groups, Reach, Spans

MOST_TRANSLATIONS = 20
_DISCOUNT = 0.75
_SHORT_PHRASE = 3
_SHORT_SENTENCE = 20


class PhraseTable(NamedTuple):
    keys: Array
    """The hashes of the source phrases, sorted."""
    starts: Array
    """Each one's entries, best first."""
    target: Array
    length: Array
    count: Array  # type: ignore[assignment]
    scores: Array
    """Both phrase probabilities, both lexical weights, and the language model's score without context."""
    orientations: Array
    """Entering, then leaving."""


def _bytes(log_probabilities: Array) -> Array:
    return np.asarray(np.clip(np.rint(log_probabilities * -f.STEPS_PER_NAT), 0, 255), np.uint8)


def lexical_weights(bitext: Bitext) -> Array:
    """Running sums over the target of ln mean w(token | each word that it is linked to, or the empty word)."""
    made, size = bitext.target.words, len(bitext.target.vocabulary)
    unlinked = np.flatnonzero(np.bincount(bitext.links.target, minlength=len(made)) == 0)
    positions = np.append(bitext.links.target, unlinked)
    given = np.append(bitext.source.words[bitext.links.source] + 1, np.zeros(len(unlinked), np.int64))
    pairs = phrases.first_alike((given * size + made[positions]).astype(np.uint64))
    probabilities = np.bincount(pairs)[pairs] / np.bincount(given)[given]
    return np.append(0, np.cumsum(np.log(np.bincount(positions, probabilities) / np.bincount(positions))))


def smoothed(counts: Array, given: Array, made: Array) -> Array:
    """ln p(made | given) for distinct pairs, by Kneser-Ney (Foster, Kuhn and Johnson 2006)."""
    background = (np.bincount(made) / len(made)).astype(np.float32)[made]
    kinds, totals = (np.bincount(given, weights).astype(np.float32)[given] for weights in (None, counts))
    return np.asarray(np.log((counts - _DISCOUNT + _DISCOUNT * kinds * background) / totals))


def build(bitext: Bitext, spans: Spans, groups: Groups, language_model: Trie) -> PhraseTable:
    counts = np.bincount(groups.pair)
    pairs = np.flatnonzero(counts).astype(np.int32)
    counts, sources, targets = counts[pairs].astype(np.float32), groups.source[pairs], groups.target[pairs]
    # A long pair from one long sentence is nearly never met again; short sentences are repeated.
    in_short = np.repeat(bitext.source.lengths <= _SHORT_SENTENCE, bitext.source.lengths)
    kept = (counts > 1) | (spans.source_length[pairs] <= _SHORT_PHRASE) | in_short[spans.source[pairs]]
    scores = [smoothed(counts, sources, targets)[kept], smoothed(counts, targets, sources)[kept]]
    pairs, counts = pairs[kept], counts[kept]
    del sources, targets

    chosen = spans.select(_usual_occurrences(bitext.target.forms, spans, groups.pair)[pairs])
    for view, found in ((bitext, chosen), (bitext.reverse, chosen.reverse)):
        sums = lexical_weights(view)
        scores.append((sums[found.target + found.target_length] - sums[found.target]).astype(np.float32))
    scores.append(score_alone(language_model, bitext.target.words, chosen.target, chosen.target_length))

    weights = f.DEFAULT_WEIGHTS
    merit = weights[f.WORDS] * chosen.target_length + weights[f.RARITY] / counts
    for score, weight in zip(scores, weights[[*range(f.RARITY), f.LANGUAGE]], strict=True):
        merit += weight * score
    keys = phrases.hashes(bitext.source.words, chosen.source, chosen.source_length)
    order = np.lexsort((-merit.astype(np.float32), keys))
    order = order[ranks(keys[order]) < MOST_TRANSLATIONS]
    keys, sizes = np.unique(keys[order], return_counts=True)

    entry = np.full(len(groups.pair), -1, np.int32)
    entry[pairs[order]] = np.arange(len(order))
    return PhraseTable(
        keys,
        offsets(sizes).astype(np.int32),
        chosen.target[order],
        chosen.target_length[order],
        counts[order].clip(max=255).astype(np.uint8),
        np.column_stack([_bytes(score[order]) for score in scores]),
        _orientations(bitext, spans, entry[groups.pair], len(order)),
    )


@njit(cache=True, nogil=True)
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


@njit(cache=True, nogil=True)
def score_alone(language_model: Trie, words: Array, starts: Array, lengths: Array) -> Array:
    scores = np.zeros(len(starts), np.float32)
    for n in range(len(starts)):
        state = 0
        for at in range(starts[n], starts[n] + lengths[n]):
            score, state = advance(language_model, state, words[at])
            scores[n] += score
    return scores


def _orientations(bitext: Bitext, spans: Spans, entries: Array, size: int) -> Array:
    source, target = phrases.reach(bitext), phrases.reach(bitext.reverse)
    counts = np.zeros((2, size, 4), np.float32)
    linked_before = offsets(source.last >= 0)
    _count_orientations(bitext.source.starts, bitext.target.starts, linked_before, target, spans, entries, counts)
    for side in counts:
        overall = side.sum(axis=0, dtype=np.float64) + 1
        side += 2 * overall / overall.sum()
        side /= side.sum(axis=1, keepdims=True)
        np.log(side, out=side)
    return np.hstack([_bytes(side) for side in counts])


@njit(cache=True, nogil=True)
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

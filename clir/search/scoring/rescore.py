"""Scoring the best candidates again, from their stored terms and vectors.

The back ends only find candidates. The order comes from here, so it is the same on both.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clir.search.planning.plan import Plan
from clir.search.planning.query import Word
from clir.search.weights import Weights
from clir.text.encoder import Vectors, unit, unpack

Floats = NDArray[np.float64]
_PART_LENGTH = 1.5
_LEAD = 15
"""Terms. Over this many, the bonus for an early match falls to a third."""
_STRIDE = 6
"""Terms. A window is three strides: about a sentence."""


class Lexical(NamedTuple):
    """A row for each passage."""

    matches: Floats
    """What each of the plan's alternatives scored."""
    words: Sequence[Word]
    scores: Floats
    """What each of those words scored."""
    window: Floats
    """The worth of the query words that stand together in the best window."""


def lexical(plan: Plan, rows: Sequence[Any], weights: Weights) -> Lexical:
    """BM25 in which each word scores as its best alternative."""
    groups = [group for group in plan.groups if group.alternatives]
    keys = [one.key for group in groups for one in group.alternatives]
    if not keys:
        return Lexical(np.zeros((len(rows), 0)), [], np.zeros((len(rows), 0)), np.zeros(len(rows)))
    values = np.array([value for group in groups for value in group.values])
    sizes = [len(group.alternatives) for group in groups]
    row, alternative, position = _occurrences(keys, [(r.terms + r.extras + r.translated).split() for r in rows])

    counted = 1 + weights.lead * np.exp(-position / _LEAD)
    frequency = np.bincount(row * len(keys) + alternative, counted, len(rows) * len(keys)).reshape(len(rows), -1)
    length = np.array([r.terms.count(" ") for r in rows]) / max(plan.counts.mean_length, 1)
    # A page of a long document is as long as it was cut, which says nothing about it.
    length = np.where([r.is_part for r in rows], length.clip(max=_PART_LENGTH), length)
    saturation = weights.k1 * (1 - weights.b + weights.b * length)[:, None]
    matches = values * frequency * (weights.k1 + 1) / (frequency + saturation)
    scores = np.maximum.reduceat(matches, np.cumsum([0, *sizes[:-1]]), axis=1)

    group = np.repeat(np.arange(len(groups)), sizes)[alternative]
    strides = np.zeros((len(rows), position.max(initial=0) // _STRIDE + 3, len(groups)), np.float32)
    np.maximum.at(strides, (row, position // _STRIDE, group), values.astype(np.float32)[alternative])
    windows = np.maximum(np.maximum(strides[:, :-2], strides[:, 1:-1]), strides[:, 2:])
    window = (windows @ np.ones(len(groups), np.float32)).max(axis=1).astype(np.float64)
    return Lexical(matches, [group.word for group in groups], scores, window)


def total(languages: Sequence[Lexical], weights: Weights) -> Floats:
    """A word that most candidates have says little about which of them is the best."""
    having: Counter[Word] = Counter()
    for one in languages:
        having.update(dict(zip(one.words, np.count_nonzero(one.scores, axis=0).tolist(), strict=True)))
    fading = -weights.crowding / sum(len(one.window) for one in languages)
    return np.concatenate(
        [
            one.scores @ np.exp([fading * having[word] for word in one.words]) + weights.window * one.window
            for one in languages
        ]
    )


def _occurrences(keys: Sequence[str], texts: Sequence[Sequence[str]]) -> tuple[NDArray[np.intp], ...]:
    """The text, the key and the position of every match."""
    phrases = [key.split() for key in keys]
    number = dict(zip(dict.fromkeys(itertools.chain.from_iterable(phrases)), itertools.count(1)))
    ends = np.cumsum([len(text) for text in texts])
    terms = np.fromiter(map(number.get, itertools.chain.from_iterable(texts), itertools.repeat(0)), np.intp, ends[-1])
    places = terms.nonzero()[0]
    at, key = (terms[places, None] == np.array([number[phrase[0]] for phrase in phrases])).nonzero()
    place = places[at]
    for offset in range(1, max(map(len, phrases))):
        wanted = np.array([number[phrase[offset]] if offset < len(phrase) else 0 for phrase in phrases])[key]
        goes_on = (wanted == 0) | (terms.take(place + offset, mode="clip") == wanted)
        place, key = place[goes_on], key[goes_on]
    text = ends.searchsorted(place, side="right")
    return text, key, place - np.append(0, ends)[text]


def cosines(packed: Sequence[bytes | None], query: Vectors) -> Floats:
    """For each passage, its own cosine and its best sentence's; NaN where it has no vectors."""
    found = np.full((len(packed), 2), np.nan)
    if present := [n for n, vectors in enumerate(packed) if vectors]:
        blocks = [vectors for vectors in packed if vectors]
        sentences = unpack(b"".join(blocks), len(query))
        sizes = np.array([len(block) // len(query) for block in blocks])
        starts = sizes.cumsum() - sizes
        sums = [sentences[start : start + size].sum(axis=0) for start, size in zip(starts, sizes, strict=True)]
        found[present, 0] = unit(np.array(sums)) @ query
        found[present, 1] = np.maximum.reduceat(sentences @ query, starts)
    return found


def fuse(words: Floats, meaning: Floats, names: float, weights: Weights) -> Floats:
    """Add the lexical score, as a share of the best, and the cosines.

    The cosines count for more where even the best lexical score is low. The encoder knows few names, so they count for
    less the more of the query's weight lies in names. A passage without vectors gets the cosine that is usual for its
    lexical score, so that it is neither buried nor favoured.
    """
    best = max(float(words.max(initial=0)), 1e-9)
    share = words / best
    closeness = meaning @ np.array([weights.document_cosine, weights.sentence_cosine])
    missing = np.isnan(closeness)
    if missing.all():
        return share
    if missing.any():
        order = share[~missing].argsort()
        closeness[missing] = np.interp(share[missing], share[~missing][order], np.sort(closeness[~missing]))
    trust = (1 - weights.names_discount * names) * min(2, math.sqrt(weights.usual_score / best))
    most = 1 + trust * (weights.document_cosine + weights.sentence_cosine)
    return (share + trust * closeness.clip(min=0)) / most  # type: ignore[no-any-return]

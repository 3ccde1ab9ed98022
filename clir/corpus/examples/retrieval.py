"""The nearest examples under Sumita's distance, exactly, without matching the input against most of them.

Two words agree in N - K of the thesaurus's N levels, so the distance falls as the levels in which aligned words agree
add up. The same sum with word order ignored can only be greater, and an inverted index gives it for every example at
once. DP matching is then run in the order of that bound, until no example that is left can be nearer.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from clir.corpus.arrays import Array, offsets
from clir.corpus.bitext import Side
from clir.corpus.examples.thesaurus import NO_CLASS

_MOST_REPEATS = 4
"""A word's or class's first so many uses in a sentence have a list each; the last list stands for all the rest."""


class Index(NamedTuple):
    words: Array
    starts: Array
    classes: Array
    """For each word of the corpus."""
    by_length: Array
    """The examples, shortest first. Postings are places in this order."""
    length_starts: Array
    posting_starts: Array
    """For each word and then each class, and each repeat of it."""
    postings: Array


class Query(NamedTuple):
    words: Array
    classes: Array


def build(side: Side, classes: Array) -> Index:
    by_length = np.argsort(side.lengths, kind="stable").astype(np.int32)
    lists = (len(classes) + int(classes.max(initial=0)) + 1) * _MOST_REPEATS
    index = Index(
        side.words,
        side.starts,
        classes,
        by_length,
        offsets(np.bincount(side.lengths)),
        np.zeros(lists + 1, np.int64),
        np.empty(0, np.int32),
    )
    sizes = np.zeros(lists, np.int64)
    _post(index, sizes)
    index = index._replace(posting_starts=offsets(sizes), postings=np.empty(sizes.sum(), np.int32))
    _post(index, index.posting_starts.copy())
    return index


@njit(cache=True, nogil=True)
def _post(index: Index, ends: Array) -> None:
    """Moves the end of each list along, and fills the lists if there is room for them."""
    seen = np.zeros(len(ends) // _MOST_REPEATS, np.int32)
    latest = np.full(len(seen), -1, np.int32)
    for place, example in enumerate(index.by_length):
        for word in index.words[index.starts[example] : index.starts[example + 1]]:
            for level in range(-1, index.classes.shape[1]):
                if level >= 0 and index.classes[word, level] == NO_CLASS:
                    break
                node = word if level < 0 else len(index.classes) + index.classes[word, level]
                seen[node] = seen[node] + 1 if latest[node] == place else 0
                latest[node] = place
                if seen[node] < _MOST_REPEATS:
                    if len(index.postings):
                        index.postings[ends[node * _MOST_REPEATS + seen[node]]] = place
                    ends[node * _MOST_REPEATS + seen[node]] += 1


@njit(cache=True, inline="always")
def dist(agreement: int, height: int, lengths: int) -> float:
    """(I + D + 2 ΣSEMDIST) / (L_input + L_example), given the sum of N - K over the aligned words (Sumita, eq. 1)."""
    return 1 - 2 * agreement / (height * lengths)


@njit(cache=True, nogil=True)
def match(index: Index, query: Query, example: int, table: Array) -> int:
    """DP matching: `table[j, i]` becomes the most agreement of j words of the example with i of the input."""
    first, length, depth = index.starts[example], len(query.words), index.classes.shape[1]
    for j in range(index.starts[example + 1] - first):
        word, best = index.words[first + j], 0
        general = index.classes[word, 0]
        for i in range(length):
            levels = 0
            if query.words[i] == word:
                levels = depth + 1
            elif query.classes[i, 0] == general:
                while levels < depth and NO_CLASS != query.classes[i, levels] == index.classes[word, levels]:
                    levels += 1
            best = max(best, table[j, i + 1], table[j, i] + levels)
            table[j + 1, i + 1] = best
    return int(table[index.starts[example + 1] - first, length])


@njit(cache=True, nogil=True)
def empty_table(index: Index, query: Query) -> Array:
    return np.zeros((len(index.length_starts), len(query.words) + 1), np.int32)


def common_words(index: Index, query: Query, example: int) -> list[tuple[int, int]]:
    """The places, in the input and in the example, of the words that the matching leaves unchanged."""
    table = empty_table(index, query)
    match(index, query, example, table)
    words = index.words[index.starts[example] : index.starts[example + 1]]
    common, i, j = [], len(query.words), len(words)
    while i and j:
        same = query.words[i - 1] == words[j - 1]
        if same:
            common.append((i - 1, j - 1))
        if not same and table[j, i] == table[j, i - 1]:
            i -= 1
        elif not same and table[j, i] == table[j - 1, i]:
            j -= 1
        else:
            i, j = i - 1, j - 1
    return common[::-1]


@njit(cache=True, nogil=True)
def _weighted_lists(index: Index, query: Query) -> dict[int, int]:
    """The lists of the input's words and classes, and the levels of agreement that being on each may bring."""
    seen: dict[int, int] = {-1: 0}
    weights: dict[int, int] = {0: 0}
    for i, word in enumerate(query.words):
        levels = int((query.classes[i] != NO_CLASS).sum())
        for level in range(-1 if word < len(index.classes) else 0, levels):
            node = word if level < 0 else len(index.classes) + query.classes[i, level]
            seen[node] = seen[node] + 1 if node in seen else 0
            key = node * _MOST_REPEATS + min(seen[node], _MOST_REPEATS - 1)
            if key + 1 < len(index.posting_starts):
                weight = index.classes.shape[1] + 1 - levels if level < 0 else 1
                weights[key] = weights[key] + weight if key in weights else weight
    return weights


@njit(cache=True, nogil=True)
def _bounds(index: Index, query: Query, low: int, high: int) -> Array:
    """The most agreement that each example from `low` to `high` in length order can have."""
    bounds = np.zeros(high - low, np.int16)
    for key, weight in _weighted_lists(index, query).items():
        places = index.postings[index.posting_starts[key] : index.posting_starts[key + 1]]
        for at in range(np.searchsorted(places, low), np.searchsorted(places, high)):
            bounds[np.uint32(places[np.uint64(at)] - low)] += weight
    return bounds


@njit(cache=True, nogil=True)
def nearest(index: Index, query: Query, limit: float, most: int) -> tuple[Array, Array]:
    """Up to `most` examples no further than `limit`, which is below 1, nearest first; and their distances."""
    length, height = len(query.words), index.classes.shape[1] + 1
    limit += 1e-9
    end = min(int(length * (1 + limit) / (1 - limit)) + 1, len(index.length_starts) - 1)
    shortest = min(int(np.ceil(length * (1 - limit) / (1 + limit))), end)
    low = index.length_starts[shortest]
    bounds = _bounds(index, query, low, index.length_starts[end])
    places, least, found = np.empty(len(bounds), np.int32), np.empty(len(bounds)), 0
    for other in range(shortest, end):
        needed = np.int16(np.ceil((1 - limit) * height * (length + other) / 2))
        for at in range(index.length_starts[other] - low, index.length_starts[other + 1] - low):
            if bounds[np.uint64(at)] >= needed:
                places[found], least[found] = low + at, dist(bounds[at], height, length + other)
                found += 1

    table = empty_table(index, query)
    examples, distances = np.full(most, -1), np.full(most, limit)
    for at in np.argsort(least[:found], kind="mergesort"):
        if least[at] >= distances[-1]:
            break
        example = index.by_length[places[at]]
        lengths = length + index.starts[example + 1] - index.starts[example]
        distance = dist(match(index, query, example, table), height, lengths)
        if distance < distances[-1]:
            rank = most - 1
            while rank and distances[rank - 1] > distance:
                examples[rank], distances[rank] = examples[rank - 1], distances[rank - 1]
                rank -= 1
            examples[rank], distances[rank] = example, distance
    return examples[examples >= 0], distances[examples >= 0]

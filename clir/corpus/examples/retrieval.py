"""The nearest examples under Sumita's distance, exactly, without matching the input against most of them.

Two words agree in N - K of the thesaurus's N levels, so the distance falls as the levels in which aligned words agree
add up. The same sum with word order ignored can only be greater, and an inverted index gives it for every example at
once. DP matching is then run in rings of that bound, until no example that is left can be nearer.
"""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, offsets
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.kernels import bisect, helper, inner, inner_loop, kernel
from clir.corpus.examples.thesaurus import NO_CLASS

_MOST_REPEATS = 4
"""A word's or class's first so many uses in a sentence have a list each; the last list stands for all the rest."""
_RING = 0.04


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


@kernel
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


@inner
def dist(agreement: int, height: int, lengths: int) -> float:
    """(I + D + 2 ΣSEMDIST) / (L_input + L_example), given the sum of N - K over the aligned words (Sumita, eq. 1)."""
    return 1 - 2 * agreement / (height * lengths)


@inner_loop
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


@helper
def empty_table(index: Index, query: Query) -> Array:
    return np.zeros((len(index.length_starts), len(query.words) + 1), np.int32)


@kernel
def _matched(index: Index, query: Query, example: int) -> Array:
    table = empty_table(index, query)
    match(index, query, example, table)
    return table


def common_words(index: Index, query: Query, example: int) -> list[tuple[int, int]]:
    """The places, in the input and in the example, of the words that the matching leaves unchanged."""
    table = _matched(index, query, example)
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


def nearest(index: Index, query: Query, limit: float, most: int) -> tuple[Array, Array]:
    """Up to `most` examples no further than `limit`, which is below 1, nearest first; and their distances."""
    limit += 1e-9
    end = min(int(len(query.words) * (1 + limit) / (1 - limit)) + 1, len(index.length_starts) - 1)
    shortest = min(math.ceil(len(query.words) * (1 - limit) / (1 + limit)), end)
    bounds = _bounds(index, _weighted_lists(index, query), *index.length_starts[[shortest, end]])
    examples, distances = np.full(most, -1), np.full(most, limit)
    _match_in_rings(index, query, bounds, shortest, end, examples, distances)
    return examples[examples >= 0], distances[examples >= 0]


def _weighted_lists(index: Index, query: Query) -> Array:
    """Rows of a list of the input's words and classes, and the levels of agreement that being on it may bring."""
    words, depth = index.classes.shape
    seen, weights = Counter[int](), Counter[int]()
    for word, classes in zip(query.words.tolist(), query.classes.tolist(), strict=True):
        nodes = {words + each: 1 for each in classes if each != NO_CLASS}
        if word < words:
            nodes[word] = depth + 1 - len(nodes)
        for node, weight in nodes.items():
            weights[node * _MOST_REPEATS + min(seen[node], _MOST_REPEATS - 1)] += weight
            seen[node] += 1
    return np.array([row for row in weights.items() if row[0] + 1 < len(index.posting_starts)], int).reshape(-1, 2)


@kernel
def _bounds(index: Index, lists: Array, low: int, high: int) -> Array:
    """The most agreement that each example from `low` to `high` in length order can have."""
    bounds = np.zeros(high - low, np.int16)
    for row in lists:
        places, weight = index.postings[index.posting_starts[row[0]] : index.posting_starts[row[0] + 1]], row[1]
        for at in range(bisect(places, low), bisect(places, high)):
            bounds[np.uint32(places[np.uint64(at)] - low)] += weight
    return bounds


@kernel
def _match_in_rings(
    index: Index, query: Query, bounds: Array, shortest: int, end: int, examples: Array, distances: Array
) -> None:
    """The examples whose bounds are best go first, so that a near one is found early and rules out the rest."""
    table, height, low = empty_table(index, query), index.classes.shape[1] + 1, index.length_starts[shortest]
    highest = np.full(end, 2**15 - 1)  # for each length, of the bounds that are left
    reach = 0.0
    while reach < distances[-1]:
        reach += _RING
        for other in range(shortest, end):
            lengths = len(query.words) + other
            needed = (1 - min(reach, distances[-1])) * height * lengths / 2
            if highest[other] < needed:
                continue
            first, wanted, left = index.length_starts[other], math.ceil(needed), 0
            own = bounds[first - low : index.length_starts[other + 1] - low]
            for at in range(len(own)):
                if own[at] >= wanted:
                    if dist(own[at], height, lengths) < distances[-1]:
                        example = index.by_length[first + at]
                        _rank(examples, distances, example, dist(match(index, query, example, table), height, lengths))
                    own[at] = -1
                left = max(left, own[at])
            highest[other] = left


@inner
def _rank(examples: Array, distances: Array, example: int, distance: float) -> None:
    rank = len(examples)
    while rank and distances[rank - 1] > distance:
        rank -= 1
        if rank + 1 < len(examples):
            examples[rank + 1], distances[rank + 1] = examples[rank], distances[rank]
        examples[rank], distances[rank] = example, distance

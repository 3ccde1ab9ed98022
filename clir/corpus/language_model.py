"""An n-gram language model with interpolated, modified Kneser-Ney smoothing (Chen and Goodman).

The n-grams are the nodes of a trie, numbered level by level, so that a node's children are a sorted run. Node 0 is the
empty context and node 1 + w is the word w. After the vocabulary come the unknown word and the two sentence ends.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from clir.corpus import arrays as stored
from clir.corpus.arrays import Array, Arrays, nest, offsets, under
from clir.corpus.vocabulary import Vocabulary, number

ORDER = 4


class Trie(NamedTuple):
    word: Array
    log_probability: Array
    suffix: Array
    """The node without the first word."""
    children: Array
    """Where each node's children start. This and `log_backoff` leave out the longest n-grams."""
    log_backoff: Array


class LanguageModel:
    def __init__(self, vocabulary: Vocabulary, trie: Trie) -> None:
        self.vocabulary, self.trie = vocabulary, trie

    @classmethod
    def train(cls, sentences: Iterable[Sequence[str]], order: int = ORDER) -> LanguageModel:
        strings, words, starts = number(sentences)
        return cls(Vocabulary.of(strings), estimate(words, starts, len(strings), order))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> LanguageModel:
        return cls(Vocabulary(under("vocabulary", arrays)), Trie(**under("ngrams", arrays)))

    def arrays(self) -> Arrays:
        return nest("vocabulary", self.vocabulary.arrays) | nest("ngrams", self.trie._asdict())

    @classmethod
    def load(cls, path: Path) -> LanguageModel:
        return cls.from_arrays(stored.load(path))

    def save(self, path: Path) -> None:
        stored.save(self.arrays(), path)

    def log_probabilities(self, tokens: Sequence[str]) -> Array:
        """The natural logarithm for each token, and then for the end of the sentence."""
        return _score_sentence(self.trie, self.vocabulary.numbers(tokens))

    def score(self, tokens: Sequence[str]) -> float:
        """ln P(sentence). Divide by `len(tokens) + 1` to compare sentences of different lengths."""
        return float(self.log_probabilities(tokens).sum())


class _Level(NamedTuple):
    """The distinct n-grams of one length. `context` and `suffix` count from the start of the level below."""

    word: Array
    context: Array
    suffix: Array
    occurrences: Array
    opens_sentence: Array


def _count(words: Array, starts: Array, size: int, order: int) -> list[_Level]:
    opening, closing = size - 2, size - 1
    text = np.insert(words, np.repeat(starts, 2)[1:-1], np.tile([opening, closing], len(starts) - 1))
    every, nothing = np.arange(size), np.zeros(size, np.int64)
    levels = [_Level(every, nothing, nothing, np.bincount(text, minlength=size), every == opening)]
    ending_at = text.astype(np.int64)
    places = np.arange(len(text))
    for _ in range(order - 1):
        places = places[text[places] != closing] + 1
        keys, which, counts = np.unique(
            ending_at[places - 1] * size + text[places], return_inverse=True, return_counts=True
        )
        suffix = np.empty(len(keys), np.int64)
        suffix[which] = ending_at[places]
        ending_at[places] = which
        levels.append(_Level(keys % size, keys // size, suffix, counts, levels[-1].opens_sentence[keys // size]))
    return levels


def discounts(counts: Array) -> Array:
    """What is taken from a count of 0, 1, 2 and 3 or more (Chen and Goodman, eq. 26), kept sane for tiny texts."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5].clip(1)
    k = np.arange(1, 4)
    return np.append(0, np.clip(k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3], 0.1 * k, 0.95 * k))


def estimate(words: Array, starts: Array, vocabulary_size: int, order: int = ORDER) -> Trie:
    """From numbered sentences, of which there is at least one. The order is 2 or more."""
    size = vocabulary_size + 3
    levels = _count(words, starts, size, order)
    first_node = offsets([1, *(len(level.word) for level in levels)])
    lower = np.array([1 / size])
    probabilities, suffixes, backoffs, families = [np.ones(1)], [np.zeros(1)], [], []
    for n, level in enumerate(levels):
        counts = level.occurrences
        if n + 1 < order:  # a shorter n-gram counts once for each word that it follows
            followed = np.bincount(levels[n + 1].suffix, minlength=len(counts))
            counts = np.where(level.opens_sentence & (n > 0), counts, followed)
        taken = discounts(counts)[np.minimum(counts, 3)]
        totals = np.bincount(level.context, counts, len(lower))
        backoff = np.where(totals > 0, np.bincount(level.context, taken, len(lower)) / totals.clip(1), 1)
        families.append(np.bincount(level.context, minlength=len(lower)))
        lower = (counts - taken) / totals[level.context] + backoff[level.context] * lower[level.suffix]
        probabilities.append(lower)
        backoffs.append(backoff)
        suffixes.append(first_node[n] + level.suffix)
    return Trie(
        np.concatenate([[0], *(level.word for level in levels)]).astype(np.int32),
        np.log(np.concatenate(probabilities)).astype(np.float32),
        np.concatenate(suffixes).astype(np.int32),
        (1 + offsets(np.concatenate(families))).astype(np.int32),
        np.log(np.concatenate(backoffs)).astype(np.float32),
    )


@njit(cache=True, inline="always")
def sentence_ends(trie: Trie) -> tuple[int, int]:
    """The state in which a sentence starts, and the word that ends it."""
    return trie.children[1] - 2, trie.children[1] - 2


@njit(cache=True, inline="always")
def advance(trie: Trie, state: int, word: int) -> tuple[float, int]:
    """ln P(word | state), and the state after it. A state is the node of the longest known context."""
    backed_off = 0.0
    node = 1 + word
    while state:
        low, end = trie.children[state], trie.children[state + 1]
        left = end - low
        while left > 1:
            half = left >> 1
            low += half * (trie.word[low + half] <= word)
            left -= half
        if left and trie.word[low] == word:
            node = low
            break
        backed_off += trie.log_backoff[state]
        state = trie.suffix[state]
    return backed_off + trie.log_probability[node], node if node < len(trie.log_backoff) else trie.suffix[node]


@njit(cache=True, nogil=True)
def _score_sentence(trie: Trie, words: Array) -> Array:
    scores = np.empty(len(words) + 1)
    state, closing = sentence_ends(trie)
    for at in range(len(scores)):
        scores[at], state = advance(trie, state, words[at] if at < len(words) else closing)
    return scores

"""An n-gram language model with interpolated, modified Kneser-Ney smoothing (Chen and Goodman).

The n-grams are the nodes of a trie, numbered level by level, so that a node's children are a sorted run. Node 0 is the
empty context and node 1 + w is the word w. After the vocabulary come the unknown word and the two sentence ends.

The selector scores a search's translations with it, so this module is plain Python: the decoder compiles `advance`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import STEPS_PER_NAT, Array, Arrays, costs, offsets, under
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.text.languages import Pair

ORDER = 4
_FEWEST_TO_PRUNE = 100_000
_SHORT_SENTENCE = 12


class Trie(NamedTuple):
    word: Array
    cost: Array
    suffix: Array
    """The node without the first word."""
    children: Array
    """Where each node's children start. This and `backoff_cost` leave out the longest n-grams."""
    backoff_cost: Array


class LanguageModel:
    def __init__(self, vocabulary: Vocabulary, trie: Trie) -> None:
        self._vocabulary = vocabulary
        self._trie = Trie._make(column.data for column in trie)  # a memoryview is indexed faster than an array

    def log_probabilities(self, tokens: Sequence[str]) -> Array:
        """The natural logarithm for each lower-case token, and then for the end of the sentence."""
        scores = []
        state, closing = sentence_ends(self._trie)
        for word in (*map(self._vocabulary.find, tokens), closing):
            score, state = advance(self._trie, state, word)
            scores.append(score)
        return np.array(scores)


def language_model(arrays: Arrays, pair: Pair) -> LanguageModel:
    """For `Models.open`: that of the target language."""
    own = under(pair.target, arrays)
    return LanguageModel(Vocabulary(under("vocabulary", own)), Trie(**under("ngrams", own)))


class _Level(NamedTuple):
    """The distinct n-grams of one length. `context` and `suffix` count from the start of the level below."""

    word: Array
    context: Array
    suffix: Array
    occurrences: Array
    opens_sentence: Array
    kept: Array


def _count(side: Side, size: int, order: int) -> list[_Level]:
    """A large corpus loses the rarest long n-grams, except those of short sentences, which are often met again."""
    opening, closing = size - 2, size - 1
    text = side.bracketed(opening, closing)
    spared = np.repeat((side.lengths <= _SHORT_SENTENCE) | (side.size < _FEWEST_TO_PRUNE), side.lengths + 2)
    every, nothing = np.arange(size), np.zeros(size, np.int64)
    levels = [_Level(every, nothing, nothing, np.bincount(text, minlength=size), every == opening, every >= 0)]
    ending_at = text.astype(np.int64)
    places = np.arange(len(text))
    for length in range(2, order + 1):
        places = places[text[places] != closing] + 1
        keys, which, counts = np.unique(
            ending_at[places - 1] * size + text[places], return_inverse=True, return_counts=True
        )
        suffix = np.empty(len(keys), np.int64)
        suffix[which] = ending_at[places]
        ending_at[places] = which
        context = keys // size
        kept = (counts > 1) | (length == 2) | ((length == 3) & (levels[-1].occurrences[context] > 1))
        kept[which[spared[places]]] = True
        levels.append(_Level(keys % size, context, suffix, counts, levels[-1].opens_sentence[context], kept))
    return levels


def discounts(counts: Array) -> Array:
    """What is taken from a count of 0, 1, 2 and 3 or more (Chen and Goodman, eq. 26), kept sane for tiny texts."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5].clip(1)
    k = np.arange(1, 4)
    return np.append(0, np.clip(k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3], 0.1 * k, 0.95 * k))


def estimate(side: Side, order: int = ORDER) -> Trie:
    """There is at least one sentence, and the order is 2 or more. An n-gram that is not kept is wholly discounted."""
    size = len(side.vocabulary) + 3
    levels = _count(side, size, order)
    lower, lower_kept, lower_nodes = np.array([1 / size]), np.ones(1, bool), np.zeros(1, np.int64)
    probabilities, suffixes, backoffs, families = [np.ones(1)], [lower_nodes], [], []
    for n, level in enumerate(levels):
        counts, kept = level.occurrences, level.kept
        if n + 1 < order:  # a shorter n-gram counts once for each word that it follows
            followed = np.bincount(levels[n + 1].suffix, minlength=len(counts))
            counts = np.where(level.opens_sentence & (n > 0), counts, followed)
        taken = np.where(kept, discounts(counts)[np.minimum(counts, 3)], counts)
        totals = np.bincount(level.context, counts, len(lower))
        backoff = np.where(totals > 0, np.bincount(level.context, taken, len(lower)) / totals.clip(1), 1)
        families.append(np.bincount(level.context[kept], minlength=len(lower))[lower_kept])
        backoffs.append(backoff[lower_kept])
        suffixes.append(lower_nodes[level.suffix[kept]])
        lower = (counts - taken) / totals[level.context] + backoff[level.context] * lower[level.suffix]
        lower_kept, lower_nodes = kept, lower_nodes.max(initial=0) + np.cumsum(kept)
        probabilities.append(lower[kept])
    return Trie(
        np.concatenate([[0], *(level.word[level.kept] for level in levels)]).astype(np.int32),
        costs(np.log(np.concatenate(probabilities))),
        np.concatenate(suffixes).astype(np.int32),
        (1 + offsets(np.concatenate(families))).astype(np.int32),
        costs(np.log(np.concatenate(backoffs))),
    )


def sentence_ends(trie: Trie) -> tuple[int, int]:
    """The state in which a sentence starts, and the word that ends it."""
    return trie.children[1] - 2, trie.children[1] - 2


def advance(trie: Trie, state: int, word: int) -> tuple[float, int]:
    """ln P(word | state), and the state after it. A state is the node of the longest known context."""
    cost = 0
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
        cost += trie.backoff_cost[state]
        state = trie.suffix[state]
    cost += trie.cost[node]
    return cost * (-1 / STEPS_PER_NAT), node if node < len(trie.backoff_cost) else trie.suffix[node]

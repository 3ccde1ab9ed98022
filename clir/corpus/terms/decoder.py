"""Translating index terms. They have no order to get right, so all there is to choose is where to cut them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np

from clir.corpus.compact.arrays import STEPS_PER_NAT, Array, Arrays, offsets, under
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.hashing import mix
from clir.corpus.compact.kernels import bisect, inner, kernel
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.phrases import features as f
from clir.corpus.phrases.recipes import PROCESSED
from clir.corpus.phrases.table import PhraseTable
from clir.text.languages import Pair

_UNKNOWN = -8.0
"""The score of a term that is left to the fallback: about that of the rarest translation."""


class TermDecoder:
    """For `Models.open`."""

    def __init__(self, arrays: Arrays, pair: Pair) -> None:
        self._vocabulary = Vocabulary(under(f"{pair.source}.vocabulary", arrays))
        self._target = Side.from_arrays(under(pair.target, arrays))
        self._table = PhraseTable(**under(f"{pair}.phrases", arrays))

    def translate(self, texts: Sequence[Sequence[str]], fallback: Callable[[str], Sequence[str]]) -> list[list[str]]:
        terms, starts = list(chain.from_iterable(texts)), offsets(list(map(len, texts)))
        words, longest = self._vocabulary.numbers(terms), PROCESSED.longest_phrase
        found, ends = _best_cuts(self._table, self._target.forms, f.DEFAULT_WEIGHTS, words, starts, longest)
        forms = found.tolist()
        spelt = {form: [self._target.spellings[form]] if form >= 0 else fallback(terms[~form]) for form in set(forms)}
        return [[term for form in forms[start:end] for term in spelt[form]] for start, end in pairwise(ends.tolist())]


@inner
def _score(table: PhraseTable, weights: Array, entry: int) -> float:
    """The weighted features of a phrase pair out of context."""
    cost = weights[f.LANGUAGE] * table.scores[entry, f.RARITY]
    for feature in range(f.RARITY):
        cost += weights[feature] * table.scores[entry, feature]
    gain = weights[f.PHRASES] + weights[f.WORDS] * table.length[entry] + weights[f.RARITY] / table.count[entry]
    return float(gain - cost / STEPS_PER_NAT)


@kernel
def _best_cuts(
    table: PhraseTable, forms: Array, weights: Array, words: Array, starts: Array, longest: int
) -> tuple[Array, Array]:
    """The spellings of all the translations, with ~position for a term that has none, and where each one starts."""
    best, step, entries = np.zeros(len(words) + 1), np.ones(len(words), np.int64), np.full(len(words), -1)
    made, made_starts, size = np.empty(len(words) * longest, np.int64), np.zeros(len(starts), np.int64), 0
    for n in range(len(starts) - 1):
        for start in range(starts[n + 1] - 1, starts[n] - 1, -1):
            best[start], key = -np.inf, np.uint64(0)
            for end in range(start + 1, min(start + longest, starts[n + 1]) + 1):
                key = mix(key, words[end - 1] + 1)
                at = bisect(table.keys, key)
                entry = table.starts[at] if at < len(table.keys) and table.keys[at] == key else -1
                if entry >= 0 or end == start + 1:
                    score = best[end] + (_score(table, weights, entry) if entry >= 0 else _UNKNOWN)
                    if score > best[start]:
                        best[start], step[start], entries[start] = score, end - start, entry
        at = starts[n]
        while at < starts[n + 1]:
            entry = entries[at]
            for extra in range(table.length[entry] if entry >= 0 else 1):
                made[size] = forms[table.target[entry] + extra] if entry >= 0 else ~at
                size += 1
            at += step[at]
        made_starts[n + 1] = size
    return made[:size], made_starts

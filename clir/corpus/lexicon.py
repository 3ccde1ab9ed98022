"""Weighted translations of index terms and short phrases, as learnt from a corpus for one direction."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from clir.corpus.arrays import Array, under
from clir.corpus.vocabulary import Vocabulary
from clir.lexicon.base import Entry

_UNEXPLAINED = 1e-3
"""The probability of a term that nothing in the other sentence translates to."""


class Lexicon:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._keys, self._target_keys, self._texts = (
            Vocabulary(under(name, arrays)) for name in ("keys", "target_keys", "texts")
        )
        self._starts, self._targets, self._weights = (arrays[name].data for name in ("starts", "targets", "weights"))

    def _entries(self, key: str) -> range:
        number = self._keys.find(key)
        return range(self._starts[number], self._starts[number + 1]) if number < len(self._keys) else range(0)

    def lookup(self, key: str) -> list[Entry]:
        return [
            Entry(self._texts[self._targets[at]], self._target_keys[self._targets[at]], self._weights[at])
            for at in self._entries(key)
        ]

    def translations(self, key: str) -> dict[str, float]:
        """The weight of each single term among the translations."""
        weights: dict[str, float] = {}
        for at in self._entries(key):
            for term in set(self._target_keys[self._targets[at]].split()):
                weights[term] = weights.get(term, 0.0) + self._weights[at]
        return weights

    def score(self, source: Sequence[str], target: Sequence[str]) -> float:
        """Mean ln t(target term | its likeliest source term): Model 1's best alignment. A copied term is certain."""
        best = dict.fromkeys(source, 1.0)
        for term in set(source):
            for translation, weight in self.translations(term).items():
                best[translation] = max(weight, best.get(translation, _UNEXPLAINED))
        if not target:
            return math.log(_UNEXPLAINED) if source else 0.0
        return sum(math.log(best.get(term, _UNEXPLAINED)) for term in target) / len(target)

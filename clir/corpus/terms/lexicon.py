"""Weighted translations of index terms and short phrases, as learnt from a corpus for one direction."""

from __future__ import annotations

from clir.corpus.compact.arrays import Arrays, under
from clir.corpus.compact.vocabulary import Vocabulary
from clir.lexicon.base import Entry
from clir.text.languages import Pair


class Lexicon:
    """For `Models.open`."""

    def __init__(self, arrays: Arrays, pair: Pair) -> None:
        arrays = under(f"{pair}.lexicon", arrays)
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

"""Several sources of word translations as one."""

from __future__ import annotations

from collections.abc import Sequence

from clir.lexicon.base import Entry, Source
from clir.text.languages import Pair


class Lexicon:
    name = "lexicon"

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources

    def without(self, unwanted: Source) -> Lexicon:
        return Lexicon([source for source in self.sources if source is not unwanted])

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        """Each source has one vote, which its entries share; weights are relative to the best."""
        weights: dict[str, float] = {}
        texts: dict[str, str] = {}
        for source in self.sources:
            entries = source.lookup(key, pair)
            total = sum(entry.weight for entry in entries)
            for entry in entries:
                weights[entry.key] = weights.get(entry.key, 0) + entry.weight / total
                texts.setdefault(entry.key, entry.text)
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        return [Entry(texts[one], one, weights[one] / weights[ranked[0]]) for one in ranked]

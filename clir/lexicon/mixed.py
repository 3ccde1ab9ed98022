"""Several sources of word translations as one."""

from __future__ import annotations

from collections.abc import Sequence

from clir.lexicon.base import Entry, Source
from clir.text.languages import Pair


class Lexicon:
    name = "lexicon"

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        """Each source has one vote, which its entries share; weights are relative to the best."""
        mixed: dict[str, Entry] = {}
        for source in self.sources:
            entries = source.lookup(key, pair)
            total = sum(entry.weight for entry in entries)
            for entry in entries:
                known = mixed.get(entry.key, entry._replace(weight=0))
                mixed[entry.key] = known._replace(weight=known.weight + entry.weight / total)
        ranked = sorted(mixed.values(), key=lambda entry: -entry.weight)
        return [entry._replace(weight=entry.weight / ranked[0].weight) for entry in ranked]

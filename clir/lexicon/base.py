"""What every source of word translations is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from clir.text.languages import Pair

LONGEST_ENTRY = 4
"""The most terms in a key that search looks up."""


class Entry(NamedTuple):
    text: str
    """The translation as a person would write it."""
    key: str
    """Its index terms, joined by spaces."""
    weight: float
    """Above 0, and about 1 for a main sense. Only the ratios among one key's entries matter."""


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        """Translations of a word or phrase, best first. The key is `" ".join(analysis.terms(text, pair.source))`."""

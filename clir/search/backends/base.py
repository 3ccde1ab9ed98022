"""What an index back end does: store finished terms, run a small query tree, count and facet.

A back end holds named indexes, one for each language's documents and one for the passages of its long documents.
An index that was never written to is empty, not an error. A back end that cannot be reached raises UnavailableError.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

TextField = Literal["terms", "words", "translated"]
TEXT_FIELDS: tuple[TextField, ...] = ("terms", "words", "translated")


class Record(NamedTuple):
    """One entry. Text fields are finished terms, separated by ASCII white space."""

    id: int
    document: int
    terms: str
    words: str
    translated: str
    tags: Sequence[str]
    """Exact values for filters and facets, as `name:value`. They may contain spaces."""
    date: int
    """As yyyymmdd, or 0."""


class Term(NamedTuple):
    """Scores BM25 (k1 1.2, b 0.75, with the factor k1 + 1) times the weight. Several terms are a phrase."""

    field: TextField
    terms: tuple[str, ...]
    weight: float = 1.0


class BestOf(NamedTuple):
    """Scores as its best matching member."""

    members: Sequence[Query]


class Tagged(NamedTuple):
    """Has any of these tags. Adds no score."""

    tags: Sequence[str]


class Among(NamedTuple):
    """Belongs to any of these documents. Adds no score."""

    documents: Sequence[int]


class Bool(NamedTuple):
    """Matches one of `should` (if there are any), all of `must` and none of `must_not`; empty, it matches everything.

    Scores the sum of `should` alone.
    """

    should: Sequence[Query] = ()
    must: Sequence[Query] = ()
    must_not: Sequence[Query] = ()


Query = Term | BestOf | Tagged | Among | Bool


@dataclass(frozen=True, slots=True)
class Request:
    index: str
    query: Query
    limit: int = 0
    count: bool = False
    facets: bool = False
    """Count the matches under each of their FACET_TAGS commonest tags."""
    newest_first: bool = False
    """Order by date instead of score; the date is then returned as the score."""


FACET_TAGS = 500


@dataclass(frozen=True, slots=True)
class Reply:
    hits: Sequence[tuple[int, float]] = ()
    """Record id and score, best first."""
    count: int = 0
    facets: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Change:
    """Remove every record of these documents from the index, then add the records."""

    index: str
    remove: Sequence[int]
    add: Sequence[Record]


class Backend(Protocol):
    def search(self, requests: Sequence[Request]) -> list[Reply]:
        """All requests in one round trip."""

    def apply(self, changes: Iterable[Change]) -> None:
        """On return the changes are durable and visible to every process. One process calls this at a time."""

    def indexes(self) -> list[str]: ...

    def drop(self, index: str) -> None: ...

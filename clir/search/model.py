"""What a search is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from clir.errors import ClirError

DEEPEST_HIT = 10_000


@dataclass(frozen=True, slots=True)
class Search:
    query: str
    lang: str | None = None
    """The query's language; detected if not given, with `prior` favoured."""
    prior: str | None = None
    reading: str | None = None
    """The language of translated titles and summaries; by default the query's, if that is a reading language."""
    collections: Sequence[str] = ()
    visible: Collection[int] | None = None
    """The ids of the collections that the caller may see; None for all."""
    filters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By facet (lang, year or a metadata key), the values of which a document must have one."""
    limit: int = 10
    page: int = 1
    newest_first: bool = False
    syntax: bool = True
    """Whether quotes, + and - are operators. In the topics of a test collection they are prose."""
    translate: bool = True
    engines: bool = True
    """Whether the whole query goes to the engines too, and is remembered there."""
    off: Collection[tuple[str, str]] = ()
    """Alternatives not to use, each as the query word and the term that `Results.translations` shows."""
    added: Sequence[tuple[str, str]] = ()
    """The searcher's own alternatives, in the same form."""
    translations: Mapping[str, str] = field(default_factory=dict)
    """By language, a translation of the query to use as if a reviewer had approved it."""
    facets: bool = False
    explain: bool = False
    patient: bool = False
    """Wait for the engines however long they take, so that results repeat."""
    paid: bool = True
    """Whether engines that cost money may translate the query."""

    def __post_init__(self) -> None:
        if self.limit < 1 or self.page < 1:
            raise ClirError("limit and page start at 1")
        if self.limit * self.page > DEEPEST_HIT:
            raise ClirError(f"results end at number {DEEPEST_HIT:,}: narrow the search")


@dataclass(frozen=True, slots=True)
class Snippet:
    text: str
    marks: list[tuple[int, int]]
    """Code-point offsets into the text."""
    words: list[str]
    """The query word behind each mark."""


@dataclass(frozen=True, slots=True)
class Translated:
    lang: str
    title: str
    summary: str
    engine: str
    reviewed: bool
    ids: list[int]
    """Of the stored translations."""


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    collection: str
    lang: str
    score: float
    title: str
    snippet: Snippet
    translated: Translated | None
    title_marks: list[tuple[int, int]]
    title_words: list[str]
    offset: int
    """Of the snippet's first match, in the document's text."""
    url: str
    date: str | None
    page: int | None
    """The page of the snippet, in a document that has pages."""
    metadata: dict[str, Any]
    number: int
    """The document's row in the database."""
    explanation: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class ShownAlternative:
    term: str
    weight: float
    source: str
    off: bool = False


@dataclass(frozen=True, slots=True)
class ShownWord:
    word: str
    alternatives: list[ShownAlternative]


@dataclass(frozen=True, slots=True)
class QueryTranslation:
    lang: str
    text: str
    engine: str
    terms: list[ShownWord]
    id: int | None = None
    """Of the stored translation, if an engine made one."""


@dataclass(frozen=True, slots=True)
class Results:
    query: str
    lang: str
    reading: str
    total: int
    notices: list[str]
    translations: list[QueryTranslation]
    hits: list[Hit]
    facets: dict[str, dict[str, int]]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

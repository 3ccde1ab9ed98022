"""What a searcher can ask for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

from flask_login import current_user
from pydantic import BaseModel, Field

from clir import reading
from clir.errors import ClirError
from clir.review import suggestions
from clir.search.model import Results
from clir.search.suggest import LONGEST_TYPED
from clir.text.languages import Pair
from clir.translation.model import Outcome, Translation
from webapp import searching
from webapp.access.limits import limited
from webapp.access.visitor import clir, visible_collections
from webapp.api.operations import operation
from webapp.parameters import Language, Name, RowNumber, SearchParameters
from webapp.searching import desk, may_pay, turn_to_translate

MOST_CHARACTERS = 10_000
"""In one call to translate."""


@operation("GET", "/search")
def search(asked: SearchParameters) -> Results:
    """Search in one language, and find documents in all.

    `marks` are code-point offsets into the document's own text. `translated` is null where none is needed or ready.
    """
    return searching.search(asked)


class Typed(BaseModel, use_attribute_docstrings=True):
    q: str = Field("", max_length=LONGEST_TYPED, examples=["refu"])
    lang: Language | None = None
    """The searcher's likely language. Its words are offered too, if their translations occur."""


@dataclass
class Completions:
    suggestions: list[str]


@operation("GET", "/suggest")
def suggest(typed: Typed) -> Completions:
    """Finish the last word of a query."""
    lang = typed.lang or clir().settings.languages[0]
    return Completions(desk().suggester.complete(typed.q, lang, visible_collections()))


@dataclass
class Rendering:
    """`text` is null where there is no translation, and `reason` then says why."""

    source: str
    text: str | None
    engine: str | None
    reviewed: bool
    reason: str
    id: int | None

    @classmethod
    def of(cls, outcome: Outcome) -> Rendering:
        if isinstance(outcome, Translation):
            return cls(outcome.source, outcome.text, outcome.engine, outcome.reviewed, outcome.reason, outcome.id)
        return cls(outcome.source, None, None, False, outcome.reason, None)


class Wanted(BaseModel, use_attribute_docstrings=True):
    id: Name
    collection: Name = "default"
    reading: Language | None = None
    """Translate the sentences of one part into this reading language."""
    part: int = Field(1, ge=1)


@dataclass
class Document:
    """`sentences` are those of the part that was asked for, after the title; none unless `reading` was given."""

    id: str
    collection: str
    lang: str
    title: str
    text: str
    url: str
    date: str | None
    metadata: dict[str, Any]
    parts: int
    sentences: list[Rendering]


@operation("GET", "/document")
def document(wanted: Wanted) -> Document:
    """A document, and on request its translation sentence by sentence."""
    app, lang = clir(), wanted.reading
    found = reading.by_id(app, wanted.collection, wanted.id, visible_collections())
    if lang not in (None, *app.settings.reading_languages):
        raise ClirError(f"the reading languages are {', '.join(app.settings.reading_languages)}")
    sentences = found.part(wanted.part)
    outcomes = {}
    if lang and lang != found.lang:
        outcomes = reading.ready(app, found, sentences, lang, may_pay())
        if due := [sentence for sentence in sentences if sentence.number not in outcomes]:
            with turn_to_translate():
                outcomes |= reading.translate(app, found, due, lang, may_pay())
    described = (found.lang, found.title, found.text, found.url, found.date, dict(found.metadata), found.parts)
    return Document(found.id, found.collection, *described, [Rendering.of(outcomes[n]) for n in sorted(outcomes)])


class Texts(BaseModel, extra="forbid"):
    texts: list[Annotated[str, Field(max_length=MOST_CHARACTERS)]] = Field(max_length=100, examples=[["返金"]])
    source: Language = Field(examples=["ja"])
    target: Language = Field(examples=["en"])


@dataclass
class Renderings:
    translations: list[Rendering]


@operation("POST", "/translate")
@limited("120/minute")
def translate(given: Texts) -> Renderings:
    """Translate texts of up to 10,000 characters in all.

    Without a token, no engine that costs money is used and nothing is stored.
    """
    if sum(map(len, given.texts)) > MOST_CHARACTERS:
        raise ClirError(f"one call translates at most {MOST_CHARACTERS:,} characters")
    pair = Pair(given.source, given.target)
    with turn_to_translate():
        outcomes = clir().translator.attempt(given.texts, pair, kind="text", paid=may_pay(), store=may_pay())
    return Renderings(list(map(Rendering.of, outcomes)))


class Suggestion(BaseModel, extra="forbid", use_attribute_docstrings=True):
    translation: RowNumber
    """The id of a translation, as a search or a document gave it."""
    text: str = Field(max_length=suggestions.LONGEST)


@dataclass
class Waiting:
    translation: int


@operation("POST", "/suggestions", status=202)
@limited("20/minute")
def suggest_translation(given: Suggestion) -> Waiting:
    """Suggest a better translation.

    Nothing changes until a reviewer approves it.
    """
    suggestions.suggest(clir(), given.translation, given.text, author=current_user.name, visible=visible_collections())
    return Waiting(given.translation)

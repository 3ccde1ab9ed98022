"""A document beside its translation, sentence by sentence. Sentence 0 is the title."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import sqlalchemy as sa

from clir.errors import NotFoundError
from clir.search.index.updates import translations_changed
from clir.store.database import upsert
from clir.store.tables.documents import collections, document_translations, documents
from clir.text.languages import Pair
from clir.text.sentences import sentence_spans
from clir.translation.model import Outcome, Translation

if TYPE_CHECKING:
    from clir.app import Clir

SENTENCES_IN_A_PART = 50
_d, _link = documents.c, document_translations.c


class Sentence(NamedTuple):
    number: int
    start: int
    text: str
    opens_paragraph: bool


@dataclass(frozen=True, slots=True)
class Stored:
    """Equal to another if it is the same version of the same document."""

    number: int
    digest: str
    id: str = field(compare=False)
    collection: str = field(compare=False)
    collection_id: int = field(compare=False)
    lang: str = field(compare=False)
    title: str = field(compare=False)
    text: str = field(compare=False)
    url: str = field(compare=False)
    date: str | None = field(compare=False)
    metadata: Mapping[str, Any] = field(compare=False)
    pages: Sequence[int] = field(compare=False)

    @property
    def parts(self) -> int:
        return max(1, -(-len(_spans(self)) // SENTENCES_IN_A_PART))

    def sentence_at(self, offset: int) -> int:
        return max(1, bisect.bisect_right(_spans(self), offset, key=lambda span: span[0]))

    def page_at(self, offset: int) -> int | None:
        return max(1, bisect.bisect_right(self.pages, offset)) if self.pages else None

    def part(self, number: int) -> list[Sentence]:
        """The title, if there is one, comes with every part."""
        if not 1 <= number <= self.parts:
            raise NotFoundError(f"the document ends with part {self.parts}")
        spans, first = _spans(self), (number - 1) * SENTENCES_IN_A_PART
        found = [Sentence(0, 0, self.title, True)] if self.title else []
        for n, (start, end) in enumerate(spans[first : first + SENTENCES_IN_A_PART], first):
            opens = n == first or "\n" in self.text[spans[n - 1][1] : start]
            found.append(Sentence(n + 1, start, self.text[start:end], opens))
        return found


@functools.lru_cache(maxsize=8)
def _spans(document: Stored) -> list[tuple[int, int]]:
    return sentence_spans(document.text)


def part_of(sentence: int) -> int:
    return (sentence - 1) // SENTENCES_IN_A_PART + 1


def by_number(app: Clir, number: int, visible: Collection[int] | None = None) -> Stored:
    return _one(app, _d.id == number if number < 2**63 else sa.false(), visible)


def by_id(app: Clir, collection: str, own_id: str, visible: Collection[int] | None = None) -> Stored:
    return _one(app, (collections.c.name == collection) & (_d.key == own_id), visible)


def _one(app: Clir, condition: sa.ColumnElement[bool], visible: Collection[int] | None) -> Stored:
    query = sa.select(documents, collections.c.name).join(collections)
    with app.db.read() as connection:
        row = connection.execute(query.where(condition, _d.lang.is_not(None))).first()
    if row is None or (visible is not None and row.collection_id not in visible):
        raise NotFoundError("there is no such document")
    described = (row.lang, row.title, row.text, row.url, row.date, row.meta or {}, row.pages or ())
    return Stored(row.id, row.digest, row.key, row.name, row.collection_id, *described)


def can_translate(app: Clir, pair: Pair) -> bool:
    """Whether there is an engine, or a lexicon to gloss from."""
    return (
        set(pair) == {"ja", "en"}
        or app.translator.has_engines(pair)
        or app.models.lexicon(pair) is not None
        or any(set(one.pair) == set(pair) for one in app.dictionaries.current())
    )


def ready(app: Clir, document: Stored, sentences: Sequence[Sentence], lang: str, paid: bool) -> dict[int, Outcome]:
    """The translations that were made for this document and are still good, by sentence number."""
    parts = [_part_name(sentence.number) for sentence in sentences]
    links = sa.select(_link.translation_id).where(_link.document_id == document.number, _link.lang == lang)
    with app.db.read() as connection:
        linked = set(connection.scalars(links.where(_link.part.in_(parts))))
    texts, pair = [sentence.text for sentence in sentences], Pair(document.lang, lang)
    stored = app.translator.stored(texts, pair, collection_id=document.collection_id, paid=paid)
    return {sentence.number: one for sentence, one in zip(sentences, stored, strict=True) if one and one.id in linked}


def translate(app: Clir, document: Stored, sentences: Sequence[Sentence], lang: str, paid: bool) -> dict[int, Outcome]:
    """Translate what the cache lacks, and link it all to the document, whose privacy and fate it then shares."""
    texts, pair = [sentence.text for sentence in sentences], Pair(document.lang, lang)
    made = app.translator.attempt(texts, pair, kind="sentence", collection_id=document.collection_id, paid=paid)
    outcomes = {sentence.number: outcome for sentence, outcome in zip(sentences, made, strict=True)}
    stored = {number: one for number, one in outcomes.items() if isinstance(one, Translation) and one.id}
    if stored:
        _link_to(app, document, lang, {number: one.id or 0 for number, one in stored.items()})
    if changed := [one.id or 0 for one in stored.values() if one.changed or one.reviewed]:
        translations_changed(app, changed)
    return outcomes


def _part_name(sentence: int) -> str:
    return f"sentence {sentence}"


def _link_to(app: Clir, document: Stored, lang: str, ids: Mapping[int, int]) -> None:
    unchanged = sa.select(_d.id).where(_d.id == document.number, _d.digest == document.digest).with_for_update()
    rows = [
        {"document_id": document.number, "lang": lang, "part": _part_name(number), "translation_id": translation}
        for number, translation in ids.items()
    ]
    with app.db.write() as connection:
        if connection.scalar(unchanged) is None:  # replaced or deleted while the engines worked
            app.translator.forget(connection, ids.values())
            return
        insert = upsert(connection, document_translations)
        update = {"translation_id": insert.excluded.translation_id}
        connection.execute(
            insert.on_conflict_do_update(index_elements=list(document_translations.primary_key), set_=update), rows
        )

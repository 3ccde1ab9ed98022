"""All that a reviewer needs to judge one translation."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import sqlalchemy as sa

from clir.lexicon.terms import Term
from clir.review.decisions import Reviewer, history
from clir.review.similar import Similar, similar
from clir.review.suggestions import OPEN
from clir.review.visibility import Visible, fetch
from clir.store.tables.documents import collections, document_translations, documents
from clir.store.tables.reviews import suggestions
from clir.text.languages import Pair
from clir.translation.model import Option

if TYPE_CHECKING:
    from clir.app import Clir

_SHOWN = 3
_AROUND = 200
"""Characters of a document on each side of the source."""

_d = documents.c


class Context(NamedTuple):
    number: int
    collection: str
    key: str
    title: str
    before: str
    source: str
    """Empty unless the source stands in the document's text word for word."""
    after: str


@dataclass(frozen=True, slots=True)
class Case:
    row: Any
    pair: Pair
    candidates: Sequence[Option]
    suggestions: Sequence[Any]
    contexts: Sequence[Context]
    terms: Sequence[Term]
    breaches: Sequence[Term]
    similar: Sequence[Similar]
    history: Sequence[Any]


def open_case(app: Clir, reviewer: Reviewer, translation_id: int) -> Case:
    with app.db.read() as connection:
        row = fetch(connection, translation_id, reviewer.visible)
        pair = Pair.parse(row.pair)
        waiting = suggestions.select().where(OPEN, suggestions.c.translation_id == row.id).order_by(suggestions.c.id)
        suggested = connection.execute(waiting).all()
        contexts = _contexts(connection, row, reviewer.visible)
    glossary = app.glossary.current()
    matches = glossary.matches(row.source, pair) + glossary.forbidden(row.source, pair)
    return Case(
        row,
        pair,
        _blinded(row) if reviewer.blind else [Option(**option) for option in row.candidates],
        suggested,
        contexts,
        list(dict.fromkeys(match.term for match in matches)),
        glossary.breaches(row.source, row.text, pair) if row.text and not reviewer.blind else [],
        similar(app.db, row, reviewer.visible, _SHOWN),
        history(app.db, reviewer.visible, translation_id=row.id),
    )


def _blinded(row: Any) -> list[Option]:
    """Each distinct text once, and nothing else. The order is random, but the same on every visit."""
    texts = sorted({option["text"] for option in row.candidates})
    random.Random(row.digest).shuffle(texts)
    return [Option("", text) for text in texts]


def _contexts(connection: sa.Connection, row: Any, visible: Visible) -> list[Context]:
    uses = sa.select(document_translations.c.document_id).where(document_translations.c.translation_id == row.id)
    query = sa.select(_d.id, collections.c.name, _d.key, _d.title, _d.text).join_from(documents, collections)
    if visible is not None:
        query = query.where((_d.collection_id + 0).in_(sorted(visible)))  # + 0, or SQLite walks the collection
    found = []
    for number, collection, key, title, text in connection.execute(query.where(_d.id.in_(uses)).limit(_SHOWN)):
        before, source, after = text.partition(row.source) if row.source in text else ("", "", text)
        room = _AROUND if source else 2 * _AROUND
        before = "…" + before[-room:] if len(before) > room else before
        found.append(Context(number, collection, key, title, before, source, after[:room] + "…" * (len(after) > room)))
    return found

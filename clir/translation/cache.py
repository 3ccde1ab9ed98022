"""The table of translations: cache and memory in one. Nothing here overwrites what a reviewer has approved.

Text that is typed shares a row with the same text in a document, so that one review serves both. With a private
document it must not, or typing a title would show that it exists: the text then has two rows.
"""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa
from more_itertools import chunked, flatten

from clir.store.database import upsert
from clir.store.tables.documents import collections, document_translations, documents
from clir.store.tables.reviews import reviews, suggestions
from clir.store.tables.translations import translations
from clir.store.turns import take_turn
from clir.text.languages import Pair
from clir.translation import sentences
from clir.translation.model import PASSING_KINDS, Kind, Translation, digest

Row = sa.Row[Any]
Origin = Literal["typed", "open", "private"]
"""Where a text comes from: anyone's keyboard, or a document in a collection that is open or private."""

_BATCH = 2000
"""A statement takes only so many values."""

_row = translations.c
_FIND = translations.select().where(_row.digest.in_(sa.bindparam("digests")), _row.pair == sa.bindparam("pair"))
_IN_USE = sa.exists().where(document_translations.c.translation_id == _row.id)
_IN_OPEN_USE = _IN_USE.where(
    documents.c.id == document_translations.c.document_id,
    collections.c.id == documents.c.collection_id,
    ~collections.c.private,
)
_REVIEWED = sa.exists().where(reviews.c.translation_id == _row.id)
_IMPORTED = _REVIEWED.where(reviews.c.action == "import", ~reviews.c.undone)
# Text whose document is gone may have been private.
_PRIVATE = sa.select(_row.id).where(_row.id.in_(sa.bindparam("ids")), ~_IN_OPEN_USE, _IN_USE | ~_IMPORTED)
_SUGGESTED = sa.exists().where(suggestions.c.translation_id == _row.id)
_TYPED = _row.kind.in_(PASSING_KINDS)
_PASSING = sa.and_(_row.state == "machine", _TYPED, ~_REVIEWED, ~_SUGGESTED)


class Fresh(NamedTuple):
    translation: Translation
    version: str
    glossary: str
    replaces: Row | None
    sentences: sentences.Sentences | None = None


def lock(connection: sa.Connection) -> None:
    """Every writer calls this first. They change many rows, each in its own order, and would otherwise deadlock."""
    take_turn(connection, "translations")


def _keys(text: str) -> tuple[str, str]:
    """Of a text's two rows. Whichever is made first takes the first."""
    return (key := digest(text)), key + "'"


def _rows(connection: sa.Connection, texts: Iterable[str], pair: Pair) -> dict[str, list[Row]]:
    keys = {text: _keys(text) for text in texts}
    rows = {
        row.digest: row
        for chunk in chunked(flatten(keys.values()), _BATCH)
        for row in connection.execute(_FIND, {"digests": chunk, "pair": str(pair)})
    }
    return {text: [rows[key] for key in both if key in rows] for text, both in keys.items()}


def _serving(connection: sa.Connection, rows: Mapping[str, list[Row]], origin: Origin) -> dict[str, Row]:
    """A document's own row comes first, but for typed text a reviewed row does."""
    every = list(flatten(rows.values()))
    if origin == "typed":
        of_documents = chunked((row.id for row in every if row.kind not in PASSING_KINDS), _BATCH)
        barred = {one for chunk in of_documents for one in connection.scalars(_PRIVATE, {"ids": chunk})}
    else:
        typed = (row for row in every if row.kind in PASSING_KINDS)
        barred = {row.id for row in typed if origin == "private" and row.state != "approved"}
    return {
        text: min(usable, key=lambda row: (origin == "typed" and row.state == "machine", row.kind in PASSING_KINDS))
        for text, both in rows.items()
        if (usable := [row for row in both if row.id not in barred])
    }


def _free_key(text: str, taken: Sequence[Row]) -> str:
    first, second = _keys(text)
    return second if any(row.digest == first for row in taken) else first


def find(connection: sa.Connection, texts: Iterable[str], pair: Pair, origin: Origin = "open") -> dict[str, Row]:
    return _serving(connection, _rows(connection, texts, pair), origin)


def refused_texts(row: Row | None) -> list[str]:
    if row is None:
        return []
    return [*(row.refused or ()), *([row.text] if row.state == "rejected" and row.text else [])]


def save(
    connection: sa.Connection, made: Sequence[Fresh], pair: Pair, kind: Kind, origin: Origin = "open"
) -> dict[str, Row]:
    """Returns the rows as they then are. One that anyone has written to since it was read is left as it is."""
    lock(connection)
    sources = [each.translation.source for each in made]
    existing = _rows(connection, sources, pair)
    current = _serving(connection, existing, origin)
    accepted = {}
    for source, fresh in zip(sources, made, strict=True):
        row, old = current.get(source), fresh.replaces
        if row is None and len(existing[source]) < 2:
            accepted[_free_key(source, existing[source])] = fresh
        elif row and old and (row.id, row.edits) == (old.id, old.edits) and row.state != "approved":
            accepted[row.digest] = fresh
    if accepted:
        _write(connection, accepted, pair, kind)
    saved = find(connection, sources, pair, origin)
    written = ((row.id, accepted[row.digest].sentences) for row in saved.values() if row.digest in accepted)
    sentences.replace(connection, {number: said for number, said in written if said})
    return saved


def _write(connection: sa.Connection, by_key: Mapping[str, Fresh], pair: Pair, kind: Kind) -> None:
    now = time.time()
    rows = [
        {name: getattr(translation, name) for name in ("source", "text", "engine", "reason", "confidence", "rank")}
        | {
            "pair": str(pair),
            "digest": key,
            "kind": kind,
            "state": "machine",
            "candidates": translation.candidates,
            "refused": refused_texts(old) or None,
            "version": version,
            "glossary": glossary,
            "edits": old.edits + 1 if old else 0,
            "priority": 1 - translation.confidence,
            "created": now,
            "updated": now,
        }
        for key, (translation, version, glossary, old, _) in by_key.items()
    ]
    insert = upsert(connection, translations)
    new = insert.excluded
    changes: dict[str, Any] = {
        name: new[name] for name in rows[0].keys() - {"pair", "digest", "source", "kind", "created"}
    }
    # Named by its text, since SQLAlchemy does not correlate a subquery with the row in conflict.
    was_reviewed = sa.exists().where(reviews.c.translation_id == sa.literal_column("translations.id"))
    changes["rank"] = sa.case((sa.and_(_row.text == new.text, was_reviewed), _row.rank), else_=new.rank)
    changes["priority"] = (_row.seen + 1) * new.priority
    statement = insert.on_conflict_do_update(index_elements=["digest", "pair"], set_=changes)
    # With RETURNING many rows go in one statement, and SQLite flushes its trigram index after each statement.
    connection.execute(statement.returning(_row.id), rows)


def keep(connection: sa.Connection, ids: Iterable[int], kind: Kind) -> None:
    """What was first met as a query now belongs to a document, and must not expire.

    A query that has been reviewed stays a query, so that the review does not go with the document.
    """
    lock(connection)
    for chunk in chunked(ids, _BATCH):
        connection.execute(translations.update().where(_row.id.in_(chunk), ~_REVIEWED).values(kind=kind))


def ensure(connection: sa.Connection, pair: Pair, source: str, kind: Kind) -> int:
    """The id of a typed text's row, for a person to fill in. A new row has no text, and is not shown."""
    lock(connection)
    existing = _rows(connection, [source], pair)
    if row := _serving(connection, existing, "typed").get(source):
        return int(row.id)
    now = time.time()
    blank = {"text": "", "engine": "", "state": "rejected", "created": now, "updated": now}
    new = {"pair": str(pair), "digest": _free_key(source, existing[source]), "kind": kind, "source": source, **blank}
    return int(connection.execute(translations.insert().returning(_row.id), new).scalar_one())


def mark_seen(connection: sa.Connection, ids: Iterable[int]) -> None:
    if rows := [{"shown": one} for one in ids]:
        lock(connection)
        update = translations.update().where(_row.id == sa.bindparam("shown"))
        connection.execute(update.values(seen=_row.seen + 1, priority=(_row.seen + 2) * (1 - _row.confidence)), rows)


def expire(connection: sa.Connection, days: float, most: int) -> int:
    lock(connection)
    newest_surplus = connection.scalar(
        sa.select(_row.id).where(_PASSING).order_by(_row.id.desc()).offset(most).limit(1)
    )
    old = sa.or_(_row.updated < time.time() - days * 86_400, _row.id <= (newest_surplus or 0))
    return connection.execute(translations.delete().where(_PASSING, old, ~_IN_USE)).rowcount


def forget(connection: sa.Connection, ids: Iterable[int]) -> None:
    """Delete the translations of deleted documents, reviewed or not, unless they serve something else too."""
    for chunk in chunked(ids, _BATCH):
        lock(connection)
        connection.execute(translations.delete().where(_row.id.in_(chunk), ~_IN_USE, ~_IMPORTED, ~_TYPED))

"""The table of translations: cache and memory in one. Nothing here overwrites what a reviewer has approved."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import sqlalchemy as sa
from more_itertools import chunked

from clir.store.database import upsert
from clir.store.tables.documents import collections, document_translations, documents
from clir.store.tables.reviews import reviews, suggestions
from clir.store.tables.translations import translations
from clir.text.languages import Pair
from clir.translation.model import PASSING_KINDS, Kind, Translation, digest

Row = sa.Row[Any]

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


def find(connection: sa.Connection, texts: Iterable[str], pair: Pair, *, typed: bool = False) -> dict[str, Row]:
    """Anyone may have `typed` the texts, so what reviewers wrote for private documents alone is then left out."""
    digests = {text: digest(text) for text in texts}
    rows = {
        row.digest: row
        for chunk in chunked(digests.values(), _BATCH)
        for row in connection.execute(_FIND, {"digests": chunk, "pair": str(pair)})
    }
    reviewed = [row.id for row in rows.values() if typed and row.state != "machine" and row.kind not in PASSING_KINDS]
    hidden = {one for chunk in chunked(reviewed, _BATCH) for one in connection.scalars(_PRIVATE, {"ids": chunk})}
    return {text: rows[key] for text, key in digests.items() if key in rows and rows[key].id not in hidden}


def refused_texts(row: Row | None) -> list[str]:
    if row is None:
        return []
    return [*(row.refused or ()), *([row.text] if row.state == "rejected" and row.text else [])]


def save(connection: sa.Connection, made: Sequence[Fresh], pair: Pair, kind: Kind) -> None:
    """A row that anyone has written to since it was read is left as it is."""
    now = time.time()
    rows = [
        {name: getattr(translation, name) for name in ("source", "text", "engine", "reason", "confidence", "rank")}
        | {
            "pair": str(pair),
            "digest": digest(translation.source),
            "kind": kind,
            "state": "machine",
            "candidates": [asdict(option) for option in translation.candidates],
            "refused": refused_texts(old) or None,
            "version": version,
            "glossary": glossary,
            "edits": old.edits + 1 if old else 0,
            "priority": 1 - translation.confidence,
            "created": now,
            "updated": now,
        }
        for translation, version, glossary, old in made
    ]
    if not rows:
        return
    insert = upsert(connection, translations)
    new = insert.excluded
    changes: dict[str, Any] = {
        name: new[name] for name in rows[0].keys() - {"pair", "digest", "source", "kind", "created"}
    }
    # Named by its text, since SQLAlchemy does not correlate a subquery with the row in conflict.
    was_reviewed = sa.exists().where(reviews.c.translation_id == sa.literal_column("translations.id"))
    changes["rank"] = sa.case((sa.and_(_row.text == new.text, was_reviewed), _row.rank), else_=new.rank)
    statement = insert.on_conflict_do_update(
        index_elements=["digest", "pair"],
        set_={**changes, "priority": (_row.seen + 1) * new.priority},
        where=sa.and_(_row.state != "approved", _row.edits + 1 == new.edits),
    )
    # One order for all writers, so that two cannot deadlock.
    by_digest = {str(row["digest"]): row for row in rows}
    connection.execute(statement, [by_digest[key] for key in sorted(by_digest)])


def keep(connection: sa.Connection, ids: Iterable[int], kind: Kind) -> None:
    """What was first met as a query now belongs to a document, and must not expire.

    A query that has been reviewed stays a query, so that the review does not go with the document.
    """
    for chunk in chunked(ids, _BATCH):
        connection.execute(translations.update().where(_row.id.in_(chunk), ~_REVIEWED).values(kind=kind))


def ensure(connection: sa.Connection, pair: Pair, source: str, kind: Kind) -> int:
    """The id of a source's row, for a person to fill in. A new row has no text, and is not shown."""
    now = time.time()
    blank = {"text": "", "engine": "", "state": "rejected", "created": now, "updated": now}
    insert = upsert(connection, translations).on_conflict_do_nothing()
    connection.execute(insert, {"pair": str(pair), "digest": digest(source), "kind": kind, "source": source, **blank})
    return int(find(connection, [source], pair)[source].id)


def mark_seen(connection: sa.Connection, ids: Iterable[int]) -> None:
    if rows := [{"shown": one} for one in sorted(ids)]:
        update = translations.update().where(_row.id == sa.bindparam("shown"))
        connection.execute(update.values(seen=_row.seen + 1, priority=(_row.seen + 2) * (1 - _row.confidence)), rows)


def expire(connection: sa.Connection, days: float, most: int) -> int:
    newest_surplus = connection.scalar(
        sa.select(_row.id).where(_PASSING).order_by(_row.id.desc()).offset(most).limit(1)
    )
    old = sa.or_(_row.updated < time.time() - days * 86_400, _row.id <= (newest_surplus or 0))
    return connection.execute(translations.delete().where(_PASSING, old, ~_IN_USE)).rowcount


def forget(connection: sa.Connection, ids: Iterable[int]) -> None:
    """Delete the translations of deleted documents, reviewed or not, unless they serve something else too."""
    for chunk in chunked(ids, _BATCH):
        connection.execute(translations.delete().where(_row.id.in_(chunk), ~_IN_USE, ~_IMPORTED, ~_TYPED))

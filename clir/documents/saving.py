"""Putting documents into the database. The stages take them from there."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
import sqlalchemy as sa

from clir.documents.model import Document
from clir.store.tables.documents import document_translations, documents


@dataclass(slots=True)
class Saved:
    changed: list[int] = field(default_factory=list)
    """New documents too."""
    unchanged: list[int] = field(default_factory=list)
    clashes: list[tuple[Document, str]] = field(default_factory=list)
    """Documents left out because their id belongs to a different document from another source, and that source."""


def _digest(document: Document) -> str:
    d = document
    described = orjson.dumps((d.title, d.lang, d.url, d.date, d.summary, d.metadata, d.pages))
    return hashlib.sha256(described + d.text.encode()).hexdigest()[:24]


def _row(document: Document, digest: str) -> dict[str, Any]:
    return {
        "source": document.source,
        "digest": digest,
        "lang": document.lang,
        "date": document.date,
        "title": document.title,
        "url": document.url,
        "summary": document.summary,
        "meta": document.metadata or None,
        "pages": document.pages or None,
        "text": document.text,
    }


def save(connection: sa.Connection, collection_id: int, batch: Sequence[Document], replace: bool = False) -> Saved:
    """Store a batch whose ids are distinct. With `replace`, a document may take over an id from another source."""
    in_collection = documents.c.collection_id == collection_id
    columns = sa.select(documents.c.key, documents.c.id, documents.c.digest, documents.c.source).where(in_collection)
    stored = {row[0]: row for row in connection.execute(columns.where(documents.c.key.in_([d.id for d in batch])))}
    saved = Saved()
    new, updates = [], []
    for document in batch:
        digest = _digest(document)
        if (old := stored.get(document.id)) is None:
            new.append(_row(document, digest) | {"key": document.id, "collection_id": collection_id})
        elif old.digest == digest:
            saved.unchanged.append(old.id)
        elif old.source != document.source and not replace:
            saved.clashes.append((document, old.source))
        else:
            updates.append(_row(document, digest) | {"old": old.id})
            saved.changed.append(old.id)
    if updates:
        update = documents.update().where(documents.c.id == sa.bindparam("old"))
        connection.execute(update.values(analysed="", encoded="", summarised=""), updates)
        connection.execute(document_translations.delete().where(document_translations.c.document_id.in_(saved.changed)))
    if new:
        saved.changed += sorted(connection.scalars(documents.insert().returning(documents.c.id), new))
    return saved

"""Putting documents into the database. The stages take them from there."""

from __future__ import annotations

import hashlib
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
import sqlalchemy as sa

from clir.documents import deleting, links
from clir.documents.model import Document
from clir.errors import NotFoundError
from clir.store.tables.documents import collections, documents

NAMELESS = "-"
"""The source of piped documents. Two such sources are never known to be the same."""

_d = documents.c
_STORED = sa.select(_d.key, _d.id, _d.digest, _d.source, _d.lang, _d.analysed, _d.encoded, _d.summarised).where(
    _d.collection_id == sa.bindparam("collection"), _d.key.in_(sa.bindparam("keys", expanding=True))
)
_UPDATE = documents.update().where(_d.id == sa.bindparam("old"))


@dataclass(slots=True)
class Saved:
    added: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)
    unchanged: list[sa.Row[*tuple[Any, ...]]] = field(default_factory=list)
    """With their language, and the signatures of the stages that they have been through."""
    renamed: list[tuple[Document, str]] = field(default_factory=list)
    """Documents added under a longer id because another source has theirs, and that id."""
    repeated: list[Document] = field(default_factory=list)
    """Documents left out because this run has already had a different one with their id."""


def _digest(document: Document) -> str:
    d = document
    described = orjson.dumps((d.title, d.lang, d.url, d.date, d.summary, d.metadata, d.pages))
    return hashlib.sha256(described + d.text.encode()).hexdigest()[:24]


def _longer_id(document: Document, digest: str) -> str:
    mark = digest if document.source.startswith(NAMELESS) else hashlib.sha256(document.source.encode()).hexdigest()
    return f"{document.id}~{mark[:8]}"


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


def _stored(connection: sa.Connection, collection_id: int, keys: Sequence[str]) -> dict[str, sa.Row[*tuple[Any, ...]]]:
    rows = connection.execute(_STORED, {"collection": collection_id, "keys": keys}).all() if keys else ()
    return {row[0]: row for row in rows}


def save(
    connection: sa.Connection,
    collection_id: int,
    batch: Sequence[Document],
    replace: bool = False,
    seen: Container[int] = (),
) -> Saved:
    """Store a batch whose ids are distinct. `seen` has the rows that this run has saved before.

    A document overwrites only one from its own source. If another source has its id, both are kept, unless `replace`.
    """
    own_turn = sa.select(collections.c.id).where(collections.c.id == collection_id).with_for_update(key_share=True)
    if connection.scalar(own_turn) is None:
        raise NotFoundError("the collection has been deleted")
    digests = list(map(_digest, batch))
    stored = _stored(connection, collection_id, [document.id for document in batch])
    longer = {
        document.id: _longer_id(document, digest)
        for document, digest in zip(batch, digests, strict=True)
        if not _is_own(stored.get(document.id), document)
    }
    stored |= _stored(connection, collection_id, list(longer.values()))

    saved = Saved()
    new, updates, moves, doubles = [], [], [], []
    for document, digest in zip(batch, digests, strict=True):
        key, old = document.id, stored.get(document.id)
        if key in longer:
            earlier = stored.get(longer[key])
            if replace:
                doubles += [earlier.id] if earlier else []
            elif earlier or (old and old.digest != digest):
                key, old = longer[key], earlier
                saved.renamed += [] if earlier else [(document, key)]
        if old is None:
            new.append(_row(document, digest) | {"key": key, "collection_id": collection_id})
        elif old.digest == digest:
            saved.unchanged.append(old)
            if old.source != document.source and old.id not in seen:
                moves.append({"old": old.id, "source": document.source})
        elif old.id in seen:
            saved.repeated.append(document)
        else:
            updates.append(_row(document, digest) | {"old": old.id})
            saved.updated.append(old.id)

    if updates:  # in the order in which the stages lock them
        again = _UPDATE.values(analysed="", encoded="", summarised="")
        connection.execute(again, sorted(updates, key=lambda row: row["old"]))
        links.retire(connection, saved.updated)
    if moves:
        connection.execute(_UPDATE, sorted(moves, key=lambda row: row["old"]))
    if new:
        saved.added = sorted(connection.scalars(documents.insert().returning(_d.id), new))
    if doubles:
        deleting.remove(connection, doubles, keep_reviewed=True)
    return saved


def _is_own(stored: sa.Row[*tuple[Any, ...]] | None, document: Document) -> bool:
    return stored is not None and stored.source == document.source and not document.source.startswith(NAMELESS)

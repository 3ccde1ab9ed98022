"""Which translations belong to which documents.

When a document's text changes, its links are kept as "former" ones. They are neither shown nor searched, but the cache
can still answer for a title that stayed the same, and a reviewer's work stays as private as its document.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

import sqlalchemy as sa
from more_itertools import batched

from clir.store.database import upsert
from clir.store.tables.documents import document_translations
from clir.store.tables.reviews import reviews
from clir.store.tables.translations import translations
from clir.translation import cache

_link, _t = document_translations.c, translations.c
IS_FORMER = _link.part.startswith("former ")
IS_SUMMARY = _link.part.in_(["title", "summary"])
_REVIEWED = (_t.state != "machine") | sa.exists().where(reviews.c.translation_id == _t.id).correlate(translations)


def retire(connection: sa.Connection, ids: Collection[int], which: sa.ColumnElement[bool] = ~IS_FORMER) -> None:
    taken = document_translations.delete().where(_link.document_id.in_(ids), which).returning(document_translations)
    if rows := [{**row, "part": f"former {row['translation_id']}"} for row in connection.execute(taken).mappings()]:
        connection.execute(upsert(connection, document_translations).on_conflict_do_nothing(), rows)


def replace(connection: sa.Connection, ids: Collection[int], made: Mapping[tuple[int, str, str], int]) -> None:
    """Give these documents their titles and summaries. What was made for any other document is not wanted now."""
    retire(connection, ids, IS_SUMMARY)
    rows = [
        {"document_id": document, "lang": lang, "part": part, "translation_id": translation}
        for (document, lang, part), translation in made.items()
        if document in ids
    ]
    if rows:
        connection.execute(document_translations.insert(), rows)
    unreviewed = ~sa.exists().where(_t.id == _link.translation_id, _REVIEWED)
    former = document_translations.delete().where(_link.document_id.in_(ids), IS_FORMER)
    dropped = connection.scalars(former.where(unreviewed).returning(_link.translation_id)).all()
    _forget_unreviewed(connection, {*dropped, *made.values()} - {row["translation_id"] for row in rows})


def remove(connection: sa.Connection, ids: Collection[int], keep_reviewed: bool) -> None:
    """Unlink these documents, and delete the translations that no other document uses."""
    taken = document_translations.delete().where(_link.document_id.in_(ids)).returning(_link.translation_id)
    (_forget_unreviewed if keep_reviewed else cache.forget)(connection, set(connection.scalars(taken)))


def users(connection: sa.Connection, translation_ids: Collection[int]) -> set[int]:
    return set(connection.scalars(sa.select(_link.document_id).where(_link.translation_id.in_(translation_ids))))


def _forget_unreviewed(connection: sa.Connection, ids: set[int]) -> None:
    for some in batched(ids, 5000):
        cache.forget(connection, connection.scalars(sa.select(_t.id).where(_t.id.in_(some), ~_REVIEWED)).all())

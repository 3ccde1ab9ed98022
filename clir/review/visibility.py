"""Which translations a person may see. A translation belongs to the collections of the documents that use it."""

from __future__ import annotations

from collections.abc import Collection

import sqlalchemy as sa

from clir.errors import NotFoundError
from clir.store.tables.documents import document_translations, documents
from clir.store.tables.translations import translations
from clir.translation.cache import Row
from clir.translation.model import PASSING_KINDS

Visible = Collection[int] | None
"""The ids of the collections that someone may see; None for an admin or the operator."""
LARGEST_ID = 2**63 - 1


def allowed(visible: Visible) -> sa.ColumnElement[bool]:
    """Text whose document is gone may have been private, so only an admin sees it."""
    if visible is None:
        return sa.true()
    used = sa.exists().where(
        document_translations.c.translation_id == translations.c.id,
        documents.c.id == document_translations.c.document_id,
        (documents.c.collection_id + 0).in_(sorted(visible)),  # + 0, or SQLite may walk the whole collection
    )
    return sa.or_(translations.c.kind.in_(PASSING_KINDS), used)


def fetch(connection: sa.Connection, translation_id: int, visible: Visible) -> Row:
    """The translation's row."""
    mine = translations.select().where(translations.c.id == translation_id, allowed(visible))
    if not 0 < translation_id <= LARGEST_ID or (row := connection.execute(mine).first()) is None:
        raise NotFoundError("there is no such translation")
    return row

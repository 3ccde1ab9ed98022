"""Carrying reviews through to what searchers see and find."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents import links
from clir.documents.summaries import add_summaries
from clir.search.index.updates import apply_urgent, translations_changed
from clir.store.tables.documents import document_translations, documents
from clir.store.tables.translations import translations
from clir.translation import sentences

if TYPE_CHECKING:
    from clir.app import Clir

REDONE_AT_ONCE = 20
"""Documents. A sentence may stand in thousands of summaries, and the rest are left to the workers."""

_t, _d, _link = translations.c, documents.c, document_translations.c


def publish(app: Clir, translation_ids: Sequence[int]) -> None:
    if not translation_ids:
        return
    translations_changed(app, translation_ids)
    with app.db.write() as connection:
        due = _make_summaries_due(connection, translation_ids)
    if due:
        add_summaries(app, due[:REDONE_AT_ONCE], urgent=True)
        apply_urgent(app)


def _make_summaries_due(connection: sa.Connection, translation_ids: Sequence[int]) -> list[int]:
    """Returns the documents whose title or summary has one of these translations as a sentence."""
    sources = connection.scalars(sa.select(_t.source).where(_t.id.in_(translation_ids))).all()
    texts = sa.select(_t.id).where(sentences.holding(sources), _t.version == sentences.OUTDATED)
    users = sa.select(_link.document_id).where(_link.translation_id.in_(texts), links.IS_SUMMARY)
    locked = sa.select(_d.id).where(_d.id.in_(users)).order_by(_d.id).with_for_update()
    return list(connection.scalars(documents.update().where(_d.id.in_(locked)).values(summarised="").returning(_d.id)))

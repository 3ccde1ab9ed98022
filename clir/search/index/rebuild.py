"""Rebuilding the index from the database, beside the one in use."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents import searchable
from clir.documents.collections import scan
from clir.search.index import generations, updates
from clir.search.index.records import index_name
from clir.store import state
from clir.store.tables.documents import documents

if TYPE_CHECKING:
    from clir.app import Clir

_DOCUMENTS_PER_COMMIT = 10_000
_GRACE_SECONDS = 2
"""For the searches that had chosen the old generation just before the switch."""


def rebuild(app: Clir, advance: Callable[[int], object] = lambda _count: None) -> None:
    """Searches go on meanwhile, and writes go to both generations. `advance` is told of each batch of documents."""
    with app.db.lock("rebuild"):
        for rows in scan(app.db, sa.select(documents.c.id).where(searchable.OLD_ANALYSIS)):
            searchable.make_searchable(app, [row.id for row in rows])
        generation = secrets.token_hex(4)
        with app.db.lock("index"), app.db.write() as connection:
            state.put(connection, generations.NEXT, generation)
        for rows in scan(app.db, sa.select(documents.c.id), _DOCUMENTS_PER_COMMIT):
            with app.db.lock("index"):  # or this could overwrite a newer record
                updates.fill(app, generation, [row.id for row in rows])
            updates.apply_urgent(app)
            advance(len(rows))
        with app.db.lock("index"), app.db.write() as connection:
            state.put(connection, generations.CURRENT, generation)
            state.put(connection, generations.NEXT, "")
            state.put(connection, generations.ANALYSIS, searchable.SIGNATURE)
            generations.record_layout(app, connection)
        updates.apply_pending(app, wait=True)
        if old := [name for name in app.index.indexes() if not name.startswith(index_name(generation, ""))]:
            time.sleep(_GRACE_SECONDS)
            for name in old:
                app.index.drop(name)

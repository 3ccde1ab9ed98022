"""Whatever a searcher is looking at jumps the queue."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents.stages import MARKS, SUMMARIES, Due
from clir.store.tables.documents import documents
from clir.store.tables.jobs import chunks
from indexer import broker
from indexer.chunks import URGENT

if TYPE_CHECKING:
    from clir.app import Clir

MOST_AT_ONCE = 50
MOST_WAITING = 20
"""Calls. Beyond that, documents keep their usual place in the queue."""
_QUEUED = sa.select(chunks.c.documents).where(chunks.c.state.in_(["waiting", "running"]), chunks.c.priority == URGENT)


def hurry(app: Clir, numbers: Sequence[int]) -> None:
    """Have these documents' titles and summaries translated next. It is cheap to call for every page of results."""
    if not numbers:
        return
    marks = sa.select(documents.c.id, *MARKS).where(documents.c.id.in_(numbers[:MOST_AT_ONCE]))
    with app.db.read() as connection:
        rows, due = connection.execute(marks).all(), Due(app)
        wanted = _unqueued(connection, {row.id for row in rows if not due.has_summaries(row)})
    if not wanted:
        return
    with app.db.write() as connection:
        if wanted := _unqueued(connection, set(wanted)):
            row = {"stage": SUMMARIES, "state": "waiting", "priority": URGENT, "documents": wanted, "size": len(wanted)}
            connection.execute(chunks.insert(), row)
    broker.announce(app, None)


def _unqueued(connection: sa.Connection, numbers: set[int]) -> list[int]:
    queued = connection.scalars(_QUEUED).all() if numbers else []
    return sorted(numbers.difference(*queued)) if len(queued) < MOST_WAITING else []

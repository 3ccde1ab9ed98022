"""What waits for review: searchers' suggestions, then machine translations that are often seen and low in confidence.

A page continues from a place in that order, never from an offset, so it costs the same however long the queue is.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from clir.review.containing import contains, shortlist
from clir.review.suggestions import OPEN
from clir.review.visibility import Visible, allowed
from clir.store.database import Database
from clir.store.tables.reviews import suggestions
from clir.store.tables.translations import translations
from clir.text.normalise import printable

STATES = ("waiting", "suggested", "approved", "rejected")

_t = translations.c
_EXACT = ("pair", "kind", "engine", "rank")
_SHOWN = (_t.id, _t.pair, _t.kind, _t.source, _t.text, _t.engine, _t.state, _t.rank, _t.seen, _t.edits, _t.priority)


@dataclass(frozen=True, slots=True)
class Filter:
    state: str = "waiting"
    pair: str = ""
    kind: str = ""
    engine: str = ""
    rank: str = ""
    text: str = ""


class Place(NamedTuple):
    """The queue is these in descending order."""

    suggested: bool
    priority: float
    id: int


class Item(NamedTuple):
    row: Any
    suggested: bool

    @property
    def place(self) -> Place:
        return Place(self.suggested, self.row.priority, self.row.id)


def page(db: Database, wanted: Filter, visible: Visible, after: Place | None = None, size: int = 50) -> list[Item]:
    items: list[Item] = []
    words = printable(wanted.text).split()
    with db.read() as connection:
        for suggested, query in _tiers(wanted, shortlist(connection, words)):
            if len(items) == size or (after and suggested > after.suggested):
                continue
            if after and suggested == after.suggested:
                query = query.where(sa.tuple_(_t.priority, _t.id) < sa.tuple_(*map(sa.literal, after[1:])))
            query = query.where(*map(contains, words), allowed(visible)).order_by(_t.priority.desc(), _t.id.desc())
            items += (Item(row, suggested) for row in connection.execute(query.limit(size - len(items))))
    return items


def _tiers(wanted: Filter, among: Sequence[int] | None) -> list[tuple[bool, Any]]:
    rows = sa.select(*_SHOWN).where(*(_t[name] == value for name in _EXACT if (value := getattr(wanted, name))))
    state: sa.ColumnElement[str] = _t.state
    if among is not None:  # + "" keeps SQLite off the indexes that start with the state, so that it goes by id
        rows, state = rows.where(_t.id.in_(among)), state + ""
    with_suggestions = _t.id.in_(sa.select(suggestions.c.translation_id).where(OPEN))
    if wanted.state == "suggested":
        return [(True, rows.where(with_suggestions))]
    if wanted.state == "waiting":
        return [(True, rows.where(with_suggestions)), (False, rows.where(state == "machine", ~with_suggestions))]
    return [(False, rows.where(state == wanted.state, _t.text != ""))]


def values(db: Database, column: str, visible: Visible) -> list[str]:
    """The pairs or the engines that there are to filter by, found by hopping along an index."""
    found = set()
    with db.read() as connection:
        for state in ("machine", "approved", "rejected"):
            hop = sa.select(_t[column]).where(_t.state == state, _t[column] > sa.bindparam("last"), allowed(visible))
            hop = hop.order_by(_t[column]).limit(1)
            value = ""
            while value := connection.scalar(hop, {"last": value}) or "":
                found.add(value)
    return sorted(found)

"""Queries that found nothing. Only the text, a count and the last time are kept, and not for long."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from clir.store.database import upsert
from clir.store.tables.reviews import missed_queries
from clir.text.normalise import normalise
from clir.translation.model import digest

if TYPE_CHECKING:
    from clir.app import Clir

MOST_QUERIES = 5000
LONGEST_QUERY = 200

_m = missed_queries.c


class Missed(NamedTuple):
    query: str
    lang: str
    times: int
    last: float


def _digest(query: str, lang: str) -> str:
    return digest(f"{lang} {normalise(query)}")


def record(app: Clir, query: str, lang: str) -> None:
    """When the list is full, the oldest of the rarest queries make room."""
    query = " ".join(query.split())
    if not (app.settings.missed_days and 0 < len(query) <= LONGEST_QUERY and query.isprintable()):
        return
    row = {"digest": _digest(query, lang), "query": query, "lang": lang, "count": 1, "last": time.time()}
    with app.db.write() as connection:
        insert = upsert(connection, missed_queries).values(row)
        counted = insert.on_conflict_do_update(
            index_elements=["digest"], set_={"count": _m.count + 1, "last": row["last"]}
        )
        is_new = connection.scalar(counted.returning(_m.count)) == 1
        if is_new and connection.execute(sa.select(sa.func.count(_m.digest))).scalar_one() > MOST_QUERIES:
            rarest = sa.select(_m.digest).order_by(_m.count, _m.last).limit(MOST_QUERIES // 10)
            connection.execute(missed_queries.delete().where(_m.digest.in_(rarest)))


def expire(app: Clir) -> None:
    with app.db.write() as connection:
        connection.execute(missed_queries.delete().where(_m.last <= time.time() - app.settings.missed_days * 86400))


def frequent(app: Clir, limit: int = 100) -> list[Missed]:
    expire(app)
    listed = sa.select(_m.query, _m.lang, _m.count, _m.last).order_by(_m.count.desc(), _m.last.desc()).limit(limit)
    with app.db.read() as connection:
        return [Missed(*row) for row in connection.execute(listed)]


def forget(app: Clir, query: str, lang: str) -> None:
    """It has been dealt with. If it still finds nothing, it comes back."""
    with app.db.write() as connection:
        connection.execute(missed_queries.delete().where(_m.digest == _digest(query, lang)))

"""What each engine has been asked, and the budgets that hold across all processes."""

from __future__ import annotations

import datetime

import sqlalchemy as sa

from clir.store.database import Database, upsert
from clir.store.tables.translations import engine_usage, engines


def today() -> str:
    return datetime.datetime.now(datetime.UTC).date().isoformat()


def this_month() -> sa.ColumnElement[bool]:
    return engine_usage.c.day >= today()[:8] + "01"


def spent(connection: sa.Connection, engine: str) -> int:
    total = sa.select(sa.func.sum(engine_usage.c.characters)).where(engine_usage.c.engine == engine, this_month())
    return int(connection.scalar(total) or 0)


def reserve(db: Database, engine: str, characters: int) -> bool:
    """Charge characters before they are sent, if the budget has room. The engine's row is the lock."""
    with db.write() as connection:
        budget = connection.scalar(sa.select(engines.c.budget).where(engines.c.name == engine).with_for_update())
        if budget is None or spent(connection, engine) + characters > budget:
            return False
        _add(connection, engine, {"characters": characters})
        return True


def record(db: Database, engine: str, characters: int, seconds: float, error: str) -> None:
    """One call. `characters` is what is still to be charged, and negative for a refund."""
    counts = {"characters": characters, "calls": 1, "failures": int(bool(error)), "seconds": seconds}
    with db.write() as connection:
        _add(connection, engine, counts, error=error)


def _add(connection: sa.Connection, engine: str, counts: dict[str, float], **latest: str) -> None:
    empty = {"engine": engine, "day": today(), "characters": 0, "calls": 0, "failures": 0, "seconds": 0, "error": ""}
    sums = {name: engine_usage.c[name] + count for name, count in counts.items()}
    insert = upsert(connection, engine_usage).values({**empty, **counts, **latest})
    connection.execute(insert.on_conflict_do_update(index_elements=["engine", "day"], set_={**sums, **latest}))

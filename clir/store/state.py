"""Named values that all processes share. A revision tells a process that what it has cached is out of date."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

import sqlalchemy as sa

from clir.store.database import Database, upsert
from clir.store.tables.state import state

_GET = sa.select(state.c.value).where(state.c.name == sa.bindparam("name"))
_ALL = sa.select(state.c.name, state.c.value)
_pinned: ContextVar[tuple[Database | None, Mapping[str, str]]] = ContextVar("state", default=(None, {}))


def get(connection: sa.Connection, name: str) -> str:
    """Empty if it was never set."""
    return connection.scalar(_GET, {"name": name}) or ""


def get_all(connection: sa.Connection) -> dict[str, str]:
    return dict(connection.execute(_ALL).all())


def current(db: Database) -> Mapping[str, str]:
    pinned_db, values = _pinned.get()
    if pinned_db is db:
        return values
    with db.read() as connection:
        return get_all(connection)


@contextmanager
def pinned(db: Database) -> Iterator[Mapping[str, str]]:
    """Within this, `current` answers this thread without asking again: a search looks a dozen times."""
    values = current(db)
    token = _pinned.set((db, values))
    try:
        yield values
    finally:
        _pinned.reset(token)


def put(connection: sa.Connection, name: str, value: str) -> None:
    insert = upsert(connection, state).values(name=name, value=value)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def revise(connection: sa.Connection, name: str) -> None:
    put(connection, name, secrets.token_hex(8))

"""Named values that all processes share. A revision tells a process that what it has cached is out of date."""

from __future__ import annotations

import secrets

import sqlalchemy as sa

from clir.store.database import upsert
from clir.store.tables.state import state

_GET = sa.select(state.c.value).where(state.c.name == sa.bindparam("name"))
_ALL = sa.select(state.c.name, state.c.value)


def get(connection: sa.Connection, name: str) -> str:
    """Empty if it was never set."""
    return connection.scalar(_GET, {"name": name}) or ""


def get_all(connection: sa.Connection) -> dict[str, str]:
    return {name: value for name, value in connection.execute(_ALL)}  # noqa: C416


def put(connection: sa.Connection, name: str, value: str) -> None:
    insert = upsert(connection, state).values(name=name, value=value)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def revise(connection: sa.Connection, name: str) -> None:
    put(connection, name, secrets.token_hex(8))

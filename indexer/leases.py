"""Who is alive. A worker or reader holds a lease and keeps renewing it; what it had taken is free once that expires."""

from __future__ import annotations

import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.errors import UnavailableError
from clir.store.database import Database, upsert
from clir.store.tables.jobs import leases

if TYPE_CHECKING:
    from clir.app import Clir

BULK, QUERIES, READER = "bulk", "queries", "reader"


def now(connection: sa.Connection) -> float:
    """By the database's clock, since those of several hosts may differ."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.execute(sa.select(sa.extract("epoch", sa.func.clock_timestamp()))).scalar_one())


def new_name() -> str:
    return f"{socket.gethostname()}-{secrets.token_hex(4)}"


def live(connection: sa.Connection) -> sa.Select[str]:
    """Selects the names."""
    return sa.select(leases.c.name).where(leases.c.expires > now(connection))


def count(db: Database, *roles: str, here: bool = False) -> int:
    with db.read() as connection:
        holders = live(connection).where(leases.c.role.in_(roles))
        return len(connection.execute(holders.where(leases.c.host == socket.gethostname()) if here else holders).all())


def renew(app: Clir, name: str, role: str) -> None:
    with app.db.write() as connection:
        expires = now(connection) + app.settings.lease_seconds
        insert = upsert(connection, leases).values(name=name, host=socket.gethostname(), role=role, expires=expires)
        connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"expires": expires}))


def end(db: Database, name: str) -> None:
    with suppress(UnavailableError), db.write() as connection:  # it then expires
        connection.execute(leases.delete().where(leases.c.name == name))


@contextmanager
def held(app: Clir, name: str, role: str) -> Iterator[str]:
    over = threading.Event()

    def keep() -> None:
        while not over.wait(app.settings.lease_seconds / 5):
            with suppress(UnavailableError):
                renew(app, name, role)

    renew(app, name, role)
    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield name
    finally:
        over.set()
        keeper.join()
        end(app.db, name)

"""Who may see a collection, and whether its text may go to web engines."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from clir.errors import NotFoundError
from clir.store.database import Database
from clir.store.tables.accounts import accounts, collection_members
from clir.store.tables.documents import collections
from webapp.access.accounts import Account, named

_ALL = sa.select(collections.c.id)
_MINE = sa.select(collection_members.c.collection_id).where(collection_members.c.account_id == sa.bindparam("account"))
_VISIBLE = _ALL.where(~collections.c.private | collections.c.id.in_(_MINE))


class Collection(NamedTuple):
    id: int
    name: str
    private: bool
    web_engines: bool
    members: list[str]


def visible_to(db: Database, account: Account | None) -> frozenset[int]:
    """An admin sees every collection, since an admin decides who does."""
    with db.read() as connection:
        if account and account.role == "admin":
            return frozenset(connection.scalars(_ALL))
        return frozenset(connection.scalars(_VISIBLE, {"account": account.id if account else 0}))


def listed(db: Database) -> list[Collection]:
    membership = sa.select(collection_members.c.collection_id, accounts.c.name).join(accounts)
    with db.read() as connection:
        members = connection.execute(membership.order_by(accounts.c.name)).all()
        return [
            Collection(row.id, row.name, row.private, row.web_engines, [name for of, name in members if of == row.id])
            for row in connection.execute(collections.select().order_by(collections.c.name))
        ]


def _change(connection: sa.Connection, name: str, **values: bool) -> int:
    update = collections.update().where(collections.c.name == name).values(values).returning(collections.c.id)
    if (changed := connection.scalar(update)) is None:
        raise NotFoundError(f"there is no collection {name[:100]!r}")
    return int(changed)


def restrict(db: Database, name: str, members: Iterable[str] | None) -> None:
    """Make a collection private to these accounts or, with None, open to all."""
    with db.write() as connection:
        collection = _change(connection, name, private=members is not None)
        connection.execute(collection_members.delete().where(collection_members.c.collection_id == collection))
        for account in {named(connection, member) for member in members or ()}:
            connection.execute(collection_members.insert().values(collection_id=collection, account_id=account.id))


def allow_web_engines(db: Database, name: str, allowed: bool) -> None:
    with db.write() as connection:
        _change(connection, name, web_engines=allowed)

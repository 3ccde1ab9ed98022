"""Collections by name, and walking their documents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from clir.errors import ClirError, NotFoundError
from clir.store import state
from clir.store.database import Database, upsert
from clir.store.tables.documents import collections, documents

DEFAULT = "default"
_LONGEST_NAME = 100


def ensure_collection(db: Database, name: str) -> int:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise ClirError(f"a collection's name has 1 to {_LONGEST_NAME} printable characters, and no space at its ends")
    with db.write() as connection:
        if connection.execute(upsert(connection, collections).on_conflict_do_nothing(), {"name": name}).rowcount:
            state.revise(connection, "vocabulary")
        return int(connection.execute(sa.select(collections.c.id).where(collections.c.name == name)).scalar_one())


def find_collection(db: Database, name: str) -> int:
    named = sa.select(collections.c.id).where(collections.c.name == name)
    with db.read() as connection:
        if not name.isprintable() or (number := connection.scalar(named)) is None:
            raise NotFoundError(f"there is no collection {name[:_LONGEST_NAME]!r}")
    return int(number)


def scan(
    db: Database, select: sa.Select[*tuple[Any, ...]], size: int = 1000
) -> Iterator[Sequence[sa.Row[*tuple[Any, ...]]]]:
    """The selected documents in batches, with no transaction open in between."""
    last = 0
    while True:
        with db.read() as connection:
            rows = connection.execute(select.where(documents.c.id > last).order_by(documents.c.id).limit(size)).all()
        if not rows:
            return
        yield rows
        last = rows[-1].id

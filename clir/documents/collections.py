"""Collections by name."""

from __future__ import annotations

import sqlalchemy as sa

from clir.errors import ClirError
from clir.store import state
from clir.store.database import Database, upsert
from clir.store.tables.documents import collections

DEFAULT = "default"
_LONGEST_NAME = 100


def ensure_collection(db: Database, name: str) -> int:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise ClirError(f"a collection's name has 1 to {_LONGEST_NAME} printable characters, and no space at its ends")
    with db.write() as connection:
        if connection.execute(upsert(connection, collections).on_conflict_do_nothing(), {"name": name}).rowcount:
            state.revise(connection, "vocabulary")
        return int(connection.execute(sa.select(collections.c.id).where(collections.c.name == name)).scalar_one())

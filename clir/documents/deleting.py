"""Deleting documents, with everything that was derived from their text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import sqlalchemy as sa
from more_itertools import batched

from clir.documents import links
from clir.documents.collections import find_collection, scan
from clir.documents.passages import of_documents
from clir.errors import UnavailableError
from clir.search.index import updates, word_lists
from clir.search.index.counts import Tally
from clir.store import state
from clir.store.database import Database
from clir.store.tables.documents import collections, documents, passages, term_counts
from clir.store.tables.jobs import jobs

if TYPE_CHECKING:
    from clir.app import Clir

_BATCH = 1000
_d = documents.c


def delete(app: Clir, collection: str, ids: Iterable[str]) -> int:
    """By the documents' own ids. Returns how many there were."""
    return delete_rows(app, list(numbers_of(app.db, collection, ids).values()))


def numbers_of(db: Database, collection: str, ids: Iterable[str]) -> dict[str, int]:
    wanted = sa.select(_d.key, _d.id).where(_d.collection_id == find_collection(db, collection))
    with db.read() as connection:
        found = (connection.execute(wanted.where(_d.key.in_(some))) for some in batched(ids, _BATCH))
        return {row.key: row.id for rows in found for row in rows}


def delete_collection(app: Clir, name: str) -> int:
    """A private one is only emptied, so that what is indexed under its name later is not open to everyone."""
    number = find_collection(app.db, name)
    inside = _d.collection_id == number
    batches = scan(app.db, sa.select(_d.id, _d.collection_id))
    count = delete_rows(app, (row.id for rows in batches for row in rows if row.collection_id == number))
    with app.db.write() as connection:
        connection.execute(sa.select(collections).where(collections.c.id == number).with_for_update())
        latecomers = connection.scalars(sa.select(_d.id).where(inside)).all()
        for some in batched(latecomers, _BATCH):
            remove(connection, some)
        connection.execute(term_counts.delete().where(term_counts.c.collection_id == number))
        connection.execute(jobs.delete().where(jobs.c.collection_id == number))
        connection.execute(collections.delete().where(collections.c.id == number, ~collections.c.private))
        state.revise(connection, "vocabulary")
    return count + len(latecomers)


def delete_rows(app: Clir, numbers: Iterable[int], keep_reviewed: bool = False) -> int:
    """With `keep_reviewed`, reviewed translations stay in the memory, for when the text comes back."""
    count, languages = 0, set()
    for some in batched(numbers, _BATCH):
        with app.db.write() as connection:
            languages |= remove(connection, some, keep_reviewed)
        count += len(some)
    for lang in languages:
        word_lists.remove_absent(app, lang)
    with suppress(UnavailableError):  # no search shows them meanwhile, and the index follows when it is back
        updates.apply_pending(app, wait=True)
    return count


def remove(connection: sa.Connection, ids: Sequence[int], keep_reviewed: bool = False) -> set[str]:
    """Returns the languages that they were indexed in."""
    connection.execute(sa.select(_d.id).where(_d.id.in_(ids)).order_by(_d.id).with_for_update())
    links.remove(connection, ids, keep_reviewed)
    old = connection.execute(passages.delete().where(of_documents(ids)).returning(passages)).mappings().all()
    connection.execute(documents.delete().where(_d.id.in_(ids)))
    Tally().add(old, sign=-1).store(connection)
    languages = {row["lang"] for row in old}
    updates.queue(connection, ids, languages)
    return languages

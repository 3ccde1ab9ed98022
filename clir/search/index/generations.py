"""Which index belongs to this database, and how it was laid out."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import sqlalchemy as sa
from filelock import FileLock

from clir.errors import UnavailableError
from clir.search.index.records import index_name
from clir.store import state

if TYPE_CHECKING:
    from clir.app import Clir

CURRENT = "index"
NEXT = "next index"
"""The generation that a rebuild is filling."""
WRITTEN = "indexes written"
"""Their names, so that an index that has gone is not taken for one that was never needed."""
MISSING = "the search index is missing: run `clir reindex` to rebuild it"
PLACE = "index place"
FACETS = "index facets"
ANALYSIS = "analysis"
"""The version of the analysis that every indexed document is known to have been through."""


def place(app: Clir) -> str:
    """Where these settings look for the index. A server's address is left out: it may differ from host to host."""
    if app.settings.search_url:
        return f"on a search server, with the prefix {app.settings.search_prefix}"
    if app.db.embedded:
        return "in the home folder"
    mark = app.settings.home / "mark"
    with FileLock(f"{mark}.lock"):
        if not mark.exists():
            mark.write_text(secrets.token_hex(4))
        return f"in the home folder whose file `mark` says {mark.read_text()}"


def facets(app: Clir) -> str:
    return "by " + " ".join(sorted({name.lower() for name in app.settings.facets}))


def check_place(app: Clir, shared: Mapping[str, str]) -> None:
    """Changes applied to any other index would be lost to the one that everybody searches."""
    if (stored := shared.get(PLACE)) and stored != (own := place(app)):
        raise UnavailableError(
            f"this database's index is {stored}, but these settings look for it {own}: give every host the same "
            "CLIR_SEARCH_URL and CLIR_SEARCH_PREFIX, or run `clir reindex` to move the index"
        )


def record_written(connection: sa.Connection, names: Iterable[str]) -> None:
    """The caller holds the lock on the index. Generations that are out of use are forgotten."""
    shared = state.get_all(connection)
    in_use = tuple(index_name(generation, "") for generation in being_written(shared))
    written = " ".join(sorted(name for name in {*names, *shared.get(WRITTEN, "").split()} if name.startswith(in_use)))
    if written != shared.get(WRITTEN):
        state.put(connection, WRITTEN, written)


def being_written(shared: Mapping[str, str]) -> list[str]:
    return [shared.get(CURRENT, ""), *filter(None, [shared.get(NEXT)])]


def missing(app: Clir, shared: Mapping[str, str]) -> bool:
    """Whether a part of the index in use has gone. Writing to it would bring it back with only the new documents."""
    current = index_name(shared.get(CURRENT, ""), "")
    expected = {name for name in shared.get(WRITTEN, "").split() if name.startswith(current)}
    return bool(expected) and not expected <= set(app.index.indexes())


def record_layout(app: Clir, connection: sa.Connection) -> None:
    state.put(connection, PLACE, place(app))
    state.put(connection, FACETS, facets(app))


def needs_rebuild(app: Clir, shared: Mapping[str, str]) -> bool:
    check_place(app, shared)
    return shared.get(FACETS, facets(app)) != facets(app) or missing(app, shared)

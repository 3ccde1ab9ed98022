"""Which index belongs to this database, and how it was laid out."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING

import sqlalchemy as sa
from filelock import FileLock

from clir.errors import UnavailableError
from clir.store import state

if TYPE_CHECKING:
    from clir.app import Clir

CURRENT = "index"
NEXT = "next index"
"""The generation that a rebuild is filling."""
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


def record_layout(app: Clir, connection: sa.Connection) -> None:
    state.put(connection, PLACE, place(app))
    state.put(connection, FACETS, facets(app))


def needs_rebuild(app: Clir, shared: Mapping[str, str]) -> bool:
    return shared.get(FACETS, facets(app)) != facets(app)

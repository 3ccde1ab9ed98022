"""What lets a worker run on the three URLs alone: refusing a mix that cannot work, and sharing the other settings."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

import orjson
from pydantic import SecretStr

from clir.app import Clir
from clir.errors import ClirError
from clir.search.index import generations
from clir.store import state
from indexer import broker

_SHARED = {
    "languages",
    "reading_languages",
    "encoder",
    "facets",
    "strategy",
    "process_queries",
    "process_summaries",
    "translate_whole_documents",
}
"""The settings that decide what is stored, on which all hosts must agree."""
_SETTINGS = "shared settings"


def given_settings(app: Clir) -> dict[str, Any]:
    """The settings that are not defaults, secrets included, as JSON values."""
    given = app.settings.model_dump(mode="json", exclude_unset=True)
    return given | {name: value.get_secret_value() for name, value in app.settings if isinstance(value, SecretStr)}


def join(app: Clir) -> Clir:
    """For whoever hands out work."""
    check(app)
    return share_settings(app)


def share_settings(app: Clir) -> Clir:
    """Record the settings that this host gives, and take the others from the record."""
    if not app.db.embedded:
        given = {name: value for name, value in given_settings(app).items() if name in _SHARED}
        with app.db.write() as connection:
            recorded = orjson.loads(state.get(connection, _SETTINGS) or "{}")
            state.put(connection, _SETTINGS, orjson.dumps(recorded | given).decode())
    return adopt(app, shared_settings(app))


def shared_settings(app: Clir) -> dict[str, Any]:
    with app.db.read() as connection:
        shared: dict[str, Any] = orjson.loads(state.get(connection, _SETTINGS) or "{}")
    return {} if app.db.embedded else shared


def adopt(app: Clir, shared: dict[str, Any]) -> Clir:
    """A host's own settings win."""
    given = given_settings(app)
    return app if shared.keys() <= given.keys() else Clir(**shared | given)


def check(app: Clir) -> None:
    check_broker(app)
    with app.db.read() as connection:
        shared = state.get_all(connection)
    generations.check_place(app, shared)
    if not shared.get(generations.PLACE):
        with app.db.write() as connection:
            state.put(connection, generations.PLACE, generations.place(app))


def check_broker(app: Clir) -> None:
    if (url := broker.url(app)) is None:
        return
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ClirError("setting broker_url: use a URL such as redis://:password@host:6379/0, for Redis or Valkey")
    if app.db.embedded and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise ClirError(
            "CLIR_BROKER_URL names another host, but the database is a SQLite file that its workers cannot see: "
            "set CLIR_DATABASE_URL to a PostgreSQL server too, or unset the broker"
        )

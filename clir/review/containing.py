"""The queue's text filter."""

from __future__ import annotations

from collections.abc import Sequence

import sqlalchemy as sa

from clir.store.tables.translations import translations

RARE = 2000
"""With more translations than this, walking down the queue soon fills a page."""

_t = translations.c
_HAVING = sa.text("SELECT rowid FROM trigrams WHERE trigrams MATCH :trigrams LIMIT :most")
_STARTING = sa.text(
    "SELECT doc FROM trigrams_listed WHERE term >= :start AND term <= :start || char(1114111) LIMIT :most"
)


def contains(word: str) -> sa.ColumnElement[bool]:
    return _t.source.icontains(word, autoescape=True) | _t.text.icontains(word, autoescape=True)


def shortlist(connection: sa.Connection, words: Sequence[str]) -> Sequence[int] | None:
    """A few ids among which are all translations that contain the words, if SQLite's trigram index can tell."""
    if connection.dialect.name != "sqlite":
        return None
    trigrams = ('"{}"'.format(word[at : at + 3].replace('"', '""')) for word in words for at in range(len(word) - 2))
    looks = [(_HAVING, {"trigrams": together})] if (together := " ".join(trigrams)) else []
    looks += [(_STARTING, {"start": word.lower()}) for word in words if len(word) < 3]
    found = (connection.scalars(query, {**values, "most": RARE}).all() for query, values in looks)
    return next((ids for ids in found if len(ids) < RARE), None)

"""Searchers' suggestions. They wait in the queue, and change nothing until a reviewer approves one."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.errors import ClirError
from clir.review.texts import checked
from clir.review.visibility import Visible, fetch
from clir.store.tables.reviews import suggestions
from clir.translation import cache

if TYPE_CHECKING:
    from clir.app import Clir

MOST_FOR_ONE = 5
MOST_BY_AUTHOR = 1000
"""Open suggestions for one translation, and by one author. Anonymous visitors count as one author."""
LONGEST = 5000
ANONYMOUS_DAYS = 90

OPEN = suggestions.c.review_id.is_(None)


def suggest(app: Clir, translation_id: int, text: str, *, author: str = "", visible: Visible = None) -> None:
    if len(text) > LONGEST:
        raise ClirError(f"a suggestion has at most {LONGEST:,} characters")
    with app.db.write() as connection:
        cache.lock(connection)
        row = fetch(connection, translation_id, visible)
        text = checked(text, row.source)
        if text == row.text and row.state != "rejected":
            raise ClirError("that is the translation already")
        stale = suggestions.c.time < time.time() - ANONYMOUS_DAYS * 86400
        connection.execute(suggestions.delete().where(OPEN, suggestions.c.author == "", stale))
        waiting = connection.execute(suggestions.select().where(OPEN, suggestions.c.translation_id == row.id)).all()
        if text in (one.text for one in waiting):
            return
        by_author = connection.execute(sa.select(sa.func.count()).where(OPEN, suggestions.c.author == author))
        if by_author.scalar_one() >= MOST_BY_AUTHOR or sum(one.author == author for one in waiting) >= MOST_FOR_ONE:
            raise ClirError("too many suggestions are waiting for review: please try again later")
        new = {"translation_id": row.id, "text": text, "author": author, "time": time.time()}
        connection.execute(suggestions.insert(), new)

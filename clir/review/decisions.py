"""Approving, rejecting and ranking translations, and taking that back. Every step is kept as history."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import sqlalchemy as sa

from clir.errors import ClirError, NotFoundError
from clir.review.publishing import publish
from clir.review.suggestions import OPEN
from clir.review.texts import checked
from clir.review.visibility import LARGEST_ID, Visible, allowed, fetch
from clir.selection.choice import RANKS
from clir.store.database import Database
from clir.store.tables.reviews import reviews, suggestions
from clir.store.tables.translations import translations
from clir.translation import cache, sentences

if TYPE_CHECKING:
    from clir.app import Clir

Action = Literal["approve", "reject", "rank", "dismiss", "import"]
"""To dismiss is to turn down the suggestions and leave the translation as it is."""

_t, _r = translations.c, reviews.c
_later = reviews.alias("later")
_IS_LATEST = ~sa.exists().where(
    _later.c.translation_id == _r.translation_id, _later.c.id > _r.id, ~_later.c.undone, _later.c.action != "undo"
)
_CAN_UNDO = sa.and_(~_r.undone, _r.action != "undo", _IS_LATEST)


class ConflictError(ClirError):
    """The translation changed after the reviewer read it."""


@dataclass(frozen=True, slots=True)
class Reviewer:
    name: str
    visible: Visible = None
    blind: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    translation_id: int
    edits: int
    """As it was when the reviewer read the translation."""
    action: Action
    text: str | None = None
    """What is approved, if not the text as it stands."""
    rank: str | None = None
    suggestions: Sequence[int] = ()
    """Those that the reviewer saw, which the decision answers."""


class Review(NamedTuple):
    id: int
    translation_id: int
    pair: str


def decide(app: Clir, reviewer: Reviewer, decision: Decision) -> Review:
    """Searches follow the decision from then on."""
    with app.db.write() as connection:
        review = record(connection, reviewer, decision)
    publish(app, [review.translation_id])
    return review


def decide_all(app: Clir, reviewer: Reviewer, decisions: Sequence[Decision]) -> list[Review]:
    """A translation that has changed or gone meanwhile is left out."""
    made = []
    with app.db.write() as connection:
        for decision in decisions:
            with suppress(ConflictError, NotFoundError):
                made.append(record(connection, reviewer, decision))
    publish(app, [review.translation_id for review in made])
    return made


def record(connection: sa.Connection, reviewer: Reviewer, decision: Decision) -> Review:
    """One decision within a transaction, after which the caller must `publish` it."""
    cache.lock(connection)
    row = fetch(connection, decision.translation_id, reviewer.visible)
    if row.edits != decision.edits and not _outranks_changes(connection, decision):
        raise ConflictError("someone else has changed this translation")
    if decision.rank not in (None, *RANKS):
        raise ClirError("a rank is A, B, C or D")
    if decision.action == "rank" and decision.rank is None:
        raise ClirError("choose a rank first")
    after = _standing(row) | {"rank": decision.rank or row.rank}
    if decision.action in ("approve", "import"):
        after["rank"] = decision.rank or "A"
        after |= {
            "state": "approved",
            "text": checked(row.text if decision.text is None else decision.text, row.source),
        }
    elif decision.action == "reject":
        after["state"] = "rejected"
    review = _change(connection, reviewer, row, decision.action, after)
    if decision.suggestions and decision.action != "rank":
        seen = sa.and_(OPEN, suggestions.c.translation_id == row.id, suggestions.c.id.in_(decision.suggestions))
        connection.execute(suggestions.update().where(seen).values(review_id=review.id))
    return review


def _outranks_changes(connection: sa.Connection, decision: Decision) -> bool:
    """Text that a reviewer gives holds whatever the machines have done meanwhile, but not over another reviewer."""
    if decision.action != "approve" or decision.text is None:
        return False
    last = connection.scalar(sa.select(sa.func.max(_r.edits)).where(_r.translation_id == decision.translation_id))
    return (last or 0) <= decision.edits


def undo(app: Clir, reviewer: Reviewer, review_ids: Sequence[int]) -> list[Review]:
    """Take back all of these reviews or none."""
    with app.db.write() as connection:
        cache.lock(connection)
        changed = [_undo(connection, reviewer, review) for review in sorted(set(review_ids), reverse=True)]
    publish(app, [review.translation_id for review in changed])
    return changed


def _undo(connection: sa.Connection, reviewer: Reviewer, review_id: int) -> Review:
    mine = sa.select(reviews, _CAN_UNDO.label("can_undo")).where(_r.id == review_id)
    if not 0 < review_id <= LARGEST_ID or (review := connection.execute(mine).first()) is None:
        raise NotFoundError("there is no such translation")
    row = fetch(connection, review.translation_id, reviewer.visible)
    if not review.can_undo or (row.text, row.state) != (review.after["text"], review.after["state"]):
        raise ConflictError("the translation has changed since, so that step can't be undone")
    connection.execute(reviews.update().where(_r.id == review_id).values(undone=True))
    connection.execute(suggestions.update().where(suggestions.c.review_id == review_id).values(review_id=None))
    return _change(connection, reviewer, row, "undo", review.before)


def _standing(row: Any) -> dict[str, str]:
    return {"text": row.text, "state": row.state, "rank": row.rank}


def _change(connection: sa.Connection, reviewer: Reviewer, row: Any, action: str, after: dict[str, str]) -> Review:
    now = time.time()
    connection.execute(translations.update().where(_t.id == row.id), after | {"edits": row.edits + 1, "updated": now})
    if (after["text"], after["state"]) != (row.text, row.state):
        sentences.outdate(connection, row.source, row.pair)
    review = {
        "translation_id": row.id,
        "author": reviewer.name,
        "time": now,
        "action": action,
        "before": _standing(row),
        "after": after,
        "edits": row.edits + 1,
        "engine": row.engine if row.state == "machine" else "",
        "kept": action == "approve" and after["text"] == row.text,
        "blind": reviewer.blind,
    }
    return Review(connection.execute(reviews.insert().returning(_r.id), review).scalar_one(), row.id, row.pair)


def history(
    db: Database, visible: Visible, *, translation_id: int | None = None, before: int | None = None, size: int = 50
) -> Sequence[Any]:
    """Reviews, newest first, each with its translation's source and pair, and whether it can be undone."""
    query = sa.select(reviews, _t.source, _t.pair, _CAN_UNDO.label("can_undo")).join_from(reviews, translations)
    if translation_id is not None:
        query = query.where(_r.translation_id == translation_id)
    if before is not None:
        query = query.where(_r.id < max(0, min(before, LARGEST_ID)))
    with db.read() as connection:
        return connection.execute(query.where(allowed(visible)).order_by(_r.id.desc()).limit(size)).all()

"""How the engines fare with the selector and with reviewers."""

from __future__ import annotations

import datetime
from collections import defaultdict
from typing import Any, NamedTuple

import sqlalchemy as sa

from clir.evaluation.translation import percentage_best
from clir.review.learning import candidates_of
from clir.review.visibility import Visible, allowed
from clir.store.database import Database
from clir.store.tables.reviews import reviews
from clir.store.tables.translations import engine_usage, translations

DAYS = 30

_t, _r = translations.c, reviews.c


class BlindResult(NamedTuple):
    pair: str
    judged: int
    engines: dict[str, float]
    """The share of texts for which each engine's candidate was the one approved, best first."""
    selector: float
    """The same for the candidate that the selector chose."""


def blind_results(db: Database, visible: Visible) -> list[BlindResult]:
    """The "percentage best" table of Bracewell, Ren and Kuroiwa's human evaluation, for each pair."""
    query = sa.select(_t.pair, _t.candidates, _r.after, _r.kept).join_from(reviews, translations)
    query = query.where(_r.blind, _r.action == "approve", _r.engine != "", ~_r.undone, allowed(visible))
    by_pair = defaultdict(list)
    with db.read() as connection:
        for row in connection.execute(query):
            if len(row.candidates) > 1:
                by_pair[row.pair].append(row)
    results = []
    for pair, rows in sorted(by_pair.items()):
        shares = percentage_best([(candidates_of(row), row.after["text"]) for row in rows])
        best_first = dict(sorted(shares.items(), key=lambda item: -item[1]))
        results.append(BlindResult(pair, len(rows), best_first, sum(row.kept for row in rows) / len(rows)))
    return results


def wins(db: Database) -> dict[str, int]:
    """How many stored translations each engine made, most first."""
    counts: dict[str, int] = defaultdict(int)
    with db.read() as connection:
        for engine, count in connection.execute(sa.select(_t.engine, sa.func.count()).group_by(_t.state, _t.engine)):
            counts[engine] += count
    return {engine: counts[engine] for engine in sorted(counts, key=lambda engine: -counts[engine]) if engine}


def approvals(db: Database) -> dict[str, tuple[int, int]]:
    """For each engine, how many of its translations reviewers approved unchanged, and how many they judged."""
    query = sa.select(_r.engine, sa.func.count().filter(_r.kept), sa.func.count()).group_by(_r.engine)
    query = query.where(_r.action.in_(["approve", "reject"]), _r.engine != "", ~_r.undone).order_by(_r.engine)
    with db.read() as connection:
        return {engine: (kept, judged) for engine, kept, judged in connection.execute(query)}


def daily_usage(db: Database) -> tuple[list[str], dict[str, dict[str, Any]]]:
    """The last days, and each engine's row of `engine_usage` for those on which it was called."""
    today = datetime.datetime.now(datetime.UTC).date()
    days = [str(today - datetime.timedelta(days=ago)) for ago in reversed(range(DAYS))]
    usage: dict[str, dict[str, Any]] = defaultdict(dict)
    with db.read() as connection:
        for row in connection.execute(engine_usage.select().where(engine_usage.c.day >= days[0])):
            usage[row.engine][row.day] = row
    return days, dict(usage)

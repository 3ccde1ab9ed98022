"""The one pipeline around the engines. It may be shared by threads."""

from __future__ import annotations

import logging
import threading
from collections.abc import Hashable, Iterable, Sequence
from concurrent import futures
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.engines.base import GLOSS
from clir.errors import ClirError
from clir.store.tables.documents import collections
from clir.text import analysis
from clir.text.languages import Pair
from clir.text.normalise import printable
from clir.translation import background, cache
from clir.translation.model import (
    GLOSSARY,
    MEMORY,
    PASSING_KINDS,
    PROCESSED,
    REJECTED,
    VERBATIM,
    Kind,
    Outcome,
    Translation,
    Untranslated,
    digest,
)
from clir.translation.plan import Plan
from clir.translation.roster import Roster
from clir.translation.routes import Route, gloss_mark
from clir.translation.sentences import OUTDATED

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.lexicon.glossary import Snapshot
    from clir.translation.job import Job

log = logging.getLogger(__name__)

LONGEST_TEXT = 200_000
MOST_LATE_JOBS = 16
"""Calls that may go on after their deadline. Beyond that, a call gets what needs no engine."""


class Translator:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self.roster = Roster(app)
        self._running: dict[Hashable, tuple[Job, futures.Future[dict[str, Outcome]]]] = {}
        self._lock = threading.Lock()
        self._writes = 0

    def translate(self, texts: Sequence[str], pair: Pair, **options: Any) -> list[Translation | None]:
        """As `attempt`, for callers that don't ask why a text has no translation."""
        return [each if isinstance(each, Translation) else None for each in self.attempt(texts, pair, **options)]

    def attempt(
        self,
        texts: Sequence[str],
        pair: Pair,
        *,
        kind: Kind,
        collection_id: int | None = None,
        deadline: float | None = None,
        engine: str | None = None,
        strategy: str | None = None,
        paid: bool = True,
        store: bool = True,
    ) -> list[Outcome]:
        """An outcome for each text.

        After `deadline` seconds the best so far is returned, and the late answer is stored for next time.
        Asking for one `engine`, or for another `strategy` than the usual, neither reads nor fills the cache.
        """
        if pair.source == pair.target:
            raise ClirError("translating needs two different languages")
        usual = engine is None and strategy in (None, self._app.settings.strategy)
        routes = self.roster.routes(pair)
        chosen = routes if engine is None else [] if engine == MEMORY else [self.roster.route_named(engine, pair)]
        plan = Plan(
            pair,
            kind,
            self._origin(collection_id, typed=kind in PASSING_KINDS or (collection_id is None and not store)),
            chosen,
            self._allowed(chosen, kind, collection_id, paid),
            None if engine else self.roster.ready(GLOSS, pair),
            self._app.glossary.current(),
            strategy or self._app.settings.strategy,
            store=store and usual,
            memory=engine in (None, MEMORY),
        )
        sources = [printable(text).strip() for text in texts]
        outcomes: dict[str, Outcome] = {each: Untranslated(each, why) for each in sources if (why := _unfit(each))}
        with self._app.db.read() as connection:
            rows = cache.find(connection, set(sources) - outcomes.keys(), pair, plan.origin) if plan.memory else {}
        for source, row in rows.items():
            if row.state == "approved" or (usual and self._is_current(row, pair, plan.glossary, routes, plan.routes)):
                outcomes[source] = _remembered(row, plan.routes)
        if plan.store and kind not in PASSING_KINDS:
            self._adopt(rows.values(), kind)
        if due := {source: rows.get(source) for source in sources if source not in outcomes}:
            outcomes |= self._run(plan, due, deadline)
            self._count_writes(len(due) * (plan.store and kind in PASSING_KINDS))
        return [outcomes[source] for source in sources]

    def stored(
        self,
        texts: Sequence[str],
        pair: Pair,
        *,
        collection_id: int | None = None,
        paid: bool = False,
        provisional: bool = False,
    ) -> list[Translation | None]:
        """What is approved, or cached and still valid. No engine runs.

        With `paid`, the paid engines must have had their chance too. With `provisional`, no engine must have.
        """
        sources, origin = [printable(text) for text in texts], self._origin(collection_id, typed=collection_id is None)
        with self._app.db.read() as connection:
            rows = cache.find(connection, sources, pair, origin)
        valid = {text: row for text, row in rows.items() if row.state == "approved"}
        if made := {text: row for text, row in rows.items() if row.state == "machine"}:
            glossary, routes = self._app.glossary.current(), self.roster.routes(pair)
            kind: Kind = "query" if collection_id is None else "sentence"
            wanted = [] if provisional else self._allowed(routes, kind, collection_id, paid)
            valid |= {text: row for text, row in made.items() if self._is_current(row, pair, glossary, routes, wanted)}
        return [Translation.from_row(valid[text]) if text in valid else None for text in sources]

    def has_engines(self, pair: Pair, kind: Kind = "text") -> bool:
        """Whether anything better than the gloss is set up."""
        return any(route.serves(kind) for route in self.roster.routes(pair))

    def signature(self, pair: Pair) -> str:
        """Changes when documents' translations are worth another look. The cache answers for those still good."""
        routes = self.roster.routes(pair)
        terms = self._app.glossary.current().fingerprint(pair)
        processed = self.roster.ready(PROCESSED, pair)
        parts: list[object] = [sorted(route.mark for route in routes), terms, self._app.settings.process_summaries]
        if not routes:
            parts.append(gloss_mark(self.roster.ready(GLOSS, pair), pair))
        if len(routes) > 1:
            parts.append(self._app.settings.strategy)
        if any(route.web for route in routes):
            with self._app.db.read() as connection:
                parts.append(sorted(connection.scalars(sa.select(collections.c.id).where(collections.c.web_engines))))
        return digest(f"{parts}{processed and processed.version(pair)}")[:12]

    def weighted_terms(self, text: str, pair: Pair, kind: Kind = "query", **options: Any) -> dict[str, float]:
        """Index terms from processed translation (Magdy and Jones), if any applies. Options are those of `attempt`."""
        engine: Any = self.roster.ready(PROCESSED, pair)
        weights = dict(engine.weighted_terms(text, pair)) if engine else {}
        settings = self._app.settings
        if switches := settings.process_queries if kind in PASSING_KINDS else settings.process_summaries:
            source = analysis.process(text, pair.source, stop="stop" in switches, stem="stem" in switches)
            (found,) = self.translate([source], pair, kind=kind, **{"paid": False, **options, "store": False})
            weights |= dict.fromkeys(analysis.terms(found.text if found else "", pair.target), 1.0)
        return weights

    def download_defaults(self, pairs: Iterable[Pair]) -> None:
        """Fetch the neural models that these pairs need on this host. It takes minutes, so not in a request."""
        from clir.translation import downloads

        downloads.download_defaults(self._app, self.roster, pairs)

    def mark_seen(self, ids: Iterable[int]) -> None:
        """Raise the review priority of translations that were shown; an id counts as often as it is given."""
        with self._app.db.write() as connection:
            cache.mark_seen(connection, ids)

    def expire(self) -> int:
        """Delete unreviewed translations of queries and typed text that are too old or too many."""
        settings = self._app.settings
        with self._app.db.write() as connection:
            return cache.expire(connection, settings.translation_cache_days, settings.translation_cache_rows)

    def forget(self, connection: sa.Connection, ids: Iterable[int]) -> None:
        cache.forget(connection, ids)

    def _origin(self, collection_id: int | None, *, typed: bool) -> cache.Origin:
        if typed:
            return "typed"
        with self._app.db.read() as connection:
            private = connection.scalar(sa.select(collections.c.private).where(collections.c.id == collection_id))
        return "private" if private else "open"

    def _allowed(self, routes: Sequence[Route], kind: Kind, collection_id: int | None, paid: bool) -> list[Route]:
        may_leave = kind in PASSING_KINDS and collection_id is None
        if collection_id is not None and any(route.web for route in routes):
            with self._app.db.read() as connection:
                allowed = sa.select(collections.c.web_engines).where(collections.c.id == collection_id)
                may_leave = bool(connection.scalar(allowed))
        routes = [route for route in routes if route.serves(kind)]
        return [route for route in routes if (may_leave or not route.web) and (paid or not route.price)]

    def _is_current(
        self, row: cache.Row, pair: Pair, glossary: Snapshot, routes: Sequence[Route], wanted: Sequence[Route]
    ) -> bool:
        """Whether an unapproved row stands, given all the routes there are and those that should have had their say."""
        if not row.text or row.version == OUTDATED or row.glossary != glossary.touching(row.source, pair):
            return False
        if row.state == "machine":
            if row.engine in (MEMORY, GLOSSARY, VERBATIM):
                return True
            if len(row.candidates) > 1 and self._app.settings.strategy not in row.version:
                return False
            if row.engine == GLOSS and gloss_mark(self.roster.ready(GLOSS, pair), pair) not in row.version:
                return False
            if row.kind in PASSING_KINDS and row.engine not in (GLOSS, *(route.name for route in routes)):
                return False
        return all(route.mark in row.version or route.paused for route in wanted)

    def _adopt(self, rows: Iterable[cache.Row], kind: Kind) -> None:
        if passing := [row.id for row in rows if row.kind in PASSING_KINDS and row.state != "approved"]:
            with self._app.db.write() as connection:
                cache.keep(connection, passing, kind)

    def _run(self, plan: Plan, due: dict[str, cache.Row | None], deadline: float | None) -> dict[str, Outcome]:
        """With a deadline, a call that repeats one still running waits for that one."""
        from clir.translation.job import Job  # a search that the cache answers does without

        job = Job(self._app, plan, due)
        if deadline is None:
            return job.run()
        key = (
            plan.pair,
            plan.kind,
            plan.strategy,
            plan.store,
            plan.origin,
            plan.glossary,
            *(route.mark for route in plan.routes),
            *due,
        )
        with self._lock:
            self._running = {key: each for key, each in self._running.items() if not each[1].done()}
            if key not in self._running and len(self._running) < MOST_LATE_JOBS:
                self._running[key] = job, background.start(job.run)
            job, future = self._running.get(key, (job, None))
        if future and futures.wait([future], max(deadline, 0)).done:
            return future.result()
        if future:
            future.add_done_callback(_report_late_failure)
        return job.so_far(keep=future is not None)

    def _count_writes(self, rows: int) -> None:
        """The bound holds, within a tenth, even if nothing calls `expire` on a schedule. Each call reads every row."""
        self._writes += rows
        if self._writes >= self._app.settings.translation_cache_rows / 10:
            self._writes = 0
            self.expire()


def _report_late_failure(future: futures.Future[Any]) -> None:
    if error := future.exception():
        log.warning("A late translation was not stored: %s", error)


def _unfit(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        return f"the text is longer than {LONGEST_TEXT:,} characters"
    return "" if text else "the text is empty"


def _remembered(row: cache.Row, routes: Sequence[Route]) -> Outcome:
    if row.state == "rejected":
        return Untranslated(row.source, REJECTED)
    waiting = row.state == "machine" and any(route.paused and route.mark not in row.version for route in routes)
    return replace(Translation.from_row(row), provisional=waiting)

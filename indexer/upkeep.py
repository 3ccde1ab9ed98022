"""What a worker that stays does by itself: catching up on left-over stages, and clearing out what has expired."""

from __future__ import annotations

import time
from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents import summaries
from clir.documents.collections import scan
from clir.documents.searchable import OLD_ANALYSIS, SIGNATURE
from clir.documents.stages import MARKS, Due
from clir.errors import UnavailableError
from clir.review import missed
from clir.search.index import generations, updates, word_lists
from clir.store import state
from clir.store.tables.documents import documents
from clir.store.tables.jobs import chunks, jobs, leases
from indexer import broker, models
from indexer.chunks import add
from indexer.intake import Numbers
from indexer.jobs import create
from indexer.leases import now
from indexer.submit import drop_uploads, submit_step
from indexer.work import settle

if TYPE_CHECKING:
    from clir.app import Clir

CATCH_UP = "catch-up"
_HOUR = 3600
_j = jobs.c


def keep_up(app: Clir) -> None:
    """Cheap when there is nothing to do. One worker of all does it at a time."""
    with app.db.lock("upkeep", wait=False) as held:
        if not held:
            return
        settle(app)
        with app.db.read() as connection:
            shared = state.get_all(connection)
            open_kinds = set(connection.scalars(sa.select(_j.kind).where(_j.state == "open")))
            last_job = connection.scalar(sa.select(sa.func.max(_j.ended)).where(_j.kind != CATCH_UP))
            recently = (_j.kind == "reindex") & (_j.ended > time.time() - _HOUR)
            last_rebuild_failed = connection.scalar(sa.exists().where(recently, _j.state != "done").select())
            # Documents that the library added without a job.
            newest = None if open_kinds else connection.scalar(sa.select(sa.func.max(documents.c.id)))
        if "reindex" not in open_kinds and not last_rebuild_failed and _needs_rebuild(app):
            submit_step(app, "reindex", "rebuilding the index")
        hour = str(int(time.time() // _HOUR))
        if shared.get("expired") != hour:
            _expire(app)
            # A replaced text may have had the last of a word. A job at work may be about to bring it back.
            for lang in () if open_kinds else word_lists.languages(app.db):
                word_lists.remove_absent(app, lang)
            _remember(app, "expired", hour)
        signatures = [summaries.signature(app, lang) for lang in models.languages(app)]
        encoder = app.encoder and app.encoder.signature
        circumstances = f"{hour} {last_job} {newest} {SIGNATURE} {encoder} {signatures}"
        if CATCH_UP not in open_kinds and shared.get("caught up") != circumstances:
            catch_up(app)
            _remember(app, "caught up", circumstances)
        if shared.get(generations.ANALYSIS) != SIGNATURE and not _has_old_analysis(app):
            _remember(app, generations.ANALYSIS, SIGNATURE)
        with suppress(UnavailableError):  # the changes wait, and `clir doctor` says why
            updates.apply_pending(app)


def renew_index(app: Clir) -> int | None:
    """A job for what cannot wait for a worker that stays: a new analysis, new facets or a lost index."""
    with app.db.read() as connection:
        shared = state.get_all(connection)
    reanalyse = shared.get(generations.ANALYSIS) != SIGNATURE and _has_old_analysis(app)
    if reanalyse or _needs_rebuild(app):
        return submit_step(app, "reindex", "rebuilding the index")
    if shared.get(generations.ANALYSIS) != SIGNATURE:
        _remember(app, generations.ANALYSIS, SIGNATURE)
    return None


def _has_old_analysis(app: Clir) -> bool:
    with app.db.read() as connection:
        return connection.scalar(sa.select(documents.c.id).where(OLD_ANALYSIS).limit(1)) is not None


def _remember(app: Clir, name: str, value: str) -> None:
    with app.db.write() as connection:
        state.put(connection, name, value)


def _needs_rebuild(app: Clir) -> bool:
    """The facets have changed, the index has gone, or a rebuild died. An index that is out of reach may be sound."""
    with suppress(UnavailableError), app.db.lock("rebuild", wait=False) as idle:
        if idle:
            with app.db.read() as connection:
                shared = state.get_all(connection)
            return bool(shared.get(generations.NEXT)) or generations.needs_rebuild(app, shared)
    return False


def catch_up(app: Clir) -> int | None:
    """A job for the documents that are due for a stage and that no other job has, if there are any."""
    taken, held_back = Numbers(), Numbers()
    others = sa.select(chunks.c.state, chunks.c.documents).where(chunks.c.job_id.is_not(None))
    with app.db.read() as connection:
        newest = connection.scalar(sa.select(sa.func.max(documents.c.id))) or 0
        for chunk in connection.execution_options(yield_per=1000).execute(others):
            (held_back if chunk.state in ("held", "aside") else taken).update(chunk.documents)
    due, job_id = Due(app, vectors=app.encoder is not None), None
    for rows in scan(app.db, sa.select(documents.c.id, *MARKS).where(documents.c.id <= newest), 10_000):
        by_stage = defaultdict(list)
        for row in rows:
            # A cancelled job keeps its documents, but not from a new analysis.
            left_alone = row.id in taken or (row.id in held_back and row.analysed in ("", SIGNATURE))
            if not left_alone and (stage := due.first_stage(row)):
                by_stage[stage].append(row.id)
        if by_stage:
            with app.db.write() as connection:
                job_id = job_id or create(connection, CATCH_UP, "left-over and outdated stages").id
                total = _j.total + sum(map(len, by_stage.values()))
                grow = jobs.update().where(_j.id == job_id, _j.state != "cancelled").returning(jobs)
                if not (job := connection.execute(grow.values(total=total, state="open", ended=None)).first()):
                    break
                for stage, ids in by_stage.items():
                    add(connection, job, stage, ids)
            broker.announce(app, job_id)
    return job_id


def _expire(app: Clir) -> None:
    app.translator.expire()
    missed.expire(app)
    old = sa.or_(
        _j.ended < time.time() - app.settings.job_history_days * 24 * _HOUR,
        (_j.ended < time.time() - _HOUR) & (_j.kind == CATCH_UP) & ~sa.exists().where(chunks.c.job_id == _j.id),
    )
    with app.db.write() as connection:
        for job in connection.execute(jobs.delete().where(old).returning(jobs)).all():
            drop_uploads(connection, job)
        connection.execute(leases.delete().where(leases.c.expires < now(connection)))

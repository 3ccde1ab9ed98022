"""The work that waits, a chunk of documents at a time. This table is the truth: a lost message costs only time.

A transaction that changes a job's chunks locks the job first.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from more_itertools import batched, constrained_batches

from clir.documents.stages import SEARCHABLE, STAGES, SUMMARIES, VECTORS
from clir.store.database import Database
from clir.store.tables.documents import documents
from clir.store.tables.jobs import chunks, job_problems, jobs, leases
from indexer.leases import live, now

log = logging.getLogger(__name__)

Chunk = sa.Row[*tuple[Any, ...]]
JobRow = sa.Row[*tuple[Any, ...]]
SIZES = {SEARCHABLE: 1000, VECTORS: 125, SUMMARIES: 50}
"""Documents: each is a few seconds of work at most, so that what a searcher is looking at soon gets its turn."""
URGENT = 0
_SHORT = 1000
"""Characters. All of a text is encoded, so a longer one counts as several documents."""
_SMALLEST = 16
_ATTEMPTS = 3
_PIECES = 10
_PAUSE_SECONDS = 2
_c = chunks.c


def lock_job(connection: sa.Connection, job_id: int | None) -> JobRow | None:
    return connection.execute(jobs.select().where(jobs.c.id == job_id).with_for_update(key_share=True)).first()


def _priority(job: JobRow, stage: str) -> int:
    """Being found comes first. After that, a small job does not wait for a big one, nor any job for catching up."""
    if stage not in (VECTORS, SUMMARIES):
        return 1 if job.total < SIZES[SEARCHABLE] else 4
    return STAGES.index(stage) + (7 if job.kind == "catch-up" else 1 if job.total < SIZES[SEARCHABLE] else 4)


def add(connection: sa.Connection, job: JobRow, stage: str, ids: Sequence[int] | None = None) -> None:
    """Without `ids`, one chunk stands for a whole step, such as reading or training."""
    common = {"job_id": job.id, "stage": stage, "priority": _priority(job, stage), "state": _ready(job)}
    parts = [()] if ids is None else _cut(connection, job, stage, ids)
    if rows := [common | {"documents": part, "size": len(part)} for part in parts]:
        connection.execute(chunks.insert(), rows)


def _cut(connection: sa.Connection, job: JobRow, stage: str, ids: Sequence[int]) -> Iterable[Sequence[int]]:
    """A small job's slow stages are cut finer, so that it has something for every core."""
    size = SIZES[stage] if stage == SEARCHABLE else min(SIZES[stage], max(_SMALLEST, int(job.total) // 4 + 1))
    if stage != VECTORS:
        return batched(ids, size)
    worth = sa.select(documents.c.id, 1 + sa.func.length(documents.c.text) // _SHORT).where(documents.c.id.in_(ids))
    worths = dict(connection.execute(worth).all())
    return constrained_batches(ids, SIZES[stage], size, get_len=lambda number: worths.get(number, 1), strict=False)


def _ready(job: JobRow | None) -> str:
    return "held" if job and job.state == "cancelled" else "waiting"


def waiting(connection: sa.Connection, job_id: int | None = None) -> sa.Select[int, int | None]:
    """Selects the chunk that is next, of one job or of all."""
    ready = sa.select(_c.id, _c.job_id).where(_c.state == "waiting", _c.not_before <= now(connection))
    if job_id is not None:  # + 0, or SQLite sorts all of the job's chunks
        ready = ready.where(_c.job_id + 0 == job_id)
    return ready.order_by(_c.priority, _c.id).limit(1)


def left(db: Database, job_id: int, most: int) -> int:
    """How many of the job's chunks are waiting or in hand, counted up to `most`."""
    some = sa.select(_c.id).where(_c.state.in_(["waiting", "running"]), _c.job_id == job_id).limit(most)
    with db.read() as connection:
        return len(connection.execute(some).all())


def claim(db: Database, worker: str, job_id: int | None = None) -> Chunk | None:
    with db.write() as connection:
        if (first := connection.scalar(waiting(connection, job_id).with_for_update(skip_locked=True))) is None:
            return None
        take = chunks.update().where(_c.id == first).values(state="running", worker=worker)
        return connection.execute(take.returning(chunks)).one()


def _still_running(chunk: Chunk) -> sa.ColumnElement[bool]:
    return sa.and_(_c.id == chunk.id, _c.state == "running", _c.worker == chunk.worker)


def complete(db: Database, chunk: Chunk, following: str | None) -> None:
    """Pass the documents on to the following stage. Of two workers with one chunk, only one counts."""
    with db.write() as connection:
        job = lock_job(connection, chunk.job_id)
        if connection.execute(chunks.delete().where(_still_running(chunk))).rowcount and job:
            if job.hindrance:
                connection.execute(jobs.update().where(jobs.c.id == job.id).values(hindrance=""))
            if following and chunk.documents and STAGES.index(following) <= STAGES.index(job.until):
                add(connection, job, following, chunk.documents)


def postpone(db: Database, chunk: Chunk, hindrance: str = "") -> None:
    """Give a chunk back that is not to blame: its worker is stopping, or something that it needs is down."""
    with db.write() as connection:
        job = lock_job(connection, chunk.job_id)
        again = now(connection) + _PAUSE_SECONDS if hindrance else 0
        connection.execute(chunks.update().where(_still_running(chunk)).values(state=_ready(job), not_before=again))
        connection.execute(
            jobs.update().where(jobs.c.id == chunk.job_id, jobs.c.state == "open").values(hindrance=hindrance)
        )


def blame(db: Database, chunk: Chunk, reason: str) -> None:
    """Try it again; after a second failure, in pieces; and set aside what fails even alone."""
    with db.write() as connection:
        job = lock_job(connection, chunk.job_id)
        if not connection.execute(chunks.delete().where(_still_running(chunk))).rowcount or job is None:
            return
        log.warning("Job %s, %s: %s", job.id, chunk.stage, reason)
        again = {**chunk._asdict(), "state": _ready(job), "attempts": chunk.attempts + 1}
        if chunk.attempts and chunk.size > 1:
            del again["id"]
            pieces = batched(chunk.documents, -(-chunk.size // _PIECES))
            rows = [again | {"documents": piece, "size": len(piece), "attempts": 1} for piece in pieces]
            connection.execute(chunks.insert(), rows)
        elif again["attempts"] < _ATTEMPTS:
            connection.execute(chunks.insert(), again)
        else:
            _set_aside(connection, job, again, reason)


def refuse(db: Database, chunk: Chunk, reason: str) -> None:
    """For a whole step that would only fail again."""
    with db.write() as connection:
        job = lock_job(connection, chunk.job_id)
        if connection.execute(chunks.delete().where(_still_running(chunk))).rowcount and job:
            _set_aside(connection, job, chunk._asdict(), reason)


def _set_aside(connection: sa.Connection, job: JobRow, chunk: dict[str, Any], reason: str) -> None:
    connection.execute(chunks.insert(), chunk | {"state": "aside"})
    named = sa.select(documents.c.source, documents.c.key).where(documents.c.id.in_(chunk["documents"]))
    problem = {"source": job.description, "reason": reason}
    if document := connection.execute(named).first():
        reason = f"document {document.key} was set aside at the {chunk['stage']} stage: {reason}"
        problem = {"source": document.source, "reason": reason}
    connection.execute(job_problems.insert(), problem | {"job_id": job.id, "set_aside": True})


def running(db: Database, worker: str) -> Sequence[Chunk]:
    with db.read() as connection:
        return connection.execute(chunks.select().where(_c.state == "running", _c.worker == worker)).all()


def recover(db: Database) -> None:
    """Queue again whatever a worker whose lease has ended was doing."""
    with db.read() as connection:
        orphaned = chunks.select().where(_c.state == "running", _c.worker.not_in(live(connection)))
        orphans = connection.execute(orphaned).all()
    for chunk in orphans:
        blame(db, chunk, "the worker died on it")
    if orphans:
        with db.write() as connection:
            connection.execute(leases.delete().where(leases.c.expires < now(connection)))

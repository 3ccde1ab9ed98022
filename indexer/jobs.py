"""Jobs as an operator sees them: listing, cancelling, resuming and retrying."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import sqlalchemy as sa

from clir.documents.stages import STAGES, VECTORS
from clir.errors import ClirError, NotFoundError
from clir.store.tables.documents import collections
from clir.store.tables.jobs import chunks, job_problems, jobs, leases
from indexer import broker
from indexer.chunks import JobRow, lock_job
from indexer.leases import BULK, live
from indexer.readers.file import Problem

if TYPE_CHECKING:
    from clir.app import Clir

READ = "read"
"""The stage of a chunk that stands for reading uploaded files."""
_j, _c, _p = jobs.c, chunks.c, job_problems.c


class Progress(NamedTuple):
    name: str
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: str
    description: str
    collection: str | None
    collection_id: int | None
    state: str
    """reading, running, waiting (for a worker), interrupted (while reading), done, failed, cancelled or superseded."""
    created: float
    ended: float | None
    added: int
    updated: int
    unchanged: int
    pruned: int
    problems: int
    set_aside: int
    """Documents or steps that kept failing. They are among the problems."""
    notes: list[str]
    hindrance: str
    stages: list[Progress]

    @property
    def over(self) -> bool:
        return self.ended is not None


def own_role(job_id: int) -> str:
    """That of a worker that does only this job."""
    return f"job {job_id}"


def create(connection: sa.Connection, kind: str, description: str, **columns: Any) -> JobRow:
    row = {"kind": kind, "description": description, "until": STAGES[-1], "options": {}, "all_read": True}
    return connection.execute(jobs.insert().returning(jobs), row | columns | {"created": time.time()}).one()


def note(connection: sa.Connection, job_id: int | None, topic: str, text: str) -> None:
    if (job := lock_job(connection, job_id)) and job.notes.get(topic) != text:
        connection.execute(jobs.update().where(_j.id == job_id).values(notes=job.notes | {topic: text}))


def get(app: Clir, job_id: int) -> Job:
    if not (0 < job_id < 2**31 and (found := _load(app, _j.id == job_id, 1))):
        raise NotFoundError(f"there is no job {job_id}")
    return found[0]


def recent(app: Clir, limit: int = 50) -> list[Job]:
    return _load(app, sa.true(), limit)


def problems(app: Clir, job_id: int, limit: int | None = None, offset: int = 0) -> list[Problem]:
    listed = sa.select(_p.source, _p.line, _p.reason).where(_p.job_id == get(app, job_id).id).order_by(_p.id)
    with app.db.read() as connection:
        return [Problem(*row) for row in connection.execute(listed.limit(limit).offset(offset))]


def _load(app: Clir, which: sa.ColumnElement[bool], limit: int) -> list[Job]:
    listed = sa.select(jobs, collections.c.name.label("collection")).outerjoin(collections).where(which)
    groups = _c.job_id, _c.state, _c.stage
    left: dict[int, Counter[str]] = defaultdict(Counter)
    aside: Counter[int] = Counter()
    with app.db.read() as connection:
        rows = connection.execute(listed.order_by(_j.id.desc()).limit(limit)).all()
        ids = [row.id for row in rows]
        sums = sa.select(*groups, sa.func.sum(_c.size), sa.func.count()).where(_c.job_id.in_(ids)).group_by(*groups)
        for job_id, state, stage, size, count in connection.execute(sums):
            left[job_id][stage] += size
            aside[job_id] += count * (state == "aside")
        counted = sa.select(_p.job_id, sa.func.count()).where(_p.job_id.in_(ids)).group_by(_p.job_id)
        faults = dict(connection.execute(counted).all())
        roles = {row.name: row.role for row in connection.execute(live(connection).add_columns(leases.c.role))}
    shown = "id kind description collection collection_id created ended added updated unchanged pruned hindrance"
    return [
        Job(
            **{name: getattr(row, name) for name in shown.split()},
            state=_state(row, roles),
            problems=faults.get(row.id, 0),
            set_aside=aside[row.id],
            notes=list(row.notes.values()),
            stages=_stages(row, left[row.id], app.wants_encoder),
        )
        for row in rows
    ]


def _state(job: JobRow, roles: Mapping[str, str]) -> str:
    if job.state != "open":
        return str(job.state)
    if job.reader in roles:
        return "reading"
    if not job.all_read and "uploads" not in job.options:
        return "interrupted"
    return "running" if {BULK, own_role(job.id)} & set(roles.values()) else "waiting"


def _stages(job: JobRow, left: Counter[str], with_vectors: bool) -> list[Progress]:
    """A document has passed every stage before that of the chunk that it is in."""
    found, done = [], job.total
    for stage in STAGES[: STAGES.index(job.until) + 1] if job.total and job.state != "superseded" else ():
        done -= left[stage]
        if stage != VECTORS or (with_vectors and VECTORS not in job.notes):
            found.append(Progress(stage, max(done, 0), job.total))
    return found


def cancel(app: Clir, job_id: int) -> None:
    """What is done stays done, and the chunks in hand are finished."""
    if (job := get(app, job_id)).over:
        raise ClirError(f"job {job_id} is not running: it is {job.state}")
    with app.db.write() as connection:
        stop = jobs.update().where(_j.id == job_id, _j.state == "open")
        connection.execute(stop.values(state="cancelled", ended=time.time(), hindrance=""))
        connection.execute(chunks.update().where(_c.job_id == job_id, _c.state == "waiting").values(state="held"))


def resume(app: Clir, job_id: int) -> None:
    """Give a cancelled job back to the workers. If it had not read all its files, it is then `interrupted`."""
    if (job := get(app, job_id)).state == "cancelled":
        _reopen(app, job_id, "held")
    elif job.over:
        raise ClirError(f"job {job_id} has nothing to resume: it is {job.state}")


def retry(app: Clir, job_id: int) -> None:
    """Try again whatever was set aside."""
    if not get(app, job_id).set_aside:
        raise ClirError(f"job {job_id} set nothing aside; to read its files again, run `clir index`")
    _reopen(app, job_id, "held", "aside")


def _reopen(app: Clir, job_id: int, *states: str) -> None:
    with app.db.write() as connection:
        connection.execute(jobs.update().where(_j.id == job_id).values(state="open", ended=None))
        again = chunks.update().where(_c.job_id == job_id, _c.state.in_(states))
        connection.execute(again.values(state="waiting", attempts=0))
        if "aside" in states:
            connection.execute(job_problems.delete().where(_p.job_id == job_id, _p.set_aside))
    broker.announce(app, job_id)

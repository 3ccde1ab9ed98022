"""Reading into a job: each batch of documents is saved, and queued for the stages, in one transaction."""

from __future__ import annotations

import dataclasses
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents import deleting
from clir.documents.collections import scan
from clir.documents.model import Document
from clir.documents.saving import Saved, save
from clir.documents.stages import SEARCHABLE, Due
from clir.store.tables.documents import documents
from clir.store.tables.jobs import chunks, job_problems, jobs
from indexer import broker
from indexer.chunks import SIZES, JobRow, add, lock_job
from indexer.jobs import note
from indexer.readers.file import Problem

if TYPE_CHECKING:
    from clir.app import Clir

_BATCH_CHARACTERS = 1_000_000
_BATCH_SECONDS = 2
_LONGEST_ID = 2_000
"""Bytes. PostgreSQL indexes no more than 2,700."""
_j = jobs.c


class Numbers:
    """A set of row numbers, in a byte each."""

    def __init__(self) -> None:
        self._marks = bytearray()

    def update(self, numbers: Sequence[int]) -> None:
        self._marks.extend(bytes(max(0, max(numbers, default=0) + 1 - len(self._marks))))
        for number in numbers:
            self._marks[number] = 1

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and number < len(self._marks) and self._marks[number] == 1


class Intake:
    def __init__(self, app: Clir, job_id: int, reader: str) -> None:
        """Starts the job's reading from the beginning. What an earlier attempt saved then counts as unchanged."""
        self._app = app
        self._seen = Numbers()
        self._renamed = 0
        with app.db.write() as connection:
            afresh = dict.fromkeys(("total", "added", "updated", "unchanged"), 0) | {"reader": reader}
            self._job = connection.execute(jobs.update().where(_j.id == job_id).values(afresh).returning(jobs)).one()
            connection.execute(chunks.delete().where(chunks.c.job_id == job_id, chunks.c.size > 0))
            connection.execute(job_problems.delete().where(job_problems.c.job_id == job_id))
        self._due = Due(app, self._job.until)

    def take(self, results: Iterable[Document | Problem], after_batch: Callable[[], object] = lambda: None) -> bool:
        """Stops early, and returns false, if the job is cancelled."""
        for batch, problems in _batches(results):
            if not self._save(batch, problems):
                return False
            after_batch()
        pruned = self._prune(self._job.options["prune"]) if self._job.options.get("prune") else 0
        with self._app.db.write() as connection:
            over = jobs.update().where(_j.id == self._job.id)
            connection.execute(over.values(all_read=True, reader=None, pruned=_j.pruned + pruned))
        return True

    def _save(self, batch: Sequence[Document], problems: list[Problem]) -> bool:
        mine = _j.id == self._job.id
        with self._app.db.write() as connection:
            if (job := lock_job(connection, self._job.id)) is None or job.state != "open":
                return False
            saved = save(connection, job.collection_id, batch, job.options.get("replace", False), self._seen)
            unchanged = [row for row in saved.unchanged if row.id not in self._seen]
            due = saved.added + saved.updated + [row.id for row in unchanged if self._due.first_stage(row)]
            counts = {
                "total": len(due),
                "added": len(saved.added),
                "updated": len(saved.updated),
                "unchanged": len(unchanged),
            }
            counted = jobs.update().where(mine).values({name: _j[name] + count for name, count in counts.items()})
            add(connection, connection.execute(counted.returning(jobs)).one(), SEARCHABLE, due)
            self._report(connection, job, saved, problems)
        self._seen.update(saved.added + saved.updated + [row.id for row in unchanged])
        if due:
            broker.announce(self._app, job.id)
        return True

    def _report(self, connection: sa.Connection, job: JobRow, saved: Saved, problems: list[Problem]) -> None:
        problems += map(_repeated, saved.repeated)
        if rows := [{"job_id": job.id, "source": p.source, "line": p.line, "reason": p.reason} for p in problems]:
            connection.execute(job_problems.insert(), rows)
        if saved.renamed:
            self._renamed += len(saved.renamed)
            document, longer = saved.renamed[-1]
            text = (
                f"Ids already taken by documents from another source: {self._renamed:,}. Both were kept; for example, "
                f"{document.id} from {document.source} is now {longer}. If these are newer versions of the same "
                "documents, run the command again with --replace."
            )
            note(connection, job.id, "renamed", text)

    def _prune(self, roots: Sequence[str]) -> int:
        """What could not be read has not gone, so nothing is pruned at or under a source that had a problem."""
        troubled = sa.select(job_problems.c.source).where(job_problems.c.job_id == self._job.id).distinct()
        with self._app.db.read() as connection:
            spared = set(connection.scalars(troubled))
        stored = scan(self._app.db, sa.select(documents.c.id, documents.c.collection_id, documents.c.source), 10_000)
        gone, doubtful = [], 0
        for row in itertools.chain.from_iterable(stored):
            unseen = row.collection_id == self._job.collection_id and row.id not in self._seen
            if unseen and not (places := _with_parents(row.source)).isdisjoint(roots):
                if places.isdisjoint(spared):
                    gone.append(row.id)
                else:
                    doubtful += 1
        if doubtful:
            text = f"Documents not found but not pruned, because their file or folder had a problem: {doubtful:,}."
            with self._app.db.write() as connection:
                note(connection, self._job.id, "pruning", text)
        return deleting.delete_rows(self._app, gone, keep_reviewed=True)


def _repeated(one: Document) -> Problem:
    return Problem(one.source, one.line, f"an earlier document in this run has the id {one.id!r}, and was kept")


def _with_parents(source: str) -> set[str]:
    return {source, *(source[:at] or "/" for at, character in enumerate(source) if character == "/")}


def _batches(results: Iterable[Document | Problem]) -> Iterator[tuple[list[Document], list[Problem]]]:
    """Each batch's ids are distinct."""
    batch: dict[str, Document] = {}
    problems: list[Problem] = []
    characters, started = 0, time.monotonic()
    for result in results:
        is_full = len(batch) + len(problems) >= SIZES[SEARCHABLE] or characters >= _BATCH_CHARACTERS
        is_clash = isinstance(result, Document) and batch.get(result.id, result).source != result.source
        if is_full or is_clash or time.monotonic() - started > _BATCH_SECONDS:
            yield list(batch.values()), problems
            batch, problems, characters, started = {}, [], 0, time.monotonic()
        if isinstance(result, Problem):
            problems.append(result)
        elif len(result.id) * 4 > _LONGEST_ID and len(result.id.encode()) > _LONGEST_ID:
            problems.append(Problem(result.source, result.line, f"the id is longer than {_LONGEST_ID:,} bytes"))
        elif earlier := batch.get(result.id):
            problems += [_repeated(result)] * (dataclasses.replace(earlier, line=result.line) != result)
        else:
            batch[result.id] = result
            characters += len(result.text)
    yield list(batch.values()), problems

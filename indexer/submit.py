"""The ways in which a job begins: from paths, from documents, from uploaded files, or for one whole step."""

from __future__ import annotations

import dataclasses
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.documents.collections import DEFAULT, ensure_collection, find_collection
from clir.documents.model import Document
from clir.documents.options import ReadOptions
from clir.documents.stages import STAGES, SUMMARIES
from clir.errors import ClirError
from clir.store import blobs
from clir.store.tables.jobs import chunks, jobs
from indexer import broker, leases
from indexer.chunks import JobRow, add
from indexer.intake import Intake
from indexer.jobs import READ, create
from indexer.readers import sources
from indexer.readers.file import STDIN, File, Problem
from indexer.readers.formats import read_file

if TYPE_CHECKING:
    from clir.app import Clir

_j = jobs.c


def _open(app: Clir, description: str, collection: str, until: str, options: dict[str, Any]) -> int:
    if until not in STAGES:
        raise ClirError(f"unknown stage {until[:40]!r}: use one of {', '.join(STAGES)}")
    columns = {"collection_id": ensure_collection(app.db, collection), "until": until, "options": options}
    with app.db.write() as connection:
        return int(create(connection, "index", description, all_read=False, **columns).id)


def open_paths(
    app: Clir, paths: Sequence[str], options: ReadOptions, collection: str, until: str, replace: bool, prune: bool
) -> int:
    """A job that `read_into` then fills. Passwords in URLs are not stored."""
    places = list(dict.fromkeys(map(sources.source_of, paths)))
    if prune and STDIN in places:
        raise ClirError("--prune needs files, folders or an index: standard input does not say what has gone")
    stored = {"paths": places, "read": dataclasses.asdict(options), "replace": replace, "prune": places * prune}
    description = ", ".join("standard input" if place == STDIN else place for place in places[:3])
    return _open(app, description + f" and {len(places) - 3:,} more" * (len(places) > 3), collection, until, stored)


def read_again(app: Clir, job_id: int) -> Iterator[Document | Problem]:
    """What an interrupted job was reading."""
    with app.db.read() as connection:
        options = connection.execute(sa.select(_j.options).where(_j.id == job_id)).scalar_one()
    if not all(Path(path).is_absolute() for path in options.get("paths", [STDIN])):
        raise ClirError(f"job {job_id} did not read from files: run its command again, which skips what is done")
    return sources.read(options["paths"], ReadOptions(**options["read"]))


def read_into(
    app: Clir, job_id: int, results: Iterable[Document | Problem], after_batch: Callable[[], object] = lambda: None
) -> None:
    with leases.held(app, leases.new_name(), leases.READER) as reader:
        Intake(app, job_id, reader).take(results, after_batch)
    _supersede(app, job_id)


def _supersede(app: Clir, job_id: int) -> None:
    """A job that has read the same files as an unfinished one has taken over its work."""
    with app.db.write() as connection:
        job = connection.execute(jobs.select().where(_j.id == job_id, _j.all_read)).first()
        if job is None or STDIN in job.options.get("paths", [STDIN]):
            return
        unattended = _j.reader.is_(None) | _j.reader.not_in(leases.live(connection))
        earlier = jobs.select().where(_j.state == "open", _j.id < job_id, _j.collection_id == job.collection_id)
        same = [
            row.id
            for row in connection.execute(earlier.where(unattended))
            if row.options.get("paths") == job.options["paths"] and STAGES.index(row.until) <= STAGES.index(job.until)
        ]
        connection.execute(jobs.update().where(_j.id.in_(same)).values(state="superseded", ended=time.time()))
        connection.execute(chunks.delete().where(chunks.c.job_id.in_(same)))


def submit_documents(
    app: Clir, documents: Iterable[Document | Problem], collection: str = DEFAULT, until: str = SUMMARIES
) -> int:
    """The documents are stored on return, replacing any with the same ids, and workers take them from there."""
    job_id = _open(app, "submitted documents", collection, until, {"replace": True})
    read_into(app, job_id, documents)
    return job_id


def submit_files(
    app: Clir,
    files: Sequence[tuple[str, IO[bytes]]],
    collection: str = DEFAULT,
    until: str = SUMMARIES,
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    replace: bool = False,
) -> int:
    """Named streams. They go into the database, so that a worker on any host can read them."""
    if not files:
        raise ClirError("no file was given")
    sources.read([], options)  # refuses a bad option now
    names = ["".join(filter(str.isprintable, PurePosixPath(name.replace("\\", "/")).name))[-200:] for name, _ in files]
    stored = {"read": dataclasses.asdict(options), "replace": replace}
    job_id = _open(app, ", ".join(names)[:300], collection, until, stored)
    with tempfile.TemporaryDirectory() as folder:
        for n, (_, stream) in enumerate(files):
            with Path(folder, str(n)).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        with app.db.write() as connection:
            stored["uploads"] = [(name, blobs.put(connection, Path(folder, str(n)))) for n, name in enumerate(names)]
            filled = jobs.update().where(_j.id == job_id).values(options=stored).returning(jobs)
            add(connection, connection.execute(filled).one(), READ)
    broker.announce(app, job_id)
    return job_id


def read_uploads(app: Clir, job: JobRow) -> Iterator[Document | Problem]:
    """A file's digest is part of its source, since two uploads of one name need not be one file."""
    options = ReadOptions(**job.options["read"])
    for name, digest in job.options["uploads"]:
        with tempfile.TemporaryDirectory() as folder:
            path = blobs.fetch(app.db, digest, Path(folder))
            yield from read_file(File(f"upload-{digest[:8]}/{name}", options), path.absolute)


def drop_uploads(connection: sa.Connection, job: JobRow) -> None:
    others = sa.select(_j.options).where(_j.id != job.id, ~_j.all_read)
    wanted = {digest for options in connection.scalars(others) for _, digest in options.get("uploads", ())}
    for digest in {digest for _, digest in job.options.get("uploads", ())} - wanted:
        blobs.delete(connection, digest)


def drop_unread_uploads(app: Clir, collection: str) -> None:
    """With their jobs, before the collection is deleted."""
    unread = jobs.delete().where(_j.collection_id == find_collection(app.db, collection), ~_j.all_read)
    with app.db.write() as connection:
        for job in connection.execute(unread.returning(jobs)).all():
            drop_uploads(connection, job)


def submit_step(app: Clir, kind: str, description: str, **options: Any) -> int:
    """A job of one chunk, whose stage is its kind."""
    with app.db.write() as connection:
        job = create(connection, kind, description, options=options)
        add(connection, job, kind)
    broker.announce(app, job.id)
    return int(job.id)

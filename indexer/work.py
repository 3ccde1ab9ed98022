"""What a bulk worker does with a chunk, and how a job ends."""

from __future__ import annotations

import errno
import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.documents.searchable import make_searchable
from clir.documents.stages import SEARCHABLE, SUMMARIES, VECTORS
from clir.documents.summaries import add_summaries
from clir.documents.vectors import add_vectors
from clir.errors import ClirError, UnavailableError
from clir.search.index import updates
from clir.search.index.rebuild import rebuild
from clir.store.tables.jobs import chunks as chunk_table
from clir.store.tables.jobs import jobs
from clir.text.languages import Pair
from indexer import chunks, models, submit
from indexer.chunks import Chunk
from indexer.intake import Intake
from indexer.jobs import READ, note

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)

_PUBLISH_SECONDS = 4
"""Between a worker's commits to the index. Fewer and larger ones are faster."""
_ENCODER_RETRY_SECONDS = 600
_CANCELLED = "the job was cancelled"
"""Raised as an outage, so that the step is kept for resuming."""
_j, _c = jobs.c, chunk_table.c


class Work:
    """One process's way through the chunks."""

    def __init__(self, app: Clir, wait_for_models: bool = False) -> None:
        """A worker that stays downloads in the background, and translates again later. Any other has to wait."""
        self.app = app
        self._wait_for_models = wait_for_models
        self._fetched_for: list[str] = []
        self._published = time.monotonic()
        self._no_encoder = ""
        self._next_encoder_attempt = 0.0

    def do(self, chunk: Chunk) -> None:
        """Safe to repeat. Raises UnavailableError only if the database is down, and the chunk is then still ours."""
        db, started = self.app.db, time.monotonic()
        try:
            self._run(chunk)
        except Exception as error:
            if _is_outage(error):
                log.info("Job %s, %s: waiting, since %s", chunk.job_id, chunk.stage, error)
                chunks.postpone(db, chunk, str(error))
                return
            if isinstance(error, ClirError) and not chunk.size:
                chunks.refuse(db, chunk, str(error))
            else:
                log.debug("Job %s, %s", chunk.job_id, chunk.stage, exc_info=True)
                chunks.blame(db, chunk, _one_line(error))
        else:
            encodes = chunk.stage == SEARCHABLE and self.app.wants_encoder
            chunks.complete(db, chunk, None if chunk.stage == SUMMARIES else VECTORS if encodes else SUMMARIES)
            log.debug("Job %s, %s: %s in %.1f s", chunk.job_id, chunk.stage, chunk.size, time.monotonic() - started)
        self._publish(chunk)

    def _run(self, chunk: Chunk) -> None:
        if chunk.stage == SEARCHABLE:
            make_searchable(self.app, chunk.documents)
        elif chunk.stage == VECTORS:
            self._encode(chunk)
        elif chunk.stage == SUMMARIES:
            self._summarise(chunk)
        elif chunk.stage == "reindex":
            rebuild(self.app)
        else:
            self._run_step(chunk)

    def _encode(self, chunk: Chunk) -> None:
        if time.monotonic() > self._next_encoder_attempt:
            try:
                self.app.prepare_encoder()
                self._no_encoder = ""
            except ClirError as error:
                self._no_encoder, self._next_encoder_attempt = str(error), time.monotonic() + _ENCODER_RETRY_SECONDS
        if not self._no_encoder:
            add_vectors(self.app, chunk.documents, all_words=self._is_last(chunk))
        elif self.app.wants_encoder:
            advice = "Search works without them. Set CLIR_ENCODER to a model folder, or to `none` to stop asking."
            self._note(chunk, VECTORS, f"No vectors: {self._no_encoder}. {advice}")

    def _summarise(self, chunk: Chunk) -> None:
        if self._wait_for_models and (languages := models.languages(self.app)) != self._fetched_for:
            models.fetch_translation_models(self.app)
            self._fetched_for = languages
        if add_summaries(self.app, chunk.documents, urgent=chunk.job_id is None):
            text = "An engine failed on some summaries, which are translated again later: see `clir engines list`."
            self._note(chunk, SUMMARIES, text)

    def _run_step(self, chunk: Chunk) -> None:
        with self.app.db.read() as connection:
            job = connection.execute(jobs.select().where(_j.id == chunk.job_id)).one()
        if chunk.stage != READ:
            self._train(chunk, job.options)
        elif not job.all_read:
            if not Intake(self.app, job.id, chunk.worker).take(submit.read_uploads(self.app, job)):
                raise UnavailableError(_CANCELLED)
            with self.app.db.write() as connection:
                submit.drop_uploads(connection, job)

    def _train(self, chunk: Chunk, options: Mapping[str, Any]) -> None:
        from indexer.training import train

        def show(step: str, done: int, total: int) -> None:
            if not self._note(chunk, "training", f"{step}: {100 * done // max(total, 1)}%"):
                raise UnavailableError(_CANCELLED)

        report = train(self.app, Pair.parse(options["pair"]), options["engines"], options["selector"], show)
        self._note(chunk, "training", " ".join(report))

    def _note(self, chunk: Chunk, topic: str, text: str) -> bool:
        """Returns whether the job is still open."""
        with self.app.db.write() as connection:
            note(connection, chunk.job_id, topic, text)
            return bool(connection.scalar(sa.select(_j.state).where(_j.id == chunk.job_id)) == "open")

    def _publish(self, chunk: Chunk) -> None:
        if chunk.job_id is None:
            updates.apply_urgent(self.app)
            return
        was_last = self._is_last(chunk)
        if was_last or time.monotonic() > self._published + _PUBLISH_SECONDS:
            with suppress(UnavailableError):  # the job cannot end before the index has them
                updates.apply_pending(self.app, wait=was_last)
            self._published = time.monotonic()
        if was_last:
            settle(self.app)

    def _is_last(self, chunk: Chunk) -> bool:
        """Of its job and stage, apart from those that other workers have in hand."""
        more = sa.exists().where(_c.job_id == _j.id, _c.state == "waiting", _c.stage == chunk.stage)
        with self.app.db.read() as connection:
            return bool(connection.scalar(sa.select(_j.all_read & ~more).where(_j.id == chunk.job_id)))


def settle(app: Clir) -> None:
    """End the jobs that have no work left, once the index has their changes."""
    own = _c.job_id == _j.id
    step_failed = sa.exists().where(own, _c.state == "aside", _c.size == 0)
    busy = sa.exists().where(own, _c.state.in_(["waiting", "running", "held"]))
    ended = sa.and_(_j.state == "open", _j.all_read | step_failed, ~busy)
    with app.db.read() as connection:
        if not (ids := connection.scalars(sa.select(_j.id).where(ended)).all()):
            return
    try:
        updates.apply_pending(app, wait=True)
        values = {"state": sa.case((step_failed, "failed"), else_="done"), "ended": time.time(), "hindrance": ""}
    except UnavailableError as error:
        values = {"hindrance": str(error)}
    with app.db.write() as connection:
        connection.execute(jobs.update().where(_j.id.in_(ids), ended).values(values))


def _is_outage(error: Exception) -> bool:
    return isinstance(error, UnavailableError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)


def _one_line(error: Exception) -> str:
    text = str(error) if isinstance(error, ClirError) else f"{type(error).__name__}: {error}"
    return "".join(filter(str.isprintable, " ".join(text.split())))[:300]

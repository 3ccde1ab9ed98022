"""One worker process: a Celery worker, its lease, and a watch on the database. `indexer.crew` starts these.

Tasks run in threads, and more cores mean more processes. Nothing forks, which neither SQLite nor the models survive.
"""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import orjson

from clir.app import Clir
from clir.errors import ClirError, UnavailableError
from indexer import broker, chunks, deployment, leases, models
from indexer.crew import ABANDON, Post
from indexer.jobs import own_role
from indexer.leases import BULK, QUERIES
from indexer.work import Work

log = logging.getLogger("indexer.worker")

_QUERY_THREADS = 8


class Worker:
    def __init__(self, app: Clir, post: Post) -> None:
        self._given, self._post = app, post
        self._broker = (post.job is None and broker.url(app)) or broker.IN_MEMORY
        self._shared = deployment.shared_settings(app)
        self._work = Work(deployment.adopt(app, self._shared), wait_for_models=post.job is not None)
        self._stopping = threading.Event()
        self._busy = threading.Lock()
        self._fetched_for: object = None

    @property
    def app(self) -> Clir:
        return self._work.app

    def run(self) -> None:
        from celery.signals import worker_shutting_down

        post, celery = self._post, broker.celery_app(self._broker)

        @celery.task(name=broker.WORK, shared=False)
        def work(job_id: int | None) -> None:
            self._work_on(job_id)

        @celery.task(name=broker.TRANSLATE_QUERY, shared=False)
        def translate_query(text: str, pairs: list[str], deadline: float, paid: bool, reply_to: str) -> None:
            from indexer import queries

            queries.answer(self.app, text, pairs, deadline, paid, reply_to)

        worker_shutting_down.connect(lambda **_: self._stopping.set(), weak=False)
        with leases.held(self.app, post.name, post.queue if post.job is None else own_role(post.job)):
            if post.replaces:
                leases.end(self.app.db, post.replaces)
            self._start_chores()
            celery.Worker(
                hostname=f"{post.queue}@{post.name}",
                queues=[post.queue],
                pool="threads",
                concurrency=_QUERY_THREADS if post.queue == QUERIES else 1,
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()

    def _start_chores(self) -> None:
        post = self._post
        if post.queue == BULK:
            self._every(0.1 if self._broker == broker.IN_MEMORY else 1, self._queue_waiting)
            self._every(1, lambda: chunks.recover(self.app.db))
        if post.job is None:
            self._every(5, self._refresh_settings)
        if post.job is None and post.first:
            self._every(2, self._fetch_models)
        if post.job is None and post.first and post.queue == BULK:
            from indexer.upkeep import keep_up

            self._every(3, lambda: keep_up(self.app))

    def _every(self, seconds: float, chore: Callable[[], object]) -> None:
        def repeat() -> None:
            said = ""
            while not self._stopping.is_set():
                try:
                    chore()
                except Exception as error:  # a chore that ended would leave a worker that looks alive and is not
                    if str(error) != said:
                        level = logging.INFO if isinstance(error, ClirError) else logging.ERROR
                        log.log(level, "%s", said := str(error), exc_info=not isinstance(error, ClirError))
                time.sleep(seconds)

        threading.Thread(target=repeat, daemon=True).start()

    def _queue_waiting(self) -> None:
        """This is what mends a lost message, and what feeds the in-memory broker."""
        if not self._busy.locked():
            with self.app.db.read() as connection:
                first = connection.execute(chunks.waiting(connection, self._post.job)).first()
            if first or chunks.running(self.app.db, self._post.name):
                broker.send(self._broker, broker.WORK, first and first.job_id)

    def _work_on(self, job_id: int | None) -> None:
        """The task. It stays for as long as any chunk waits, the most urgent first, so that there are no gaps."""
        db, post = self.app.db, self._post
        log.debug("Called to job %s", job_id)
        with self._busy, suppress(UnavailableError):
            for chunk in chunks.running(db, post.name):  # from before the database went down
                chunks.postpone(db, chunk)
            self._refresh_settings()
            while not self._stopping.is_set() and (next_chunk := chunks.claim(db, post.name, post.job)):
                self._work.do(next_chunk)
                self._refresh_settings()

    def _fetch_models(self) -> None:
        circumstances = self.app, models.languages(self.app), self.app.translator.roster.configs(), time.time() // 3600
        if circumstances != self._fetched_for:
            self._fetched_for = circumstances
            models.fetch_all(self.app)

    def _refresh_settings(self) -> None:
        if (shared := deployment.shared_settings(self._given)) != self._shared:
            self._shared, self._work = shared, Work(deployment.adopt(self._given, shared), self._post.job is not None)

    def abandon(self) -> None:
        """Leave at once. Every write is a transaction, so only the chunk in hand has to be given back."""
        self._stopping.set()
        with suppress(UnavailableError):
            for chunk in chunks.running(self.app.db, self._post.name):
                chunks.postpone(self.app.db, chunk)
        leases.end(self.app.db, self._post.name)
        os._exit(0)


def _watch(parent: int, told: threading.Event, worker: Worker) -> None:
    while os.getppid() == parent and not told.wait(0.2):
        pass
    worker.abandon()


def _configure_logs(post: Post) -> None:
    from celery.exceptions import SecurityWarning
    from celery.signals import setup_logging

    setup_logging.connect(lambda **_: None, weak=False)  # or Celery sets up its own
    warnings.simplefilter("ignore", SecurityWarning)  # about root, which matters with pickles; these tasks are JSON
    layout = f"%(asctime)s {post.queue}@{post.name} %(levelname)s %(message)s" if post.verbose else "%(message)s"
    logging.basicConfig(format=layout, level=logging.WARNING)
    logging.getLogger("clir").setLevel(logging.INFO)
    logging.getLogger("indexer").setLevel(logging.DEBUG if post.verbose else logging.WARNING)


def main() -> None:
    told = threading.Event()
    signal.signal(ABANDON, lambda *_: told.set())
    orders: dict[str, Any] = orjson.loads(sys.stdin.buffer.read())
    post = Post(**orders["post"])
    os.nice(post.niceness)
    gc.freeze()
    gc.set_threshold(50_000)  # analysis makes many small objects and no cycles
    _configure_logs(post)
    try:
        worker = Worker(Clir(**orders["settings"]), post)
        threading.Thread(target=_watch, args=(orders["parent"], told, worker), daemon=True).start()
        worker.run()
    except ClirError as error:
        log.error("A worker could not start: %s", error)
        time.sleep(2)
    os._exit(0)  # without waiting for a download or a late translation


if __name__ == "__main__":
    main()

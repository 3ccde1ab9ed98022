"""Starting worker processes, replacing those that die, and stopping them. None outlives the process that started it."""

from __future__ import annotations

import dataclasses
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Self

import orjson

from indexer import deployment, leases
from indexer.leases import BULK

if TYPE_CHECKING:
    from clir.app import Clir

ABANDON = signal.SIGUSR2
"""Tells a worker to give back its chunk and leave at once. On SIGTERM it finishes the chunk first."""
_MOST_PROCESSES = 4
_BEHIND_SEARCHES = 10
_ONE_ARENA = {"MALLOC_ARENA_MAX": "1"}
"""With an arena for each thread, glibc keeps what the index's writers have freed from the rest of a bulk process."""


@dataclasses.dataclass(frozen=True, slots=True)
class Post:
    """What one process is to do."""

    queue: str = BULK
    job: int | None = None
    """If set, it does only this job, and no upkeep."""
    first: bool = False
    """Of its queue on this host: it does the downloads and the upkeep."""
    niceness: int = 0
    verbose: bool = False
    name: str = dataclasses.field(default_factory=leases.new_name)
    replaces: str | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def bulk_processes(app: Clir) -> int:
    return app.settings.worker_processes or min(cores(), _MOST_PROCESSES)


class Crew:
    def __init__(self, app: Clir) -> None:
        self._settings = deployment.given_settings(app)
        self._threads = {"neural_threads": max(1, cores() // bulk_processes(app))}
        self._processes: dict[Post, subprocess.Popen[bytes]] = {}
        self._owner = os.getpid()
        self.deaths = 0

    def __len__(self) -> int:
        return len(self._processes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(ABANDON, 10)
        self.stop(signal.SIGKILL, 10)

    def start(self, post: Post) -> None:
        settings = (self._threads if post.queue == BULK else {}) | self._settings
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "indexer.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env={"OPENBLAS_NUM_THREADS": "1", **(_ONE_ARENA if post.queue == BULK else {}), **os.environ},
            process_group=0,  # Ctrl-C is for the parent to deal with
        )
        self._processes[post] = process
        with suppress(BrokenPipeError), process.stdin as orders:  # type: ignore[union-attr]
            orders.write(orjson.dumps({"post": post, "settings": settings, "parent": self._owner}))

    def tend(self) -> None:
        """A replacement ends the lease of the one that died, so that its chunk need not wait for that to expire."""
        for post, process in list(self._processes.items()):
            if process.poll() is not None:
                del self._processes[post]
                self.deaths += 1
                self.start(dataclasses.replace(post, name=leases.new_name(), replaces=post.name))

    def stop(self, how: signal.Signals, seconds: float) -> None:
        if os.getpid() != self._owner:  # a web server has forked
            return
        for process in self._processes.values():
            process.send_signal(how)
        deadline = time.monotonic() + seconds
        for process in self._processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))


@contextmanager
def background_workers(app: Clir) -> Iterator[None]:
    """Bulk workers for as long as a portal runs, unless a broker is set and they run elsewhere."""
    app = deployment.join(app)
    if app.settings.broker_url:
        yield
        return
    over = threading.Event()

    def tend() -> None:
        while not over.wait(0.5):
            crew.tend()

    with Crew(app) as crew:
        for n in range(bulk_processes(app)):
            crew.start(Post(first=n == 0, niceness=_BEHIND_SEARCHES))
        tender = threading.Thread(target=tend, daemon=True)
        tender.start()
        try:
            yield
        finally:
            over.set()
            tender.join()

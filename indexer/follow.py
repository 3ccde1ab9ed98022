"""Seeing a job through from the command line: progress bars, and workers of its own if none is running."""

from __future__ import annotations

import threading
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from clir.console import progress, say
from clir.errors import ClirError, UnavailableError
from indexer import chunks, jobs, leases, models
from indexer.crew import Crew, Post, bulk_processes
from indexer.jobs import Job
from indexer.work import settle

if TYPE_CHECKING:
    from rich.progress import TaskID

    from clir.app import Clir

_MOST_PROBLEMS_SHOWN = 50
_MOST_DEATHS = 20
"""Without any progress in between. Narrowing a chunk to its guilty document takes about 7."""


class Follower:
    def __init__(self, app: Clir, job_id: int, detach: bool = False) -> None:
        self._app, self._job_id, self._detach = app, job_id, detach
        self._crew = Crew(app)
        self._bars = progress()
        self._tasks: dict[str, TaskID] = {}
        self._said: set[str] = set()
        self._problems_shown = 0
        self._dictionary: threading.Thread | None = None
        self._next_look = 0.0

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self._bars)
            stack.enter_context(self._crew)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stack.close()
        if kind in (KeyboardInterrupt, UnavailableError):
            say(f"Nothing is lost. To go on, run the same command again, or `clir jobs resume {self._job_id}`.")

    def glance(self) -> None:
        """Between the batches that are read."""
        if time.monotonic() > self._next_look:
            self._look()
            self._next_look = time.monotonic() + 0.25

    def wait(self) -> Job:
        """Until the job is over or its reading is found interrupted. With `detach`, only its state now."""
        started = moved = time.monotonic()
        before, deaths = None, 0
        while True:
            try:
                settle(self._app)
                job = self._look()
                if job.over or self._detach or job.state == "interrupted":
                    break
                if job.stages != before or not job.hindrance:
                    moved = time.monotonic()
                if job.stages != before:
                    before, deaths = job.stages, self._crew.deaths
                hindrance = job.hindrance
            except UnavailableError as error:
                hindrance = str(error)
            if hindrance and time.monotonic() - moved >= self._app.settings.outage_seconds:
                raise UnavailableError(hindrance)
            if self._crew.deaths - deaths > _MOST_DEATHS:
                raise UnavailableError("the workers keep dying; there may be too little memory")
            self._say_once(hindrance and f"Waiting: {hindrance}")
            time.sleep(0.05 if time.monotonic() - started < 5 else 0.2)
        if self._dictionary:
            self._dictionary.join()
        return job

    def _look(self) -> Job:
        job = jobs.get(self._app, self._job_id)
        if not (self._detach or job.over or job.state == "interrupted"):
            self._find_workers(job)
        self._show(job)
        return job

    def _find_workers(self, job: Job) -> None:
        app, crew = self._app, self._crew
        crew.tend()
        wanted = chunks.left(app.db, job.id, bulk_processes(app))
        if len(crew) < wanted and not leases.count(app.db, leases.BULK):
            if app.settings.broker_url:
                self._say_once("No bulk worker is running, so this command starts its own.")
            for _ in range(wanted - len(crew)):
                crew.start(Post(job=job.id))
        if job.stages and self._dictionary is None and "ja" in models.languages(app):  # or the first search waits
            self._dictionary = threading.Thread(target=app.jmdict.prepare, daemon=True)
            self._dictionary.start()

    def _show(self, job: Job) -> None:
        read = job.added + job.updated + job.unchanged
        bars = [("read", read, None if job.state == "reading" else read)] * (job.kind == "index")
        for name, done, total in [*bars, *(() if self._detach else job.stages)]:
            if name not in self._tasks:
                self._tasks[name] = self._bars.add_task(name, total=None)
            self._bars.update(self._tasks[name], completed=done, total=total)
        for name in self._tasks.keys() - {"read", *(stage.name for stage in job.stages)}:
            self._bars.remove_task(self._tasks.pop(name))
        if self._problems_shown < min(job.problems, _MOST_PROBLEMS_SHOWN):
            room = _MOST_PROBLEMS_SHOWN - self._problems_shown
            for problem in jobs.problems(self._app, job.id, room, self._problems_shown):
                self._print(str(problem))
                self._problems_shown += 1

    def _say_once(self, message: str) -> None:
        if message and message not in self._said:
            self._said.add(message)
            self._print(message)

    def _print(self, message: str) -> None:
        self._bars.console.print(printable(message), markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """A file's name must not steer the terminal."""
    return "".join(character if character.isprintable() or character == "\u3000" else "?" for character in text)


def outcome(job: Job) -> str:
    counts = {name: getattr(job, name) for name in ("added", "updated", "unchanged", "pruned")}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "no documents"


def conclude(job: Job) -> None:
    """Say how the job went, and raise the error that sets the exit status."""
    for note in job.notes:
        say(printable(note))
    if job.kind == "index":
        say(f"Job {job.id}, collection {job.collection}: {outcome(job)}.")
    if job.state == "waiting":
        say(f"No worker is running, so job {job.id} waits: start `clir worker`, or run `clir jobs resume {job.id}`.")
    elif not job.over:
        say(f"The workers have job {job.id}: `clir jobs show {job.id}` tells how far they are.")
    if job.state == "cancelled":
        raise ClirError(f"job {job.id} was cancelled")
    if job.problems:
        plural = "s" * (job.problems > 1)
        raise ClirError(f"{job.problems:,} problem{plural}: `clir jobs show {job.id}` lists them")

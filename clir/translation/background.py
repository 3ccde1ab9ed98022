"""Work that goes on in a thread after its caller has stopped waiting."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from concurrent import futures
from typing import Any, TypeVar

T = TypeVar("T")

EXIT_SECONDS = 2
"""How long a command that has finished waits for a web engine, so that its answer can be cached."""


def start(work: Callable[[], T], *, daemon: bool = False) -> futures.Future[T]:
    """An executor would keep a finished command waiting for every thread, and refuse new work meanwhile.

    Only work that waits on the network may be a daemon: killing a thread inside a model can crash the process.
    """
    future: futures.Future[T] = futures.Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="translation", daemon=daemon).start()
    return future


def wait_unless_exiting(pending: Collection[futures.Future[Any]]) -> None:
    while futures.wait(pending, EXIT_SECONDS).not_done and threading.main_thread().is_alive():
        pass

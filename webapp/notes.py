"""What searches leave to be written down. It happens in batches, so that no search waits for a write lock."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Iterable
from typing import TypeVar

from clir.app import Clir
from clir.errors import ClirError
from clir.review import missed
from indexer.hurry import hurry

T = TypeVar("T")
log = logging.getLogger(__name__)

_DELAY = 0.3


class Notes:
    """In a flood the oldest are dropped."""

    def __init__(self, app: Clir) -> None:
        self._app = app
        self._seen: deque[int] = deque(maxlen=5000)
        self._wanted: deque[int] = deque(maxlen=50)
        self._missed: deque[tuple[str, str]] = deque(maxlen=100)
        self._due = threading.Lock()
        self._writing = threading.Lock()

    def seen(self, translations: Iterable[int]) -> None:
        """Reviewers look first at the translations that are shown most."""
        self._add(self._seen, translations)

    def wanted(self, documents: Iterable[int]) -> None:
        """Their titles and summaries jump the queue."""
        self._add(self._wanted, documents)

    def missed(self, query: str, lang: str) -> None:
        self._add(self._missed, [(query, lang)])

    def _add(self, pile: deque[T], notes: Iterable[T]) -> None:
        pile.extend(list(notes))
        if pile and self._due.acquire(blocking=False):
            timer = threading.Timer(_DELAY, self._write_when_due)
            timer.daemon = True
            timer.start()

    def _write_when_due(self) -> None:
        with self._writing:
            self._due.release()
            self._write()

    def flush(self) -> None:
        with self._writing:
            self._write()

    def _write(self) -> None:
        try:
            if wanted := _taken(self._wanted):
                hurry(self._app, wanted)
            if seen := _taken(self._seen):
                self._app.translator.mark_seen(seen)
            for query, lang in _taken(self._missed):
                missed.record(self._app, query, lang)
        except ClirError as error:
            log.warning("Some notes on searches were lost: %s", error)


def _taken(pile: deque[T]) -> list[T]:
    return [pile.popleft() for _ in range(len(pile))]

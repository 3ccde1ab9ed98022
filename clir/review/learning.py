"""Reviewers' choices train the selector."""

from __future__ import annotations

import logging
import threading
import time
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.engines.base import Candidate
from clir.selection.choice import Example
from clir.store.tables.reviews import reviews
from clir.store.tables.translations import translations
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

MOST_EXAMPLES = 2000
_PAUSE_SECONDS = 30

_t = translations.c
log = logging.getLogger(__name__)


def candidates_of(row: Any) -> list[Candidate]:
    return [Candidate(each["engine"], each["text"], score=each["scores"].get("own")) for each in row.candidates]


def learn(app: Clir, pair: Pair) -> None:
    """Fit afresh on the latest approvals, so that an undone one is unlearnt."""
    judged = sa.exists().where(reviews.c.translation_id == _t.id, reviews.c.action == "approve", ~reviews.c.undone)
    query = sa.select(_t.source, _t.text, _t.candidates).where(_t.state == "approved", _t.pair == str(pair), judged)
    with app.db.read() as connection:
        rows = connection.execute(query.order_by(_t.updated.desc()).limit(MOST_EXAMPLES)).all()
    examples = [Example(row.source, (row.text,), candidates_of(row)) for row in rows if len(row.candidates) > 1]
    app.selector.learn_from_reviews(examples, pair)


class Learner:
    """Learns in the background, so that no reviewer waits for it, and once for a burst of reviews."""

    def __init__(self, app: Clir) -> None:
        self._app = app
        self._due: set[Pair] = set()
        self._lock = threading.Lock()
        self.thread: threading.Thread | None = None

    def reviewed(self, pair: Pair) -> None:
        with self._lock:
            self._due.add(pair)
            if self.thread is None:
                self.thread = threading.Thread(target=self._run, name="learner", daemon=True)
                self.thread.start()

    def _run(self) -> None:
        while True:
            with self._lock:
                pairs, self._due = self._due, set()
                if not pairs:
                    self.thread = None
                    return
            for pair in pairs:
                try:
                    learn(self._app, pair)
                except Exception:
                    log.exception("The selector could not learn from the %s reviews", pair)
            time.sleep(_PAUSE_SECONDS)

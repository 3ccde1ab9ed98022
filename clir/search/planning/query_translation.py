"""Whole-query translations: from the cache at once, from the engines only until the deadline."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from clir.text.languages import Pair
from clir.translation.model import Translation

if TYPE_CHECKING:
    from clir.app import Clir

Dispatch = Callable[[str, Sequence[Pair], float | None, bool], bool]
"""Has a query translated and stored, given the seconds to wait and whether to pay. Says whether it was in time."""


def translate_query(app: Clir, text: str, pairs: Sequence[Pair], deadline: float | None, paid: bool) -> bool:
    """The work itself, in a query worker or, embedded, in the searching process."""
    end = None if deadline is None else time.monotonic() + deadline
    in_time = True
    for pair in pairs:
        left = None if end is None else max(0.0, end - time.monotonic())
        (outcome,) = app.translator.attempt([text], pair, kind="query", deadline=left, paid=paid)
        in_time &= not outcome.provisional
    return in_time


class QueryTranslator:
    def __init__(self, app: Clir) -> None:
        self._app = app

    @functools.cached_property
    def _dispatch(self) -> Dispatch:
        """The library does not import Celery: the package that does registers how to reach the query workers."""
        if self._app.settings.broker_url is None:
            return functools.partial(translate_query, self._app)
        dispatch: Dispatch = entry_points(group="clir.dispatch")["queries"].load()(self._app)
        return dispatch

    def translate(
        self, text: str, pairs: Sequence[Pair], patient: bool, paid: bool
    ) -> tuple[dict[str, Translation], bool]:
        """By target language, and whether any is missing because it was late."""
        translator = self._app.translator
        found = {pair: translator.stored([text], pair, paid=paid)[0] for pair in pairs}
        late = False
        if wanted := [
            pair for pair, stored in found.items() if stored is None and translator.has_engines(pair, "query")
        ]:
            late = not self._dispatch(text, wanted, None if patient else self._app.settings.query_deadline, paid)
            found |= {pair: translator.stored([text], pair, provisional=True)[0] for pair in wanted}
        return {pair.target: translation for pair, translation in found.items() if translation}, late

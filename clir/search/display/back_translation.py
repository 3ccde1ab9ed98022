"""What an alternative means, in the query's language, for a searcher who cannot read it."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from clir.text import analysis
from clir.text.frequency import frequencies
from clir.text.languages import UNSPACED, Pair

if TYPE_CHECKING:
    from clir.app import Clir

_ROOM = 24
"""Characters. A second sense is given if it fits."""
_LEAST_WEIGHT = 0.3
_FRESH_SECONDS = 300


class BackTranslator:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self._remembered: Callable[[str, Pair, int], str] = functools.lru_cache(20_000)(self._look_up)

    def meaning(self, term: str, pair: Pair) -> str:
        """Its main senses, whether or not the query word is among them: that is how a wrong one shows."""
        return self._remembered(term, pair, int(time.monotonic() // _FRESH_SECONDS))

    def by_engine(self, terms: Sequence[str], pair: Pair) -> dict[str, str]:
        """Slower, for what the lexicon lacks. The terms are documents' words, so they stay on this machine."""
        found = self._app.translator.translate(terms, pair, kind="sentence", paid=False, store=False)
        return {one.source: one.text for one in found if one and not one.gloss}

    def _look_up(self, term: str, pair: Pair, _period: int) -> str:
        entries = self._app.lexicon.lookup(" ".join(analysis.terms(term, pair.source)), pair)
        if not entries and pair.source == "ja" and not term.isascii():
            entries = self._app.jmdict.names(term, pair.target)
        senses = [entry for entry in entries[:6] if entry.weight >= _LEAST_WEIGHT]
        if pair.target in UNSPACED:  # コーヒー before 珈琲
            usual = frequencies(pair.target)
            senses.sort(key=lambda entry: -entry.weight * usual.get(entry.text, 1e-7) ** 0.1)
        both = ("、" if pair.target in UNSPACED else ", ").join(entry.text for entry in senses[:2])
        return both if len(both) <= _ROOM else senses[0].text

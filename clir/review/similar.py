"""Approved translations whose source is like a given one."""

from __future__ import annotations

import bisect
import functools
import time
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

import sqlalchemy as sa
from more_itertools import chunked
from rapidfuzz import fuzz, process

from clir.review.visibility import Visible, allowed
from clir.store.database import Database
from clir.store.tables.reviews import reviews
from clir.store.tables.translations import translations
from clir.text import analysis
from clir.text.languages import Pair
from clir.translation.cache import Row

_SEARCHED = 20_000
"""Approved translations of a pair. This keeps the screen quick beside an imported memory of millions."""
_KEPT_SECONDS = 600
_COMPARED_FOR_A_WORD = 500
_LEAST_SIMILARITY = 45

_t = translations.c
_SOURCES = sa.select(_t.id, _t.source).limit(_SEARCHED)


class Similar(NamedTuple):
    id: int
    source: str
    text: str
    percent: int


class _Sources:
    """In one string, which is searched much faster than a list."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._sources = [(row.id, row.source.casefold()) for row in rows]
        self._joined = "\n".join(source for _, source in self._sources)
        self._ends = list(accumulate(len(source) + 1 for _, source in self._sources))

    def having(self, word: str) -> Iterator[tuple[int, str]]:
        start = 0
        while (at := self._joined.find(word, start)) >= 0:
            place = bisect.bisect_right(self._ends, at)
            start = self._ends[place]
            yield self._sources[place]


def similar(db: Database, row: Row, visible: Visible, most: int) -> list[Similar]:
    """Among those that share one of the source's longest words."""
    tokens = analysis.tokens(row.source, Pair.parse(row.pair).source)
    content = {row.source[token.start : token.end].casefold() for token in tokens if not token.stop}
    recent, kept = _approved_sources(db, row.pair)
    sharing: dict[int, str] = {}
    for word in sorted(content, key=lambda word: (-len(word), word))[:4]:
        sharing.update(islice(chain(recent.having(word), kept.having(word)), _COMPARED_FOR_A_WORD))
    sharing.pop(row.id, None)
    best = process.extract(
        row.source.casefold(), sharing, scorer=fuzz.ratio, limit=None, score_cutoff=_LEAST_SIMILARITY
    )
    found: list[Similar] = []
    with db.read() as connection:
        for some in chunked(best, 20):
            percents = {number: round(score) for _, score, number in some}
            rows = sa.select(_t.id, _t.source, _t.text, _t.state).where(_t.id.in_(percents), allowed(visible))
            found += (
                Similar(*one[:3], percents[one.id]) for one in connection.execute(rows) if one.state == "approved"
            )
            if len(found) >= most:
                break
    return sorted(found, key=lambda one: (-one.percent, -one.id))[:most]


def _approved_sources(db: Database, pair: str) -> tuple[_Sources, _Sources]:
    """Those reviewed lately, and those kept in memory from before. Some may not be approved now."""
    last_review, kept = _kept(db, pair, time.monotonic() // _KEPT_SECONDS)
    since = _SOURCES.add_columns(_t.pair).join(reviews).where(reviews.c.id > last_review).order_by(reviews.c.id.desc())
    with db.read() as connection:
        return _Sources(row for row in connection.execute(since) if row.pair == pair), kept


@functools.lru_cache(maxsize=8)
def _kept(db: Database, pair: str, _period: float) -> tuple[int, _Sources]:
    approved = _SOURCES.where(_t.state == "approved", _t.pair == pair).order_by(_t.priority.desc(), _t.id.desc())
    with db.read() as connection:
        last_review = connection.scalar(sa.select(sa.func.max(reviews.c.id))) or 0
        return last_review, _Sources(connection.execute(approved))

"""The three stages, and how far each document has come."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import sqlalchemy as sa

from clir.documents import searchable, summaries
from clir.store.tables.documents import documents
from clir.text import encoder

if TYPE_CHECKING:
    from clir.app import Clir

STAGES = SEARCHABLE, VECTORS, SUMMARIES = "searchable", "vectors", "summaries"
_d = documents.c
MARKS = _d.lang, _d.analysed, _d.encoded, _d.summarised
"""The columns that `Due` reads."""


class Due:
    """Which stages a document has still to go through, with the models and engines of this moment."""

    def __init__(self, app: Clir, until: str = SUMMARIES, vectors: bool = True) -> None:
        wanted = vectors and until != SEARCHABLE and app.wants_encoder
        self._vectors = encoder.signature(app.settings.encoder) if wanted else None
        self._summaries = functools.cache(functools.partial(summaries.signature, app)) if until == SUMMARIES else None

    def first_stage(self, row: sa.Row[*tuple[Any, ...]]) -> str | None:
        if row.analysed != searchable.SIGNATURE:
            return SEARCHABLE
        if self._vectors and row.encoded != self._vectors:
            return VECTORS
        return None if self.has_summaries(row) else SUMMARIES

    def has_summaries(self, row: sa.Row[*tuple[Any, ...]]) -> bool:
        return self._summaries is None or bool(row.lang and row.summarised == self._summaries(row.lang))


class Standing(NamedTuple):
    collection_id: int
    lang: str | None
    documents: int
    searchable: int
    vectors: int
    summaries: int


def by_collection(app: Clir) -> list[Standing]:
    """How many documents of each collection and language are up to date at each stage."""
    groups = _d.collection_id, *MARKS
    with app.db.read() as connection:
        rows = connection.execute(sa.select(*groups, sa.func.count().label("size")).group_by(*groups)).all()
    due, vectors = Due(app), encoder.signature(app.settings.encoder)
    sums: dict[tuple[int, str | None], list[int]] = {}
    for row in rows:
        passed = True, row.analysed == searchable.SIGNATURE, row.encoded == vectors, due.has_summaries(row)
        key = row.collection_id, row.lang
        sums[key] = [before + row.size * one for before, one in zip(sums.get(key, [0] * 4), passed, strict=True)]
    return [Standing(*key, *sums[key]) for key in sorted(sums, key=lambda key: (key[0], key[1] or ""))]

"""One list from every language's candidates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from clir.documents.passages import document_of
from clir.search.planning.plan import Plan
from clir.search.scoring import rescore
from clir.search.scoring.retrieve import Candidate, Retrieved
from clir.search.weights import Weights
from clir.store.tables.documents import passages
from clir.text.encoder import Encoder, Vectors

_FROM_EACH_LANGUAGE = 10
_ENCODING = ThreadPoolExecutor(thread_name_prefix="encoder")
_p = passages.c
_STORED = sa.select(_p.id, _p.lang, _p.terms, _p.extras, _p.translated, _p.encoder, _p.vectors).where(
    _p.id.in_(sa.bindparam("ids", expanding=True))
)


class Stored(NamedTuple):
    id: int
    lang: str
    terms: str
    extras: str
    translated: str
    encoder: str
    vectors: bytes | None
    is_part: bool


class Ranked(NamedTuple):
    score: float
    lang: str
    passage: int
    """The document's best."""
    matches: rescore.Floats | None = None
    cosines: rescore.Floats | None = None


class Meaning(NamedTuple):
    """The query's vector, which another thread works out while the query is planned and run."""

    vectors: Future[Vectors]
    encoder: str

    @classmethod
    def of(cls, query: str, encoder: Encoder) -> Meaning:
        return cls(_ENCODING.submit(encoder.encode, [query]), encoder.signature)


def rank(
    connection: sa.Connection,
    found: Retrieved,
    plans: Mapping[str, Plan],
    meaning: Meaning | None,
    weights: Weights,
) -> list[Ranked]:
    """The head of the list is scored again; the rest follows in the back end's order, so that pages are stable."""
    by_language = defaultdict(list)
    parts = {candidate.passage for candidate in found.passages}
    for row in connection.execute(_STORED, {"ids": _head(found, weights.depth)}).all():
        if row[1] in plans:
            by_language[row[1]].append(Stored._make((*row, row[0] in parts)))
    best: dict[int, Ranked] = {}
    for one in sorted(_scored(by_language, plans, meaning, weights), key=lambda r: (-r.score, r.passage)):
        best.setdefault(document_of(one.passage), one)
    tail = [candidate for candidate in found.documents if document_of(candidate.passage) not in best]
    lowest = min((one.score for one in best.values()), default=1.0)
    scale = 0.99 * lowest / (tail[0].score or 1) if tail else 0
    return [*best.values(), *(Ranked(score * scale, lang, passage) for score, lang, passage in tail)]


def _head(found: Retrieved, depth: int) -> list[int]:
    chosen = set()
    candidates: Sequence[Candidate]
    for candidates in (found.documents, sorted(found.passages, reverse=True)):
        taken: Counter[str] = Counter()
        for n, candidate in enumerate(candidates):
            taken[candidate.lang] += 1
            if n < depth or taken[candidate.lang] <= _FROM_EACH_LANGUAGE:
                chosen.add(candidate.passage)
    return sorted(chosen)


def _scored(
    by_language: Mapping[str, Sequence[Stored]],
    plans: Mapping[str, Plan],
    meaning: Meaning | None,
    weights: Weights,
) -> list[Ranked]:
    rows = [row for group in by_language.values() for row in group]
    if not rows:
        return []
    found = [rescore.lexical(plans[lang], group, weights) for lang, group in by_language.items()]
    words = rescore.total(found, weights)
    matches = [row for one in found for row in one.matches]
    cosines = np.full((len(rows), 2), np.nan)
    if meaning:
        cosines = rescore.cosines(
            [r.vectors if r.encoder == meaning.encoder else None for r in rows], meaning.vectors.result()[0]
        )
    scores = rescore.fuse(words, cosines, _share_of_names(plans), weights)
    return [
        Ranked(score, row.lang, row.id, *details)
        for score, row, *details in zip(scores.tolist(), rows, matches, cosines, strict=True)
    ]


def _share_of_names(plans: Mapping[str, Plan]) -> float:
    """How much of the query's weight lies in words that are matched by their sound."""
    groups = [group for plan in plans.values() for group in plan.groups if group.alternatives]
    names = [group for group in groups if group.word.is_name or group.alternatives[0].source in ("name", "reading")]
    return sum(group.idf * group.weight for group in names) / (sum(g.idf * g.weight for g in groups) or 1)

"""Retrieval measures, and the files of a TREC-style evaluation."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from clir.errors import ClirError
from clir.files import open_text, unquoted

if TYPE_CHECKING:
    from clir.app import Clir

Run = Mapping[str, Sequence[str]]
"""Each query's documents, best first."""
Qrels = Mapping[str, Mapping[str, int]]
DEPTH = 100


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                yield number, line.strip()


def read_queries(path: Path) -> dict[str, str]:
    """The first two columns, after a header if there is one."""
    queries: dict[str, str] = {}
    for number, line in _lines(path):
        name, text = map(unquoted, [*line.split("\t"), ""][:2])
        if not text or len(name.split()) != 1:
            raise ClirError(f"{path}, line {number}: expected an id, a tab and the query")
        if name in queries:
            raise ClirError(f"{path}, line {number}: the id {name!r} is used twice")
        if queries or text.lower() not in ("query", "text", "title", "question") or not name.lower().endswith("id"):
            queries[name] = text
    if not queries:
        raise ClirError(f"{path} has no queries")
    return queries


def _columns(path: Path, layout: str, number_at: int) -> Iterator[tuple[str, str, float]]:
    """The query, the document and the number in one column of each line."""
    for number, line in _lines(path):
        cells = line.split()
        try:
            if len(cells) != len(layout.split()) or not math.isfinite(float(cells[number_at])):
                raise ValueError
            yield cells[0], cells[2], float(cells[number_at])
        except ValueError:
            raise ClirError(f"{path}, line {number}: expected {layout}") from None


def read_qrels(path: Path) -> Qrels:
    qrels: dict[str, dict[str, int]] = defaultdict(dict)
    for query, document, relevance in _columns(path, "QUERY 0 DOCUMENT RELEVANCE", 3):
        qrels[query][document] = int(relevance)
    return dict(qrels)


def read_run(path: Path) -> Run:
    run: dict[str, dict[str, float]] = defaultdict(dict)
    for query, document, score in _columns(path, "QUERY Q0 DOCUMENT RANK SCORE NAME", 4):
        run[query][document] = score
    return {query: sorted(scores, key=scores.__getitem__, reverse=True) for query, scores in run.items()}


def ranked_ids(app: Clir, query: str, limit: int = DEPTH, **options: Any) -> dict[str, float]:
    """The documents' own ids with their scores. White space in an id is percent-encoded, to keep TREC's columns."""
    from clir.search.display.present import own_ids
    from clir.search.model import Search

    ranked = app.searcher.rank(Search(query, limit=limit, patient=True, syntax=False, **options)).ranked[:limit]
    with app.db.read() as connection:
        keys = own_ids(connection, ranked)
    found: dict[str, float] = {}
    for one in ranked:
        if key := keys.get(one.passage):
            found.setdefault("".join(quote(char) if char.isspace() else char for char in key), one.score)
    return found


def pres(ranking: Sequence[str], relevant: set[str], depth: int = DEPTH) -> float:
    """Patent retrieval evaluation score (Magdy and Jones, 2010): missed documents count as lying just past `depth`."""
    ranks = [rank for rank, document in enumerate(ranking[:depth], 1) if document in relevant]
    n = len(relevant)
    ranks += range(depth + len(ranks) + 1, depth + n + 1)
    return 1 - (sum(ranks) / n - (n + 1) / 2) / depth


def measure(run: Run, qrels: Qrels) -> dict[str, dict[str, float]]:
    """By measure and query, for the run's queries that have a relevant document. Finding nothing scores 0."""
    import ir_measures as ir

    relevant = {query: {d for d, grade in qrels.get(query, {}).items() if grade > 0} for query in run}
    judged = {query: dict(qrels[query]) for query in run if relevant[query]}
    if not judged:
        raise ClirError("none of the queries has a relevant document in the judgements")
    names = {ir.nDCG @ 10: "nDCG@10", ir.AP: "MAP", ir.RR: "MRR", ir.R @ DEPTH: f"R@{DEPTH}"}
    found = {name: dict.fromkeys(judged, 0.0) for name in names.values()}
    scored = {query: {document: -float(rank) for rank, document in enumerate(run[query])} for query in judged}
    for one in ir.iter_calc(list(names), judged, scored):
        found[names[one.measure]][one.query_id] = one.value
    return found | {"PRES": {query: pres(run[query], relevant[query]) for query in judged}}


def mean(by_query: Mapping[str, float]) -> float:
    return sum(by_query.values()) / len(by_query)


def wilcoxon(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    """The two-sided p-value of the signed-rank test between two runs' scores on the same queries."""
    from scipy import stats

    differences = [score - other.get(query, 0.0) for query, score in one.items()]
    return float(stats.wilcoxon(differences).pvalue) if any(differences) else 1.0

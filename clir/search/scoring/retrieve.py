"""One round trip to the index: plans in, candidates, counts and facets out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from clir.documents.passages import document_of, passage_id
from clir.search.backends.base import Among, Backend, BestOf, Bool, Query, Request, Term
from clir.search.index.records import index_name
from clir.search.planning.plan import Alternative, Plan, idf

MOST_CLAUSES = 350
"""For scoring, on both back ends. A search server takes 1,024 in all, and operators need the rest."""


class Candidate(NamedTuple):
    score: float
    lang: str
    passage: int


@dataclass(slots=True)
class Retrieved:
    documents: list[Candidate] = field(default_factory=list)
    """Each by its first passage, best first."""
    passages: list[Candidate] = field(default_factory=list)
    """Of long documents."""
    total: int = 0
    facets: Counter[str] = field(default_factory=Counter)

    def has(self, lang: str) -> bool:
        return any(candidate.lang == lang for candidate in self.documents)


class Ask(NamedTuple):
    """What one language's index is asked."""

    plan: Plan
    scoring: Sequence[Query]
    tags: Sequence[Query]
    must: Sequence[Query] = ()
    must_not: Sequence[Query] = ()

    @property
    def query(self) -> Bool:
        return Bool(self.scoring, [*self.tags, *self.must], self.must_not)


def term(alternative: Alternative, weight: float = 1.0) -> Term:
    return Term("translated" if alternative.source == "translated" else "terms", tuple(alternative.key.split()), weight)


def scoring(plan: Plan) -> list[Query]:
    """Each boost divides out the IDF that the back end will put in, so that it scores what the plan says."""
    values = sorted((value for group in plan.groups for value in group.values), reverse=True)
    least = values[MOST_CLAUSES] if len(values) > MOST_CLAUSES else 0
    frequency = plan.counts.frequencies(
        {part for group in plan.groups for one in group.alternatives if " " in one.key for part in one.key.split()}
    )
    clauses: list[Query] = []
    for group in plan.groups:
        members = []
        for one, value in zip(group.alternatives, group.values, strict=True):
            if value > least:
                counted = [frequency[part] for part in one.key.split()] if " " in one.key else [one.frequency]
                members.append(term(one, value / sum(idf(count, plan.counts.passages) for count in counted)))
        clauses += [BestOf(members)] if len(members) > 1 else members
    return clauses


def retrieve(
    index: Backend, generation: str, asks: Sequence[Ask], limit: int, depth: int, *, facets: bool, newest_first: bool
) -> Retrieved:
    requests = [
        Request(index_name(generation, ask.plan.lang), ask.query, limit, True, facets, newest_first) for ask in asks
    ]
    with_long = [ask for ask in asks if ask.plan.counts.passages > ask.plan.counts.documents and not newest_first]
    requests += [
        Request(index_name(generation, ask.plan.lang, of_passages=True), Bool(ask.scoring, ask.tags), depth)
        for ask in with_long
    ]
    replies = index.search(requests) if requests else []
    found = Retrieved()
    for ask, reply in zip(asks, replies, strict=False):
        found.documents += [Candidate(score, ask.plan.lang, passage_id(document)) for document, score in reply.hits]
        found.total += reply.count
        found.facets.update({**reply.facets, f"lang:{ask.plan.lang}": reply.count} if facets else {})
    for ask, reply in zip(with_long, replies[len(asks) :], strict=True):
        parts = [Candidate(score, ask.plan.lang, passage) for passage, score in reply.hits]
        found.passages += _allowed(index, generation, ask, parts)
    found.documents.sort(key=lambda candidate: -candidate.score)
    return found


def _allowed(index: Backend, generation: str, ask: Ask, parts: list[Candidate]) -> list[Candidate]:
    """+word and -word speak of the whole document, which a passage cannot answer for."""
    if not (parts and (ask.must or ask.must_not)):
        return parts
    owners = list({document_of(part.passage) for part in parts})
    query = Bool((), [Among(owners), *ask.must], ask.must_not)
    (reply,) = index.search([Request(index_name(generation, ask.plan.lang), query, len(owners))])
    allowed = dict(reply.hits)
    return [part for part in parts if document_of(part.passage) in allowed]

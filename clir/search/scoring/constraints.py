"""Filters, phrases, +word and -word, in each language of the collection."""

from __future__ import annotations

from collections.abc import Sequence

from clir.search.backends.base import Bool, Tagged, Term
from clir.search.backends.base import Query as Node
from clir.search.index.records import in_collections
from clir.search.planning.plan import Group, Plan
from clir.search.planning.planner import Planner
from clir.search.planning.query import Query
from clir.search.scoring.retrieve import Ask, scoring, term
from clir.search.syntax import Clause, Parsed
from clir.text import analysis
from clir.text.languages import UNSPACED

_SURE = 0.6
"""The strength from which an alternative stands for its word here."""
_LONGEST_PHRASE = 30


def ask(planner: Planner, plan: Plan, parsed: Parsed, query: Query, among: frozenset[int] | None) -> Ask | None:
    """None if no document in the plan's language can match."""
    scored = scoring(plan)
    if not query.words:  # nothing but stop words: the phrase is searched
        scored = _as_written(parsed.text, plan.lang)
    must = []
    for clause in parsed.required:
        inside = {
            word.stem for word in query.words if 0 <= word.start - clause.start < len(clause.text) and not word.whole
        }
        groups = [group for group in plan.groups if group.word.stem in inside and not group.word.stray]
        must.append(_forms(clause, groups, plan.lang, query.lang))
    must_not = []
    for clause in parsed.excluded:
        unwanted = _in_own_language(clause.text, query.lang)
        groups = [group for group in planner.plan(unwanted, plan.lang, plan.counts).groups if not group.word.whole]
        must_not += _forms(clause, groups, plan.lang, unwanted.lang)
    if not (scored and all(must)):
        return None
    filters = {name: values for name, values in planner.search.filters.items() if values and name != "lang"}
    tags = [Tagged([f"{name}:{value}" for value in values]) for name, values in filters.items()]
    if among is not None:
        tags.append(in_collections(among))
    return Ask(plan, scored, tags, [Bool(forms) for forms in must], must_not)


def _in_own_language(text: str, lang: str) -> Query:
    query = Query.of(text, lang)
    return query if (own := query.language_of(query.words)) == lang else Query.of(text, own)


def _as_written(text: str, lang: str) -> list[Node]:
    words = analysis.words(text, lang)[:_LONGEST_PHRASE]
    return [Term("words", tuple(words))] if words else []


def _forms(clause: Clause, groups: Sequence[Group], lang: str, query_lang: str) -> list[Node]:
    """A clause as written, or all of its words. Word order does not survive translation, so a phrase is exact
    only in the query's own language."""
    forms = _as_written(clause.text, lang)
    if clause.quoted and lang == query_lang:
        tokens = analysis.tokens(clause.text, lang)[:_LONGEST_PHRASE]
        inside_a_compound = lang in UNSPACED or any(token.word.isdigit() for token in tokens)  # 国際空港, ISO 9001
        if tokens and inside_a_compound and not any(token.stop for token in tokens):
            forms.append(Term("terms", tuple(token.stem for token in tokens)))
        return forms
    sure = [
        [term(one) for one in group.alternatives if one.strength >= _SURE or one.source == "translated"][:4]
        for group in groups[:5]
    ]
    return [*forms, Bool(must=[Bool(members) for members in sure])] if sure and all(sure) else forms

"""A search from end to end: parse, translate, retrieve, re-score, present."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from clir.documents import searchable
from clir.errors import NotFoundError, UnavailableError
from clir.search import syntax
from clir.search.backends.base import Request, Term
from clir.search.display import present
from clir.search.display.discretion import discreet
from clir.search.index import generations
from clir.search.index.records import index_name
from clir.search.index.vocabulary import Snapshot
from clir.search.model import Results, Search
from clir.search.planning.plan import Plan, valued
from clir.search.planning.planner import Planner
from clir.search.planning.query import Query
from clir.search.scoring import ranking
from clir.search.scoring.constraints import ask
from clir.search.scoring.retrieve import Retrieved, retrieve
from clir.search.weights import Weights
from clir.store import state
from clir.text.detect import detect
from clir.text.languages import Pair
from clir.translation.model import MEMORY, Translation

if TYPE_CHECKING:
    from clir.app import Clir

NO_ENCODER = "The sentence encoder is not available, so results are ranked by their words alone."
OLD_ANALYSIS = "Text is analysed differently since the upgrade, so some documents may be missed: run `clir reindex`."
NO_WORDS = "Add a word to search for: filters and excluded words only narrow a search."
AS_PROSE = "In a text this long, quotes, + and - are read as punctuation."
NO_COLLECTION = "There is no collection of that name."
LATE = "A translation engine did not answer in time, so the search went on with the other translations."


@dataclass(slots=True)
class Ranking:
    """A search's outcome before anything is read for display."""

    parsed: syntax.Parsed
    lang: str
    plans: Mapping[str, Plan]
    translations: Mapping[str, Translation]
    found: Retrieved
    ranked: Sequence[ranking.Ranked]
    collections: Mapping[str, int]
    visible: Collection[int] | None
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Searcher:
    app: Clir
    weights: Weights = field(default_factory=Weights)

    def search(self, search: Search) -> Results:
        outcome = self.rank(search)
        readable = self.app.settings.reading_languages
        reading = search.reading or (outcome.lang if outcome.lang in readable else readable[0])
        page = outcome.ranked[search.limit * (search.page - 1) : search.limit * search.page]
        phrases = [clause.text for clause in outcome.parsed.required if clause.quoted]
        if not any(plan.groups for plan in outcome.plans.values()):
            phrases.append(outcome.parsed.text)
        with self.app.db.read() as connection:
            hits = present.hits(connection, page, outcome.plans, phrases, reading, search.explain)
        foreign = [plan for lang, plan in outcome.plans.items() if search.translate and lang != outcome.lang]
        translations = [
            present.query_translation(plan, outcome.translations.get(plan.lang), outcome.ranked)
            for plan in discreet(self.app, foreign, outcome.visible)
        ]
        facets = _facets(outcome.found.facets, outcome.collections)
        return Results(
            search.query, outcome.lang, reading, outcome.found.total, outcome.notices, translations, hits, facets
        )

    def rank(self, search: Search) -> Ranking:
        while True:
            with state.pinned(self.app.db) as revisions:
                if outcome := self._rank(search, revisions):
                    return outcome

    def _rank(self, search: Search, revisions: Mapping[str, str]) -> Ranking | None:
        """None if a rebuild took the index away in the middle."""
        app, weights = self.app, self.weights
        parsed = syntax.parse(search.query, search.syntax)
        snapshot = app.vocabulary.snapshot()
        among = _collections(snapshot, search, parsed)
        wanted = [codes for codes in (parsed.languages, search.filters.get("lang")) if codes]
        counts = {lang: one for lang, one in snapshot.counts(among).items() if all(lang in codes for codes in wanted)}
        languages = list(dict.fromkeys([*app.settings.languages, *counts]))
        query = Query.of(parsed.text, search.lang or detect(parsed.text, languages, search.prior))

        notices = self._notices(revisions, parsed, among)
        meaning = ranking.Meaning.of(query.text, app.encoder) if counts and app.encoder else None
        translations = self._translations(query, list(counts), search, notices)
        planner = Planner(app, search, weights)
        plans = valued([planner.plan(query, to, one, translations.get(to)) for to, one in counts.items()], weights)

        asks = [one for plan in plans if (one := ask(planner, plan, parsed, query, among))]
        generation = revisions.get(generations.CURRENT, "")
        limit = max(weights.depth, search.limit * search.page)
        found = retrieve(
            app.index, generation, asks, limit, weights.depth, facets=search.facets, newest_first=search.newest_first
        )
        if self._index_was_replaced(generation, [one.plan.lang for one in asks if not found.has(one.plan.lang)]):
            return None

        by_language = {plan.lang: plan for plan in plans}
        if search.newest_first or not query.words:
            ranked = [ranking.Ranked(*candidate) for candidate in found.documents]
        else:
            with app.db.read() as connection:
                ranked = ranking.rank(connection, found, by_language, meaning, weights)
        return Ranking(
            parsed, query.lang, by_language, translations, found, ranked, snapshot.collections, among, notices
        )

    def hit_counts(self, phrases: Sequence[tuple[str, ...]], lang: str) -> list[int]:
        """How many documents have each sequence of words as written."""
        with self.app.db.read() as connection:
            index = index_name(state.get(connection, generations.CURRENT), lang)
        replies = self.app.index.search([Request(index, Term("words", phrase), count=True) for phrase in phrases])
        return [reply.count for reply in replies]

    def _notices(self, revisions: Mapping[str, str], parsed: syntax.Parsed, among: frozenset[int] | None) -> list[str]:
        notices = [NO_ENCODER] if self.app.wants_encoder and not self.app.encoder else []
        if revisions.get("analysis", searchable.SIGNATURE) != searchable.SIGNATURE:
            notices.append(OLD_ANALYSIS)
        if not parsed.text.strip():
            notices.append(NO_WORDS)
        if parsed.as_prose:
            notices.append(AS_PROSE)
        if parsed.collections and among is not None and not among:
            notices.append(NO_COLLECTION)
        return notices

    def _translations(
        self, query: Query, targets: list[str], search: Search, notices: list[str]
    ) -> dict[str, Translation]:
        pairs = [
            Pair(query.lang, to)
            for to in targets
            if to != query.lang and search.translate and search.engines and query.words
        ]
        found, late = self.app.query_translator.translate(query.text.strip(), pairs, search.patient, search.paid)
        if late:
            notices.append(LATE)
        for lang, text in search.translations.items():
            found[lang] = Translation(query.text, text, MEMORY, 1.0, "A", "given with the search", state="approved")
        return found

    def _index_was_replaced(self, generation: str, silent: Sequence[str]) -> bool:
        """An index that has gone must not pass for one without a match."""
        if not silent or {index_name(generation, lang) for lang in silent} <= set(self.app.index.indexes()):
            return False
        with self.app.db.read() as connection:
            shared = state.get_all(connection)
        generations.check_place(self.app, shared)
        replaced = shared.get(generations.CURRENT, "") != generation
        if not replaced and generations.missing(self.app, shared):
            raise UnavailableError(generations.MISSING)
        return replaced


def _collections(snapshot: Snapshot, search: Search, parsed: syntax.Parsed) -> frozenset[int] | None:
    """The ids to search; None for all. A collection that the caller may not see is one that does not exist."""
    allowed = {name: n for name, n in snapshot.collections.items() if search.visible is None or n in search.visible}
    if unknown := [name for name in search.collections if name not in allowed]:
        raise NotFoundError(f"there is no collection {unknown[0][:100]!r}")
    typed = {name.casefold() for name in parsed.collections}
    allowed = {name: allowed[name] for name in search.collections or allowed if not typed or name.casefold() in typed}
    return None if len(allowed) == len(snapshot.collections) and search.visible is None else frozenset(allowed.values())


def _facets(tags: Mapping[str, int], collections: Mapping[str, int]) -> dict[str, dict[str, int]]:
    names = {str(number): name for name, number in collections.items()}
    facets: dict[str, dict[str, int]] = defaultdict(dict)
    for tag, count in sorted(tags.items(), key=lambda item: (-item[1], item[0])):
        facet, _, value = tag.partition(":")
        if count:
            facets[facet][names.get(value, value) if facet == "collection" else value] = count
    return dict(facets)

"""Turning a query into a plan for one language, from every source of alternatives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from clir.search.index.counts import Counts
from clir.search.index.records import translated_term
from clir.search.index.vocabulary import Words
from clir.search.model import Search
from clir.search.planning import guesses, overrides, proposals
from clir.search.planning.plan import Alternative, Alternatives, Group, Plan, key_frequencies, mix
from clir.search.planning.proposals import Proposal
from clir.search.planning.query import Query, Word
from clir.search.weights import Weights
from clir.text.frequency import frequencies, is_word
from clir.text.languages import Pair
from clir.translation.model import Translation

if TYPE_CHECKING:
    from clir.app import Clir

_SHORT_QUERY = 3
"""Words. With so few, a missed synonym is a missed document, so synonyms and neighbours are tried more widely."""


@dataclass(frozen=True, slots=True)
class Planner:
    app: Clir
    search: Search
    weights: Weights

    def plan(self, query: Query, target: str, counts: Counts, translation: Translation | None = None) -> Plan:
        app, weights = self.app, self.weights
        offers = list(proposals.itself(query, target, weights))
        if self.search.translate:
            offers += proposals.looked_up(query, target, app.lexicon.sources, weights)
        if target == "en":
            offers = [proposals.with_forms(offer, weights) for offer in offers]
        if target == query.lang or not self.search.translate:
            return Plan(target, counts, self._groups(query, mix(offers, counts, weights)))

        words = app.vocabulary.words(target)
        offers += proposals.as_written(query, target, app.jmdict, weights)
        offers += self._guesses(query, target, offers, counts, words)
        approved = translation is not None and translation.reviewed
        strays, votes = proposals.from_engine(self._engine_words(query, target, translation), offers, approved, weights)

        fit = partial(words.neighbours.fits, size=app.encoder.size) if app.encoder else None
        alternatives = mix(offers + votes, counts, weights, fit)
        overrides.apply_glossary(alternatives, app.glossary.current(), query, target, counts)
        overrides.apply_added(alternatives, self.search.added, query, target, counts)
        self._add_translated(query, alternatives, counts)
        groups = self._groups(query, alternatives)
        groups += [Group(word, alternatives.get(word, ()), 1.0 if approved else weights.engine_word) for word in strays]
        return Plan(target, counts, [overrides.without(group, self.search.off) for group in groups])

    def _guesses(
        self, query: Query, target: str, so_far: Sequence[Proposal], counts: Counts, words: Words
    ) -> list[Proposal]:
        found = self._found_alone(so_far, counts)
        known = {proposal.words[0] for proposal in found if proposal.source != "itself"}
        settled = {proposal.words[0] for proposal in found}

        offers = list(guesses.readings(query, target, self.app.jmdict, known, self.weights))
        settled |= (read := {proposal.words[0] for proposal in self._found_alone(offers, counts)})
        skipped = read | {word for word in settled if word.is_name or (query.lang == "ja" and word.folded.isascii())}
        if len(query.words) > _SHORT_QUERY:
            skipped |= known
        else:
            pair = Pair(query.lang, target)
            offers += [
                guesses.synonyms(w, pair, self.app.jmdict, self.weights) for w in query.words if w not in settled
            ]
        # Made-up words have near neighbours too, so only real ones are expanded.
        real = [w for w in query.words if w not in skipped and w.folded.isalpha() and is_word(w.folded, query.lang)]
        if real and words.neighbours and (encoder := self.app.encoder):
            vectors = encoder.remembered_words([word.folded for word in real], query.lang)
            for word, nearest in zip(real, words.neighbours.nearest(vectors), strict=True):
                offers += guesses.neighbours(word, nearest, word in settled, self.weights)
                if nearest[0].weight >= self.weights.neighbour_sure:
                    settled.add(word)
        unsettled = (word for word in query.words if word not in settled)
        return [*offers, *guesses.cognates(unsettled, query.lang, words.cognates, self.weights)]

    def _found_alone(self, offers: Sequence[Proposal], counts: Counts) -> list[Proposal]:
        """The trusted proposals for single words that have an entry in the collection."""
        single = [offer for offer in offers if len(offer.words) == 1 and offer.trust > self.weights.false_friend]
        frequency = key_frequencies({one.key for offer in single for one in offer.entries}, counts)
        return [offer for offer in single if any(frequency[one.key] for one in offer.entries)]

    def _engine_words(self, query: Query, target: str, translation: Translation | None) -> list[Word]:
        said = list(Query.of(translation.text, target).words) if translation and not translation.gloss else []
        settings, search = self.app.settings, self.search
        if settings.process_queries and search.engines:
            deadline = None if search.patient else settings.query_deadline
            terms = self.app.translator.weighted_terms(query.text, Pair(query.lang, target), deadline=deadline)
            said += [Word(0, 0, term, term, term) for term, weight in terms.items() if weight >= 0.5]
        return said

    def _add_translated(self, query: Query, alternatives: Alternatives, counts: Counts) -> None:
        """The word itself, in titles and summaries that were translated into the query's language."""
        keys = {word: translated_term(word.stem, query.lang) for word in query.words}
        frequency = counts.frequencies(set(keys.values()))
        for word, key in keys.items():
            if frequency[key]:
                found = Alternative(key, word.text, "translated", self.weights.translated, frequency[key])
                alternatives[word] = [*alternatives.get(word, ()), found]

    def _groups(self, query: Query, alternatives: Alternatives) -> list[Group]:
        weights, common = self.weights, frequencies(query.lang)
        groups: dict[str, Group] = {}
        for word in query.words:
            weight = min(1.0, weights.everyday / common.get(word.folded, 1e-9)) ** weights.everyday_power
            if word.whole:
                sure = max((one.strength for one in alternatives.get(word.whole, ())), default=0.0)
                weight *= sure * weights.part + (1 - sure) * weights.part_of_unknown_word
            if first := groups.get(word.stem):  # a repeated word counts a little more
                merged = {one.key: one for one in (*alternatives.get(word, ()), *first.alternatives)}
                best = sorted(merged.values(), key=lambda one: -one.strength)[: weights.most + 1]
                groups[word.stem] = Group(first.word, best, min(2, first.weight + weight * weights.repeat))
            else:
                groups[word.stem] = Group(word, alternatives.get(word, ()), weight)
        return list(groups.values())

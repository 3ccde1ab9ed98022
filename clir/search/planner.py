"""Turning a query into a plan for each language, from every source of alternatives."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from clir.lexicon.base import Entry
from clir.search.counts import Counts
from clir.search.model import Search
from clir.search.plan import Alternative, Group, Plan, key_frequencies, mix
from clir.search.proposals import Proposal, Proposer, entry
from clir.search.query import MOST_WORDS, Query, Word
from clir.search.records import translated_term
from clir.search.weights import Weights
from clir.text.encoder import Vectors
from clir.text.frequency import frequencies, is_word
from clir.text.normalise import normalise
from clir.translation.model import Translation

if TYPE_CHECKING:
    from clir.app import Clir


@dataclass(frozen=True, slots=True)
class Planner:
    app: Clir
    search: Search
    weights: Weights
    revisions: Mapping[str, str]

    def plan(
        self, query: Query, target: str, counts: Counts, vector: Vectors | None, translation: Translation | None = None
    ) -> Plan:
        proposer = Proposer(query, target, self.weights)
        proposals = list(proposer.itself())
        across = self.search.translate and target != query.lang
        if not across:
            alternatives = mix(proposals, counts, self.weights, lambda _: {})
            return Plan(target, counts, self._groups(query, alternatives))
        vocabulary = self.app.vocabulary.words(target, self.revisions)
        for source in self.app.lexicon.sources:
            proposals += proposer.looked_up(source)
        proposals += proposer.as_written(self.app.jmdict)
        proposals += self._guesses(proposer, proposals, counts)
        strays, confirmed = self._from_engines(proposer, proposals, translation)
        fit = functools.partial(vocabulary.neighbours.cosines, vector=vector) if vector is not None else lambda _: {}
        alternatives = mix(proposals + confirmed, counts, self.weights, fit)
        self._apply_glossary(proposer, alternatives, counts)
        self._add_certain(self._own(query, target), alternatives, counts)
        self._add_translated(query, alternatives, counts)
        groups = self._groups(query, alternatives)
        stray_weight = 1.0 if translation and translation.reviewed else self.weights.engine_word
        groups += [
            replace(group, weight=stray_weight) for group in self._groups(Query("", target, strays), alternatives)
        ]
        return Plan(target, counts, [self._without_unwanted(group) for group in groups])

    def _guesses(self, proposer: Proposer, so_far: Sequence[Proposal], counts: Counts) -> list[Proposal]:
        """Readings, cognates and neighbours, which matter most for the words that no dictionary has."""
        query = proposer.query
        frequency = key_frequencies({found.key for proposal in so_far for found in proposal.entries}, counts)
        found = [proposal for proposal in so_far if any(frequency[one.key] for one in proposal.entries)]
        single = [proposal for proposal in found if len(proposal.words) == 1]
        known = {proposal.words[0] for proposal in single if proposal.source != "itself"}
        unchanged = {p.words[0] for p in single if p.source == "itself" and p.trust == self.weights.itself}
        vocabulary = self.app.vocabulary.words(proposer.target, self.revisions)
        guesses = [*proposer.readings(self.app.jmdict, known)]
        settled = known | unchanged
        if vocabulary.neighbours and self.app.encoder:
            # Made-up words have near neighbours too, so only real ones are expanded.
            real = [word for word in query.words if word.folded.isalpha() and is_word(word.folded, query.lang)]
            real = [w for w in real if w not in known and not (w in unchanged and (w.is_name or query.lang == "ja"))]
            if real:
                vectors = self.app.encoder.remembered_words([word.folded for word in real], query.lang)
                nearest = vocabulary.neighbours.nearest(vectors)
                guesses += proposer.neighbours(real, nearest, settled)
                settled |= {w for w, near in zip(real, nearest, strict=True) if near[0].weight >= self.weights.settles}
        if self.weights.loan and proposer.target == "ja":
            settled = set()
        return [*guesses, *proposer.cognates((word for word in query.words if word not in settled), vocabulary)]

    def _from_engines(
        self, proposer: Proposer, so_far: Sequence[Proposal], translation: Translation | None
    ) -> tuple[list[Word], list[Proposal]]:
        """A word of the whole-query translation votes for the alternatives that it confirms, or stands alone."""
        if translation is None or translation.gloss:
            return [], []
        offered: dict[str, list[tuple[Proposal, Entry]]] = {}
        for proposal in so_far:
            for one in proposal.entries:
                offered.setdefault(one.key.partition(" ")[0], []).append((proposal, one))
        translated = Query.of(translation.text, proposer.target)
        said = f" {' '.join(word.stem for word in translated.words)} "
        strays, votes, used = [], [], set()
        for word in translated.words:
            confirmed = {
                (asked, one._replace(weight=1, text=word.text if one.key == word.stem else one.text))
                for proposal, one in offered.get(word.stem, ())
                for asked in proposal.words
                if f" {one.key} " in said
            }
            votes += [Proposal([asked], [one], "engine", self.weights.engine) for asked, one in confirmed]
            used |= {term for _, one in confirmed for term in one.key.split()}
            if not word.whole and (translation.reviewed or word.stem not in used):
                strays.append(word._replace(start=-1, end=-1))
                votes.append(Proposal(strays[-1:], [Entry(word.text, word.stem, 1)], "engine", 1))
        return strays, votes

    def _apply_glossary(self, proposer: Proposer, alternatives: dict[Word, list[Alternative]], counts: Counts) -> None:
        """The glossary wins: its term replaces the other sources', and what it forbids is dropped."""
        glossary, query = self.app.glossary.current(), proposer.query
        for match in glossary.forbidden(query.text, proposer.pair):
            key = entry(match.term.target, proposer.target).key
            for word in _within(query, match.start, match.end):
                alternatives[word] = [one for one in alternatives.get(word, ()) if one.key != key]
        preferred = []
        for match in glossary.matches(query.text, proposer.pair):
            words = _within(query, match.start, match.end)
            alternatives.update(
                {word: [one for one in alternatives.get(word, ()) if one.source == "itself"] for word in words}
            )
            preferred.append(Proposal(words, [entry(match.term.target, proposer.target)], "glossary", 1))
        self._add_certain(preferred, alternatives, counts)

    def _own(self, query: Query, target: str) -> list[Proposal]:
        return [
            Proposal([word], [entry(text, target)], "searcher", 1)
            for typed, text in self.search.added[:MOST_WORDS]
            for word in query.words
            if word.folded == normalise(typed)
        ]

    @staticmethod
    def _add_certain(
        proposals: Sequence[Proposal], alternatives: dict[Word, list[Alternative]], counts: Counts
    ) -> None:
        if not proposals:
            return
        frequency = key_frequencies({proposal.entries[0].key for proposal in proposals}, counts)
        for words, ((text, key, _),), source, *_ in proposals:
            for word in words if frequency[key] else ():
                others = [one for one in alternatives.get(word, ()) if one.key != key]
                alternatives[word] = [Alternative(key, text, source, 1.0, frequency[key]), *others]

    def _add_translated(self, query: Query, alternatives: dict[Word, list[Alternative]], counts: Counts) -> None:
        """The word itself, in titles and summaries that were translated into the query's language."""
        keys = {word: translated_term(word.stem, query.lang) for word in query.words}
        frequency = counts.frequencies(set(keys.values()))
        for word, key in keys.items():
            if frequency[key]:
                found = Alternative(key, word.text, "translated", self.weights.translated, frequency[key])
                alternatives[word] = [*alternatives.get(word, ()), found]

    def _groups(self, query: Query, alternatives: Mapping[Word, Sequence[Alternative]]) -> list[Group]:
        groups: dict[str, Group] = {}
        common = frequencies(query.lang)
        for word in query.words:
            weight = min(1.0, self.weights.everyday / common.get(word.folded, 1e-9)) ** self.weights.everyday_power
            if word.whole:
                sure = max((one.strength for one in alternatives.get(word.whole, ())), default=0.0)
                weight *= sure * self.weights.part + (1 - sure) * self.weights.part_of_unknown_word
            if first := groups.get(word.stem):  # a repeated word counts a little more
                merged = {one.key: one for one in (*alternatives.get(word, ()), *first.alternatives)}
                groups[word.stem] = Group(first.word, list(merged.values()), min(2, first.weight + weight / 2))
            else:
                groups[word.stem] = Group(word, alternatives.get(word, ()), weight)
        return list(groups.values())

    def _without_unwanted(self, group: Group) -> Group:
        unwanted = {normalise(text) for word, text in self.search.off if normalise(word) == group.word.folded}
        if not unwanted:
            return group
        off = [one for one in group.alternatives if normalise(one.text) in unwanted]
        return replace(group, alternatives=[one for one in group.alternatives if one not in off], switched_off=off)


def _within(query: Query, start: int, end: int) -> list[Word]:
    return [word for word in query.words if start <= word.start and word.end <= end]

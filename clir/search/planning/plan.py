"""A plan: for one language of the collection, each query word with its weighted alternatives."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clir.search.index.counts import Counts
from clir.search.planning.proposals import Proposal
from clir.search.planning.query import Word
from clir.search.weights import Weights


class Alternative(NamedTuple):
    key: str
    """Index terms; several are a phrase."""
    text: str
    source: str
    strength: float
    """1 for a sure translation."""
    frequency: float
    """Passages that have it; a phrase's is a guess."""


Alternatives = dict[Word, list[Alternative]]


@dataclass(frozen=True, slots=True)
class Group:
    """A word's alternatives count as one term."""

    word: Word
    alternatives: Sequence[Alternative]
    weight: float = 1.0
    idf: float = 0.0
    values: Sequence[float] = ()
    """What a match of each alternative is worth."""
    switched_off: Sequence[Alternative] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    lang: str
    counts: Counts
    groups: Sequence[Group]


def idf(frequency: float, passages: int) -> float:
    return math.log(1 + (max(passages - frequency, 0) + 0.5) / (frequency + 0.5))


def key_frequencies(keys: Collection[str], counts: Counts) -> dict[str, float]:
    phrases = {key: key.split() for key in keys if " " in key}
    found: dict[str, float] = {**counts.frequencies({*keys, *itertools.chain.from_iterable(phrases.values())})}
    for key, terms in phrases.items():
        rarest, second = sorted(found[term] for term in terms)[:2]
        found[key] = rarest and max(1.0, rarest * math.sqrt(second / counts.passages))
    return found


Fit = Callable[[Sequence[Mapping[str, float]]], Sequence[Mapping[str, float]]]
"""Given each word's terms and their support: how well each term goes with the other words."""
Votes = dict[str, list[tuple[float, str, str]]]
"""By key: each vote, with the spelling and the source that cast it."""


def mix(proposals: Sequence[Proposal], counts: Counts, weights: Weights, fit: Fit | None = None) -> Alternatives:
    """Add up the sources' votes for each word, among the terms that occur in the collection."""
    frequency = key_frequencies({entry.key for proposal in proposals for entry in proposal.entries}, counts)
    votes: dict[Word, Votes] = defaultdict(lambda: defaultdict(list))
    for proposal in proposals:
        for key, (vote, text) in _cast(proposal, frequency, weights).items():
            for word in proposal.words:
                votes[word][key].append((vote, text, proposal.source))
    support = [{key: sum([vote[0] for vote in cast]) for key, cast in keys.items()} for keys in votes.values()]
    fits = fit(support) if fit else [{}] * len(support)
    return {
        word: _best(keys, totals, fitness, frequency, weights)
        for (word, keys), totals, fitness in zip(votes.items(), support, fits, strict=True)
    }


def _cast(proposal: Proposal, frequency: Mapping[str, float], weights: Weights) -> dict[str, tuple[float, str]]:
    faintest = weights.faintest * proposal.entries[0].weight if proposal.entries and proposal.relative else 0
    present = [entry for entry in proposal.entries if entry.weight >= faintest and frequency[entry.key]]
    scale = proposal.trust
    if present and proposal.relative:  # where the best entries are missing, the rest move up part of the way
        scale /= math.sqrt(present[0].weight * proposal.entries[0].weight)
    return {key: (weight * scale, text) for text, key, weight in reversed(present)}


def _best(
    votes: Votes,
    support: Mapping[str, float],
    fit: Mapping[str, float],
    frequency: Mapping[str, float],
    weights: Weights,
) -> list[Alternative]:
    """A sense gains if it goes with the query's other words."""
    odds = {key: total * math.exp(weights.context * fit.get(key, 0)) for key, total in support.items()}
    # A phrase may turn out not to occur, so it does not set the scale.
    best = max([value for key, value in odds.items() if " " not in key] or odds.values())
    sureness = min(1.0, max(support.values()) / weights.sure)
    found = []
    for key in sorted(odds, key=odds.__getitem__, reverse=True)[: weights.most]:
        share = sureness * min(1.0, odds[key] / (best or 1))
        if share >= (weights.least_phrase if " " in key else weights.least):
            _, text, source = max(votes[key])
            found.append(Alternative(key, text, source, share**weights.root, frequency[key]))
    return found


def valued(plans: Sequence[Plan], weights: Weights) -> list[Plan]:
    """A word has one IDF and one weight over all languages, as in one collection, so that their scores compare."""
    passages = sum(plan.counts.passages for plan in plans)
    frequency: dict[Word, float] = defaultdict(float)
    senses: dict[Word, float] = defaultdict(lambda: 1)
    for group in (group for plan in plans for group in plan.groups):
        if shares := [one.strength**2 for one in group.alternatives]:
            expected = sum(share * one.frequency for share, one in zip(shares, group.alternatives, strict=True))
            frequency[group.word] += expected / math.sqrt(sum(shares) * max(shares))
            senses[group.word] = max(senses[group.word], sum(shares) / max(shares))
    factor = {"reading": weights.reading_match, "neighbour": weights.neighbour_match}

    def with_values(group: Group) -> Group:
        """An alternative's IDF is capped at the word's, so a rare wrong sense cannot win."""
        cap, weight = idf(frequency[group.word], passages), group.weight / senses[group.word] ** weights.ambiguity
        values = [
            weight * one.strength * factor.get(one.source, 1) * min(cap, idf(one.frequency, passages))
            for one in group.alternatives
        ]
        return Group(group.word, group.alternatives, group.weight, cap, values, group.switched_off)

    return [Plan(plan.lang, plan.counts, list(map(with_values, plan.groups))) for plan in plans]

"""A plan: for one language of the collection, each query word with its weighted alternatives."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from clir.search.counts import Counts
from clir.search.proposals import Proposal
from clir.search.query import Word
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


@dataclass(frozen=True, slots=True)
class Group:
    """A word's alternatives count as one term."""

    word: Word
    alternatives: Sequence[Alternative]
    weight: float = 1.0
    idf: float = 0.0
    switched_off: Sequence[Alternative] = ()

    def values(self, passages: int) -> list[float]:
        """What a match of each alternative is worth. A rare wrong sense cannot win on its own IDF."""
        return [self.weight * one.strength * min(self.idf, idf(one.frequency, passages)) for one in self.alternatives]


@dataclass(frozen=True, slots=True)
class Plan:
    lang: str
    counts: Counts
    groups: Sequence[Group]


def idf(frequency: float, passages: int) -> float:
    return math.log(1 + (max(passages - frequency, 0) + 0.5) / (frequency + 0.5))


def key_frequencies(keys: Iterable[str], counts: Counts) -> dict[str, float]:
    split = {key: key.split() for key in keys if key}
    single = counts.frequencies({term for terms in split.values() for term in terms})
    found: dict[str, float] = {"": 0}
    for key, terms in split.items():
        rarest, *others = sorted(single[term] for term in terms)
        found[key] = max(1.0, rarest * math.sqrt(others[0] / counts.passages)) if others and rarest else rarest
    return found


def mix(
    proposals: Sequence[Proposal], counts: Counts, weights: Weights, fit: Callable[[list[str]], Mapping[str, float]]
) -> dict[Word, list[Alternative]]:
    """Add up the sources' votes for each word, among the terms that occur in the collection.

    `fit` says how well terms go with the rest of the query, which is what chooses among senses.
    """
    frequency = key_frequencies({entry.key for proposal in proposals for entry in proposal.entries}, counts)
    votes: dict[Word, dict[str, list[tuple[float, str, str]]]] = defaultdict(lambda: defaultdict(list))
    for proposal in proposals:
        cast = _votes(proposal, frequency, weights)
        for word in proposal.words if cast else ():
            for key, (vote, text) in cast.items():
                votes[word][key].append((vote, text, proposal.source))
    fits = fit([key for keys in votes.values() for key in keys])
    return {word: _alternatives(keys, frequency, fits, weights) for word, keys in votes.items()}


def _votes(proposal: Proposal, frequency: Mapping[str, float], weights: Weights) -> dict[str, tuple[float, str]]:
    cast: dict[str, tuple[float, str]] = {}
    for text, key, weight in proposal.entries:
        if frequency[key] and key not in cast:
            cast[key] = (weight, text)
    if not cast:
        return cast
    # Where the best entries are missing from the collection, the rest move up only part of the way.
    best = math.sqrt(max(vote for vote, _ in cast.values()) * max(e.weight for e in proposal.entries))
    scale = proposal.trust / best if proposal.relative else proposal.trust
    return {key: (vote * scale, text) for key, (vote, text) in cast.items()}


def _alternatives(
    votes: Mapping[str, list[tuple[float, str, str]]],
    frequency: Mapping[str, float],
    fits: Mapping[str, float],
    weights: Weights,
) -> list[Alternative]:
    support = {key: sum(vote for vote, _, _ in cast) for key, cast in votes.items()}
    known = [fits[key] for key in votes if key in fits]
    usual_fit = sum(known) / len(known) if known else 0.0
    odds = {
        key: total
        * frequency[key] ** weights.commonness
        * math.exp(weights.context * (fits.get(key, usual_fit) - usual_fit))
        for key, total in support.items()
    }
    # A phrase may turn out not to occur, so it does not set the scale.
    best = max([value for key, value in odds.items() if " " not in key] or odds.values())
    sureness = min(1.0, max(support.values()) / weights.sure)
    found = []
    for key in sorted(odds, key=lambda key: (-odds[key], key))[: weights.most]:
        if (share := sureness * min(1.0, odds[key] / (best or 1))) >= weights.least:
            _, text, source = max(votes[key])
            found.append(Alternative(key, text, source, share**weights.root, frequency[key]))
    return found


def with_shared_idf(plans: Sequence[Plan]) -> list[Plan]:
    """Give each word one IDF over all languages, as if they were one collection, so that their scores compare."""
    passages = sum(plan.counts.passages for plan in plans)
    frequency: dict[Word, float] = defaultdict(float)
    for plan in plans:
        for group in plan.groups:
            if shares := [one.strength**2 for one in group.alternatives]:
                expected = sum(share * one.frequency for share, one in zip(shares, group.alternatives, strict=True))
                frequency[group.word] += expected / math.sqrt(sum(shares) * max(shares))
    return [
        replace(plan, groups=[replace(group, idf=idf(frequency[group.word], passages)) for group in plan.groups])
        for plan in plans
    ]

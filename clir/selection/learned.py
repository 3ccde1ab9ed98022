"""Strategy `learned`: the candidate that is expected to score best against a person's translation.

This is the selector of Sumita, "Corpus-Centered Computation", section 5.2: automatic evaluation turned into a choice.
There is no reference to evaluate against, so the engines' votes give each character n-gram a chance of being in one,
and those chances give each candidate an expected chrF. A linear model adds what else is known.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clir.selection.evidence import Evidence, Features
from clir.selection.model import Model, Weights
from clir.selection.ngrams import Floats, chrf

_PEERS_WITHIN = 0.07
_OUTLIER = 0.5
_PHRASE_OUTLIER = 0.35
_CLEAR_LEAD = 0.02
_VOTE_SHARPNESS = 10
"""An engine that is 7 chrF behind another has half its vote."""


def weigh(weights: Mapping[str, float], features: Features) -> Floats:
    return np.asarray(np.dot([weights.get(name, 0.0) for name in features], list(features.values())))


class Ballot(NamedTuple):
    """The candidates for one text as voters."""

    evidence: Evidence
    records: Floats
    votes: Floats
    """They sum to 1."""
    lengths: Floats
    similarity: Floats
    """Each candidate's chrF against each other one; zero against itself."""
    agreement: Floats
    """Each candidate's mean chrF against the others, weighted by their votes."""


def ballot(evidence: Evidence, model: Model) -> Ballot:
    grams = evidence.grams
    records = np.array([model.record(engine) for engine in evidence.engines])
    votes = np.exp(_VOTE_SHARPNESS * records)
    shared = grams.shared()
    lengths = np.einsum("iio->io", shared)
    others = votes * (1 - np.eye(len(votes)))
    similarity = chrf(shared, lengths[:, None], lengths[None]) * (others > 0)
    agreement = (similarity * others).sum(axis=1) / (others.sum(axis=1) + 1e-12)
    return Ballot(evidence, records, votes / votes.sum(), lengths, similarity, agreement)


def credible(voters: Ballot) -> list[int]:
    """Leave out a candidate that is like no other, where two or more engines about as good are like each other.

    chrF shows one that is off the subject, and the phrases one that has the right words in no order.
    """
    is_peer = (voters.records > voters.records[:, None] - _PEERS_WITHIN) * (1 - np.eye(len(voters.votes)))
    peers = is_peer.sum(axis=1)

    def fits(alike: Floats, least: float) -> NDArray[np.bool_]:
        among_peers = ((is_peer @ alike) * is_peer).sum(axis=1) / np.maximum(peers * (peers - 1), 1)
        return np.asarray(alike.max(axis=1) >= least * among_peers)

    kept = fits(np.minimum(voters.similarity, voters.similarity.T), _OUTLIER)
    in_order = kept & fits(voters.evidence.common_phrases, _PHRASE_OUTLIER)
    return list(map(int, np.flatnonzero(in_order if in_order.any() else kept)))


def support_features(voters: Ballot) -> Features:
    """What tells, for each n-gram, whether a reference would hold it."""
    grams = voters.evidence.grams
    share, ones = grams.held @ voters.votes, np.ones(len(grams.key))
    features = {
        "bias": ones,
        "order": grams.order * ones,
        "single": (grams.order == 0) * ones,
        "share": share,
        "share^2": share * share,
        "share^4": share**4,
        "share*order": share * grams.order,
        "repeated": grams.repeated * ones,
        "in_source": voters.evidence.in_source,
        "agreement": ones * (voters.agreement @ voters.votes - 0.6),
        "few_voters": (1 - share) * (voters.votes @ voters.votes),
    }
    for engine, held, vote in zip(voters.evidence.engines, grams.held.T, voters.votes, strict=True):
        features[f"vote:{engine}"] = (held - share) * vote * 3
    return features


def chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def score_features(voters: Ballot, support: Floats, phrasing: Floats) -> Features:
    """What tells the better candidate. `support` and `phrasing` are log-odds for each n-gram."""
    evidence, lengths = voters.evidence, voters.lengths
    grams = evidence.grams
    expected_matches = grams.totals(grams.held * chance(support + phrasing)[:, None])
    phrasings = grams.totals(grams.held * phrasing[:, None]) / np.maximum(lengths, 1)
    log_length = np.log(lengths[:, 0] + 1)
    excess = (log_length - _weighted_median(log_length, voters.votes)).clip(-0.5, 0.5)
    features = {
        "expected_chrf": chrf(expected_matches, lengths, voters.votes @ lengths),
        "agreement": voters.agreement,
        "record": voters.records,
        "shorter": -excess.clip(max=0),
        "longer": excess.clip(min=0),
        "short_phrasing": phrasings[:, :2].mean(axis=1),
        "long_phrasing": phrasings[:, 2:].mean(axis=1),
        **evidence.traits,
    }
    for name, slack in (("coverage", 0.25), ("meaning", 0.15)):  # a small gap is noise, and a large one is telling
        if name in features:
            features[f"{name}:gap"] = (features[name].max() - features[name] - slack).clip(min=0)
    for engine, is_it in zip(evidence.engines, np.eye(len(lengths)), strict=True):
        features[f"engine:{engine}"] = is_it
        features[f"own_score:{engine}"] = is_it * (evidence.traits["own_score"] - 0.5)
    return features


def _weighted_median(values: Floats, weights: Floats) -> float:
    order = np.lexsort((weights, values))
    return float(np.interp(0.5, weights[order].cumsum() - weights[order] / 2, values[order]))


def scored(voters: Ballot, model: Model) -> Features:
    """The features of each candidate, and its "score"."""
    support = weigh(model.support, support_features(voters))
    features = score_features(voters, support, model.phrasing_table.of(voters.evidence.grams.key))
    return features | {"score": weigh(model.score_among(len(voters.votes)), features)}


def outlook_features(voters: Ballot, winner: int, scores: Sequence[float]) -> Weights:
    """What tells how good a winner is, and how much another engine would add. Zero stands for ordinary."""
    traits = {name: float(values[winner]) for name, values in voters.evidence.traits.items()}
    alone = len(voters.votes) == 1
    others = 1 - voters.votes[winner]
    disagreement = 0.0 if alone else 1 - voters.agreement[winner]
    doubt = disagreement * (2 / len(voters.votes)) ** 2
    lead = 0.0 if alone else scores[winner] - sorted(scores)[-2]
    coverage = traits.get("coverage", 0.55) - 0.55
    return {
        "bias": 1.0,
        "alone": float(alone),
        "agreement": 0.0 if alone else min(2 * others, 1) * (0.35 - disagreement),
        "doubt": doubt,
        "close_call": doubt * math.exp(-lead / _CLEAR_LEAD),
        "record": voters.records[winner],
        "coverage": coverage,
        "coverage_alone": coverage * alone,
        "fluency": (traits.get("fluency", -6) + 6) / 10,
        "own_score": traits["own_score"] - 0.5,
        "shortness": max(-traits["length"], 0),
        "source_length": math.log((voters.evidence.source_width + 5) / 100) / 10,
    }


def predict(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return float(sum(weight * features.get(name, 0.0) for name, weight in weights.items()))

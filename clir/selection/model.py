"""The learned selector's numbers: what training stores, and what stands in before it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from clir.selection.ngrams import Floats

Weights = dict[str, float]
K = TypeVar("K")

WEAK_ENGINES = ("statistical", "example", "pattern", "apertium", "libretranslate")
WEAK_RECORD = -0.15
FEW = (2, 3)
"""Numbers of candidates that have weights of their own."""
_REVIEW_PRIOR = 20
"""In examples."""


class Phrasing(NamedTuple):
    """How much more often than their votes suggest people use some n-grams, in log-odds. Keys are sorted."""

    keys: NDArray[np.int64]
    log_odds: Floats

    def of(self, keys: NDArray[np.int64]) -> Floats:
        if not len(self.keys):
            return np.zeros(len(keys))
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.log_odds[at], 0)


class Model(BaseModel, frozen=True):
    """Plain numbers. The defaults are the untrained selector: roughly what training finds on online services."""

    examples: int = 0
    records: Weights = {}
    """Each engine's chrF less that of a strong engine, on a scale of 0 to 1."""
    support: Weights = {
        "bias": -2.2,
        "order": -0.2,
        "single": 0.55,
        "share": 3.5,
        "share^2": -0.8,
        "share^4": 0.8,
        "repeated": -0.2,
        "in_source": 0.8,
        "few_voters": -0.4,
    }
    phrasing: dict[int, float] = {}
    score: Weights = {
        "expected_chrf": 0.9,
        "record": 0.6,
        "longer": -0.06,
        "length": 0.08,
        "coverage:gap": -0.15,
        "meaning:gap": -0.4,
        "fluency": 0.003,
        "meaning": 0.05,
        "own_score": 0.1,
    }
    score_among_few: dict[int, Weights] = {}
    """Votes mean less when there are only two or three, so those cases have weights of their own."""
    confidence: Weights = {
        "bias": 0.56,
        "alone": -0.09,
        "agreement": 0.4,
        "record": 1.0,
        "coverage": 0.06,
        "coverage_alone": 0.2,
        "own_score": 0.45,
        "shortness": -0.15,
    }
    gain: Weights = {"alone": 0.007, "close_call": 0.03, "record": -0.1, "coverage_alone": -0.02, "own_score": -0.03}
    """The chrF that one more engine is expected to add."""
    worthwhile_gain: float = 0.008
    cascade: list[str] = []
    """The order in which to ask engines."""

    @cached_property
    def phrasing_table(self) -> Phrasing:
        keys = sorted(self.phrasing)
        return Phrasing(np.array(keys, np.int64), np.array([self.phrasing[key] for key in keys]))

    def score_among(self, voters: int) -> Weights:
        return self.score_among_few.get(voters, self.score)

    def record(self, engine: str) -> float:
        return self.records.get(engine, WEAK_RECORD if any(weak in engine for weak in WEAK_ENGINES) else 0.0)


UNTRAINED = Model()


def blend(from_references: Model, from_reviews: Model) -> Model:
    """The two in proportion to their examples.

    Confidence stays with the references: an approved text is often a candidate itself, so it flatters them all.
    """
    if not from_reviews.examples:
        return from_references
    share = from_reviews.examples / (from_reviews.examples + from_references.examples + _REVIEW_PRIOR)

    def mix(old: Mapping[K, float], new: Mapping[K, float]) -> dict[K, float]:
        return {key: (1 - share) * old.get(key, 0) + share * new.get(key, 0) for key in {**old, **new}}

    old, new = from_references, from_reviews
    return Model(
        examples=old.examples + new.examples,
        records=old.records | mix({engine: old.record(engine) for engine in new.records}, new.records),
        support=mix(old.support, new.support),
        phrasing=mix(old.phrasing, new.phrasing),
        score=mix(old.score, new.score),
        score_among_few={voters: mix(old.score_among(voters), new.score_among(voters)) for voters in FEW},
        confidence=old.confidence,
        gain=old.gain,
        worthwhile_gain=old.worthwhile_gain,
        cascade=old.cascade,
    )


def cascade_order(engines: Sequence[str], model: Model) -> list[str]:
    """By record; engines that were trained together take their places in the order that served best."""
    by_record = sorted(engines, key=lambda engine: -model.record(engine))
    trained = (engine for engine in model.cascade if engine in engines)
    return [next(trained) if engine in model.cascade else engine for engine in by_record]

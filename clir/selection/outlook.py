"""Fitting the confidence, and the point at which a cascade stops asking engines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clir.selection.evidence import Evidence
from clir.selection.learned import ballot, outlook_features, predict, scored
from clir.selection.model import UNTRAINED, Model, Weights
from clir.selection.training import Lesson, in_order, ridge, without_outliers

_CONFIDENCE_PRIOR = 0.5
_GAIN_PRIOR = 30.0
_CASCADE_SHARE = 0.48
"""Of the characters that asking every engine would send."""


class _Step(NamedTuple):
    """Where a cascade stands after asking one more engine."""

    outlook: Weights
    winner: int


def fit_outlook(lessons: Sequence[Lesson], model: Model, chrf_scale: float) -> Model:
    """Add the confidence and the cascade to a model, by replaying the cascade on every lesson."""
    lessons = without_outliers(lessons, model)
    # Gains in chrF are noisy, and gains in the model's own score are timid; their mean serves best.
    scores = [(scored(ballot(each.evidence, model), model)["score"] + each.quality) / 2 for each in lessons]
    replays = [_replay(each.evidence, model) for each in lessons]
    qualities = [
        (step.outlook, each.quality[step.winner] / chrf_scale)
        for each, steps in zip(lessons, replays, strict=True)
        for step in steps
    ]
    gains = [
        (step.outlook, score[following.winner] - score[step.winner])
        for score, steps in zip(scores, replays, strict=True)
        for step, following in pairwise(steps)
    ]
    fitted: dict[str, object] = {"confidence": _fit_linear(qualities, UNTRAINED.confidence, _CONFIDENCE_PRIOR)}
    if len(gains) >= 50:
        fitted["gain"] = gain = _fit_linear(gains, UNTRAINED.gain, _GAIN_PRIOR)
        fitted["worthwhile_gain"] = _fit_threshold(lessons, replays, gain)
    return model.model_copy(update=fitted)


def _replay(evidence: Evidence, model: Model) -> list[_Step]:
    asked = in_order(evidence.engines, model.cascade)
    steps = []
    for count in range(1, len(asked) + 1):
        voters = ballot(evidence.only(asked[:count]), model)
        scores = scored(voters, model)["score"].tolist() if count > 1 else [0.0]
        winner = scores.index(max(scores))
        steps.append(_Step(outlook_features(voters, winner, scores), asked[winner]))
    return steps


def _fit_linear(samples: Sequence[tuple[Weights, float]], prior: Weights, pull: float) -> Weights:
    names = list(samples[0][0])
    x, y = np.array([list(features.values()) for features, _ in samples]), np.array([y for _, y in samples])
    return ridge(names, x, y, prior, [10.0 if name in ("bias", "alone") else pull for name in names])


def _fit_threshold(lessons: Sequence[Lesson], replays: Sequence[Sequence[_Step]], gain: Weights) -> float:
    """The least gain worth asking for, if the cascade is to send about half the characters."""
    further = sorted(
        (
            (least, each.evidence.source_width)
            for each, steps in zip(lessons, replays, strict=True)
            for least in np.minimum.accumulate([predict(gain, step.outlook) for step in steps[:-1]])
        ),
        reverse=True,
    )
    gains, widths = np.array(further).T
    first = sum(each.evidence.source_width for each in lessons)
    spare = max(_CASCADE_SHARE * (first + widths.sum()) - first, widths.sum() / 3)  # two engines leave none spare
    return float(gains[min(int(widths.cumsum().searchsorted(spare)), len(gains) - 1)])

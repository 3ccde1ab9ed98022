"""Fitting the learned selector. Every fit is pulled towards the untrained weights, so few examples move it little."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from clir.selection.choice import Example
from clir.selection.evidence import Evidence, Features
from clir.selection.learned import Ballot, ballot, chance, credible, score_features, support_features, weigh
from clir.selection.model import FEW, UNTRAINED, Model, Phrasing, Weights
from clir.selection.ngrams import Floats, chrf, ngrams
from clir.text.analysis import words

_ERROR_COST = 0.1
"""In chrF, for each word error. chrF alone rewards length, and would teach the selector to prefer wordy candidates."""

_FOLDS = 8
_SAMPLED_NGRAMS = 150_000
_PHRASING_SIZE = 10_000
_RECORD_PRIOR = 20
"""In examples."""
_SUPPORT_PRIOR = 10.0
_SCORE_PRIOR = 1.0
_ENGINE_PRIOR = 30.0
_TRAIT_SCALES = {"expected_chrf": 0.3, "fluency": 10.0, "own_score": 3.0}
"""A larger one keeps a weight nearer its default. An engine's own score says too little about text of another kind."""


class Lesson(NamedTuple):
    evidence: Evidence
    in_reference: Floats
    """For each n-gram."""
    quality: Floats
    """Each candidate's chrF."""
    errors: Floats
    """Its word error rate, up to 2."""

    def only(self, kept: Sequence[int]) -> Lesson:
        if (places := list(kept)) == list(range(len(self.quality))):
            return self
        in_reference = self.in_reference[self.evidence.held_by(kept)]
        return Lesson(self.evidence.only(kept), in_reference, self.quality[places], self.errors[places])


def lesson(example: Example, evidence: Evidence, lang: str) -> Lesson:
    texts = [*(candidate.text for candidate in example.candidates), example.references[0]]
    grams = ngrams(texts)
    shared = grams.shared()
    lengths = np.einsum("iio->io", shared)
    in_reference = grams.held[grams.held[:, :-1].any(axis=1), -1]
    *made, wanted = (words(text, lang) for text in texts)
    errors = np.array([Levenshtein.distance(each, wanted) for each in made]) / max(len(wanted), 1)
    return Lesson(evidence, in_reference, chrf(shared[-1, :-1], lengths[:-1], lengths[-1]), errors.clip(max=2))


def fit_choice(lessons: Sequence[Lesson]) -> Model:
    """Everything that decides the winner."""
    lessons = [each for each in lessons if len(each.quality) > 1]
    if not lessons:
        return UNTRAINED
    model = Model(records=_fit_records(lessons))
    lessons = without_outliers(lessons, model)
    ballots = [ballot(each.evidence, model) for each in lessons]
    support = _fit_support(lessons, ballots)
    supports = [weigh(support, support_features(voters)) for voters in ballots]
    phrasing, unseen = _fit_phrasing(lessons, supports)
    features = list(map(score_features, ballots, supports, unseen))
    score = _fit_score(lessons, features, UNTRAINED.score)
    cascade = _fit_order(lessons, [weigh(score, each) for each in features])

    def score_among(voters: int) -> Weights:
        """As if only the first engines of the cascade had been asked."""
        fewer, features = [], []
        for each, log_odds in zip(lessons, unseen, strict=True):
            asked = in_order(each.evidence.engines, cascade)[:voters]
            fewer.append(each.only(asked))
            few = ballot(fewer[-1].evidence, model)
            phrasing = log_odds[each.evidence.held_by(asked)]
            features.append(score_features(few, weigh(support, support_features(few)), phrasing))
        return _fit_score(fewer, features, score)

    return Model(
        examples=len(lessons),
        records=model.records,
        support=support,
        phrasing=dict(zip(phrasing.keys.tolist(), phrasing.log_odds.round(2).tolist(), strict=True)),
        score=score,
        score_among_few={voters: score_among(voters) for voters in FEW if voters < len(cascade)},
        cascade=cascade,
    )


def without_outliers(lessons: Sequence[Lesson], model: Model) -> list[Lesson]:
    return [each.only(credible(ballot(each.evidence, model))) for each in lessons]


def in_order(engines: Sequence[str], order: Sequence[str]) -> list[int]:
    """Places in `engines`. One that the order lacks comes last."""
    return sorted(range(len(engines)), key=lambda at: [*order, engines[at]].index(engines[at]))


def _fit_records(lessons: Sequence[Lesson]) -> Weights:
    """Engines are compared on the texts that they share, since one that abstains on hard texts would look too good."""
    rows = [dict(zip(each.evidence.engines, np.eye(len(each.quality)), strict=True)) for each in lessons]
    prior = {engine: UNTRAINED.record(engine) for row in rows for engine in row}
    records = _within_contests(lessons, rows, prior, dict.fromkeys(prior, _RECORD_PRIOR), error_cost=0)
    shift = max(records.values()) - max(prior.values())
    return {engine: record - shift for engine, record in records.items()}


def _fit_support(lessons: Sequence[Lesson], ballots: Sequence[Ballot]) -> Weights:
    """Logistic regression, by Newton's method, on an even sample of the n-grams."""
    step = 3 + sum(len(each.in_reference) for each in lessons) // _SAMPLED_NGRAMS
    names, x = _matrix([{name: v[::step].copy() for name, v in support_features(each).items()} for each in ballots])
    y = np.concatenate([each.in_reference[::step] for each in lessons])
    weights = prior = np.array([UNTRAINED.support.get(name, 0.0) for name in names])
    for _ in range(8):
        p = chance(x @ weights)
        curvature = (x.T * (p * (1 - p))) @ x + _SUPPORT_PRIOR * np.eye(len(names))
        change = np.linalg.solve(curvature, x.T @ (y - p) - _SUPPORT_PRIOR * (weights - prior))
        weights = weights + change / max(1, abs(change).max())
    return dict(zip(names, weights.tolist(), strict=True))


def _fit_phrasing(lessons: Sequence[Lesson], supports: Sequence[Floats]) -> tuple[Phrasing, list[Floats]]:
    """The table, and each lesson's n-grams under a table that saw neither it nor its neighbours.

    Weights fitted on a table that has seen the references would trust it far too much.
    """
    sizes = [len(support) for support in supports]
    keys, which = np.unique(np.concatenate([each.evidence.grams.key for each in lessons]), return_inverse=True)
    first = ~np.concatenate([each.evidence.grams.repeated for each in lessons])
    p = chance(np.concatenate(supports))
    surprise = np.concatenate([each.in_reference for each in lessons]) - p

    def table(rows: Floats) -> Floats:
        """One Newton step for each n-gram, kept where the evidence is strongest."""
        total = np.bincount(which, rows * surprise, len(keys))
        variance = np.bincount(which, rows * p * (1 - p), len(keys)) + 1
        strength = abs(total) * (variance > 1.3) / np.sqrt(variance)
        floor = np.sort(strength)[-_PHRASING_SIZE:][0]
        return np.where(strength > floor, total / variance, 0)

    fold = np.repeat(np.arange(len(lessons)) * _FOLDS // len(lessons), sizes)
    unseen = np.zeros(len(which))
    for number in range(_FOLDS):
        unseen[fold == number] = table(1.0 * (first & (fold != number)))[which[fold == number]]
    whole = table(1.0 * first)
    return Phrasing(keys[whole != 0], whole[whole != 0]), np.split(unseen, np.cumsum(sizes)[:-1])


def _fit_score(lessons: Sequence[Lesson], features: Sequence[Features], prior: Weights) -> Weights:
    pull = {
        name: _ENGINE_PRIOR
        if name.startswith("engine:")
        else _SCORE_PRIOR * _TRAIT_SCALES.get(name.partition(":")[0], 1) ** 2
        for row in features
        for name in row
    }
    return prior | _within_contests(lessons, features, prior, pull, _ERROR_COST)


def _fit_order(lessons: Sequence[Lesson], scores: Sequence[Floats]) -> list[str]:
    """Each next engine is the one that most improves on the best of those before it."""
    rows = [dict(zip(each.evidence.engines, score, strict=True)) for each, score in zip(lessons, scores, strict=True)]
    best = [min(row.values()) for row in rows]
    order: list[str] = []
    while True:
        gains: Counter[str] = Counter()
        for each, row, floor in zip(lessons, rows, best, strict=True):
            gains.update({e: max(x - floor, 0) * each.evidence.source_width for e, x in row.items() if e not in order})
        if not gains:
            return order
        order.append(gains.most_common(1)[0][0])
        best = [max(floor, row.get(order[-1], floor)) for row, floor in zip(rows, best, strict=True)]


def _within_contests(
    lessons: Sequence[Lesson], rows: Sequence[Features], prior: Weights, pull: Weights, error_cost: float
) -> Weights:
    """Regress each candidate's lead over its rivals. Long texts count for more, as they do in a corpus's chrF."""
    names, x = _matrix([{name: values - values.mean() for name, values in row.items()} for row in rows])
    merits = [each.quality - error_cost * each.errors for each in lessons]
    y = np.concatenate([merit - merit.mean() for merit in merits])
    widths = np.concatenate([np.full(len(each.quality), each.evidence.source_width + 1) for each in lessons])
    root = np.sqrt(widths / widths.mean())
    return ridge(names, x * root[:, None], y * root, prior, [pull[name] for name in names])


def _matrix(rows: Sequence[Features]) -> tuple[list[str], Floats]:
    names = list(dict.fromkeys(name for row in rows for name in row))
    blanks = [np.zeros(len(next(iter(row.values())))) for row in rows]
    columns = [
        np.concatenate([row.get(name, blank) for row, blank in zip(rows, blanks, strict=True)]) for name in names
    ]
    return names, np.array(columns).T


def ridge(names: Sequence[str], x: Floats, y: Floats, prior: Mapping[str, float], pull: Sequence[float]) -> Weights:
    start = np.array([prior.get(name, 0.0) for name in names])
    weights = start + np.linalg.solve(x.T @ x + np.diag(pull), x.T @ (y - x @ start))
    return dict(zip(names, weights.tolist(), strict=True))

"""Akiba's automatic ranker, as Sumita describes it ("Corpus-Centered Computation", section 5.1).

A translation becomes a vector of edit distances to its references, and a decision tree, learnt from translations that
people ranked, gives it a rank from A to D. It needs references, so it is for evaluation only.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Indel, Levenshtein

from clir.selection.choice import RANKS
from clir.text.analysis import tokens

_DEPTH = 4
_SMALLEST_LEAF = 40


def edit_distances(translation: str, references: Sequence[str], lang: str) -> list[float]:
    """Sixteen distances from 0 to 1, each to the nearest reference; the first is the plain word edit distance."""
    made = _units(translation, lang)
    each = [
        [distance for pair in zip(made, _units(reference, lang), strict=True) for distance in _distances(*pair)]
        for reference in references
    ]
    return [min(column) for column in zip(*each, strict=True)]


def _units(text: str, lang: str) -> list[list[str]]:
    """Words as written, stems, stems of content words, and characters."""
    found = tokens(text, lang)
    return [
        [token.word for token in found],
        [token.stem for token in found],
        [token.stem for token in found if not token.stop],
        [character for token in found for character in token.word],
    ]


def _distances(made: Sequence[str], wanted: Sequence[str]) -> list[float]:
    """With substitution, with swaps as well, with neither, and with free reordering."""
    return [
        Levenshtein.normalized_distance(made, wanted),
        OSA.normalized_distance(made, wanted),
        Indel.normalized_distance(made, wanted),
        Indel.normalized_distance(sorted(made), sorted(wanted)),
    ]


def quartile_ranks(ratings: Sequence[float]) -> list[str]:
    """A for the best quarter, down to D."""
    return [RANKS[3 - quarter] for quarter in np.quantile(ratings, [0.25, 0.5, 0.75]).searchsorted(ratings)]


class Split(NamedTuple):
    distance: int
    threshold: float
    near: Split | str
    far: Split | str


def learn_tree(vectors: Sequence[Sequence[float]], ranks: Sequence[str]) -> Split | str:
    """A leaf is a rank."""
    return _grow(np.array(vectors), np.eye(len(RANKS))[[RANKS.index(rank) for rank in ranks]], _DEPTH)


def _grow(vectors: NDArray[np.float64], ranks: NDArray[np.float64], depth: int) -> Split | str:
    leaf = RANKS[ranks.sum(axis=0).argmax()]
    if not depth or len(ranks) < 2 * _SMALLEST_LEAF:
        return leaf
    entropy, distance, threshold = min(
        (entropy, number, threshold)
        for number, values in enumerate(vectors.T)
        for entropy, threshold in [_best_threshold(values, ranks)]
    )
    if entropy >= _entropy(ranks.sum(axis=0)):
        return leaf
    is_near = vectors[:, distance] <= threshold
    near, far = (_grow(vectors[side], ranks[side], depth - 1) for side in (is_near, ~is_near))
    return near if near == far else Split(distance, threshold, near, far)


def _best_threshold(values: NDArray[np.float64], ranks: NDArray[np.float64]) -> tuple[float, float]:
    """The least entropy that a split on these values leaves, and where that split is."""
    order = values.argsort()
    values, below = values[order], ranks[order].cumsum(axis=0)
    cuts = np.flatnonzero(np.diff(values) > 0)
    cuts = cuts[np.minimum(cuts + 1, len(values) - cuts - 1) >= _SMALLEST_LEAF]
    entropies = _entropy(below[cuts]) + _entropy(below[-1] - below[cuts])
    return min(
        zip(entropies.tolist(), ((values[cuts] + values[cuts + 1]) / 2).tolist(), strict=True), default=(np.inf, 0)
    )


def _entropy(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """In total, not for each example."""
    return np.asarray(-(counts * np.log(counts.clip(1) / counts.sum(axis=-1, keepdims=True))).sum(axis=-1))


def rank(tree: Split | str, vector: Sequence[float]) -> str:
    while isinstance(tree, Split):
        tree = tree.near if vector[tree.distance] <= tree.threshold else tree.far
    return tree

"""Character n-grams as chrF counts them (Popović 2015), hashed so that numpy does the work."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

ORDERS = 6
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HASH_BITS = 36


class Ngrams(NamedTuple):
    """The n-grams of several texts. The second occurrence of one is a row of its own, which clips matches."""

    key: NDArray[np.int64]
    """The order and a hash of the characters, the same on every machine. Rows are sorted by it."""
    order: NDArray[np.int64]
    """The length less one."""
    repeated: NDArray[np.bool_]
    held: Floats
    """A column for each text: 1 where it holds the n-gram."""

    def totals(self, values: Floats) -> Floats:
        """Each column of `values` summed over the n-grams of each order: a row for each column."""
        return np.array([block.sum(axis=0) for block in self._by_order(values)]).T

    def shared(self) -> Floats:
        """The number of matches between every two texts, for each order."""
        return np.array([block.T @ block for block in self._by_order(self.held)]).transpose(1, 2, 0)

    def _by_order(self, values: Floats) -> list[Floats]:
        return [values[start:end] for start, end in pairwise(self.order.searchsorted(range(ORDERS + 1)))]


def ngrams(texts: Sequence[str]) -> Ngrams:
    joined = ["".join(text.split()) for text in texts]
    characters = np.frombuffer("".join(joined).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(texts)), list(map(len, joined)))
    hashes, owners = [], []
    rolling = np.zeros(len(characters) + 1, np.uint64)
    for n in range(ORDERS):
        rolling = (rolling[:-1] + characters[n:]) * _MULTIPLIER
        first = owner[: len(rolling)]
        inside = first == owner[n:]
        hashes.append((rolling[inside] >> np.uint64(64 - _HASH_BITS)).astype(np.int64) + (n << _HASH_BITS))
        owners.append(first[inside])
    keys, rows = np.unique(np.concatenate(hashes), return_inverse=True)
    cells = rows * len(texts) + np.concatenate(owners)
    counts = np.bincount(cells, minlength=len(keys) * len(texts)).reshape(-1, len(texts))
    most = counts.max(axis=1)
    rows = np.repeat(np.arange(len(keys)), most)
    occurrence = np.arange(len(rows)) - (np.cumsum(most) - most)[rows]
    held = (counts[rows] > occurrence[:, None]).astype(float)
    return Ngrams(keys[rows], keys[rows] >> _HASH_BITS, occurrence > 0, held)


def chrf(matches: Floats, lengths: Floats, reference_lengths: Floats) -> Floats:
    """From counts whose last axis is the order. Recall weighs twice as much as precision."""
    usable = (lengths > 0) & (reference_lengths > 0)
    orders = np.maximum(usable.sum(axis=-1), 1)
    precision = (matches * usable / np.maximum(lengths, 1e-9)).sum(axis=-1) / orders
    recall = (matches * usable / np.maximum(reference_lengths, 1e-9)).sum(axis=-1) / orders
    score: Floats = 5 * precision * recall / np.maximum(4 * precision + recall, 1e-9)
    return score

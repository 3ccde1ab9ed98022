"""The collection's own words that lie nearest to a query word under the encoder: a lexicon that needs no data."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from math import inf

import numpy as np

from clir.lexicon.base import Entry
from clir.text.encoder import Vectors, unit, unpack
from clir.text.frequency import frequencies

NEAREST = 12
_RARITY = 0.07
"""Taken off a cosine for each factor of ten in rarity: words that the model does not know lie near everything."""


class Neighbours:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._rows: dict[str, int] = {}
        self._entries: list[Entry] = []
        self._unread: list[tuple[Sequence[str], Sequence[str], bytes]] = []
        self._matrix: Vectors = np.empty((0, 0), np.float32)
        self._rarity: Vectors = np.empty(0, np.float32)
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._entries or self._unread)

    def extend(self, terms: Sequence[str], words: Sequence[str], packed: bytes) -> None:
        """The vectors are those of the first words."""
        if packed:
            self._unread.append((terms, words, packed))

    def _vectors(self, size: int) -> Vectors:
        with self._lock:
            if not self._unread:
                return self._matrix
            blocks = [self._matrix.reshape(-1, size)]
            while self._unread:
                terms, words, packed = self._unread.pop(0)
                vectors = unpack(packed, size)
                new = [n for n in range(len(vectors)) if terms[n] not in self._rows]
                self._rows.update((terms[n], row) for row, n in enumerate(new, len(self._entries)))
                self._entries += [Entry(words[n], terms[n], 1) for n in new]
                blocks.append(vectors[new])
            common = frequencies(self._lang)
            shares = np.array([common.get(one.text, 3e-7) for one in self._entries[len(self._rarity) :]], np.float32)
            self._rarity = np.append(self._rarity, _RARITY * np.log10(1e-4 / shares).clip(min=0))
            self._matrix = np.concatenate(blocks)
            return self._matrix

    def nearest(self, words: Vectors) -> list[list[Entry]]:
        """For each word, its neighbours with their cosines as weights."""
        cosines = words @ self._vectors(words.shape[1]).T
        cosines -= self._rarity[: cosines.shape[1]]
        count = min(NEAREST, cosines.shape[1])
        found = []
        for row, columns in zip(cosines, np.argpartition(cosines, -count)[:, -count:], strict=True):
            ranked = sorted(zip(row[columns].tolist(), columns.tolist(), strict=True), reverse=True)
            found.append([self._entries[column]._replace(weight=cosine) for cosine, column in ranked])
        return found

    def fits(self, options: Sequence[Mapping[str, float]], size: int) -> list[dict[str, float]]:
        """Given each query word's weighted terms: how much nearer than its rivals each is to the other words."""
        matrix = self._vectors(size)
        known = [
            (n, term) for n, terms in enumerate(options) for term in terms if self._rows.get(term, inf) < len(matrix)
        ]
        fits: list[dict[str, float]] = [{} for _ in options]
        if known:
            owners = [n for n, _ in known]
            vectors = matrix[[self._rows[term] for _, term in known]]
            shares = np.zeros((len(options), len(known)), np.float32)
            shares[owners, range(len(known))] = [options[n][term] for n, term in known]
            shares /= shares.sum(axis=1, keepdims=True) + 1e-9
            senses = shares @ vectors
            cosines = (vectors * unit(senses.sum(axis=0) - senses)[owners]).sum(axis=1)
            for (n, term), fit in zip(known, (cosines - (shares @ cosines)[owners]).tolist(), strict=True):
                fits[n][term] = fit
        return fits

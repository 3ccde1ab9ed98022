"""The collection's own words that lie nearest to a query word under the encoder: a lexicon that needs no data."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence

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
        self._places: dict[str, tuple[str, bytes, int]] = {}
        self._unread: list[tuple[Sequence[str], Sequence[str], bytes]] = []
        self._entries: list[Entry] = []
        self._matrix: Vectors = np.empty((0, 0), np.float32)
        self._rarity: Vectors = np.empty(0, np.float32)
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._places or self._unread)

    def extend(self, terms: Sequence[str], words: Sequence[str], packed: bytes) -> None:
        """The vectors are those of the first words."""
        if packed:
            self._unread.append((terms, words, packed))

    def _read(self, size: int) -> None:
        with self._lock:
            while self._unread:
                terms, words, packed = self._unread.pop(0)
                for term, word, start in zip(terms, words, range(0, len(packed), size), strict=False):
                    self._places.setdefault(term, (word, packed, start))

    def _vectors(self, terms: Iterable[str], size: int) -> Vectors:
        places = map(self._places.__getitem__, terms)
        return unpack(b"".join([packed[start : start + size] for _, packed, start in places]), size)

    def _all_vectors(self, size: int) -> Vectors:
        """Unpacked only when a query needs neighbours: many never do."""
        self._read(size)
        with self._lock:
            if len(self._places) > len(self._entries):
                new = [Entry(word, term, 1) for term, (word, _, _) in list(self._places.items())[len(self._entries) :]]
                common = frequencies(self._lang)
                shares = np.array([common.get(one.text, 3e-7) for one in new], np.float32)
                self._rarity = np.append(self._rarity, _RARITY * np.log10(1e-4 / shares).clip(min=0))
                self._entries += new
                vectors = self._vectors((one.key for one in new), size)
                self._matrix = np.concatenate([self._matrix, vectors]) if len(self._matrix) else vectors
            return self._matrix

    def nearest(self, words: Vectors) -> list[list[Entry]]:
        """For each word, its neighbours with their cosines as weights."""
        cosines = words @ self._all_vectors(words.shape[1]).T
        cosines -= self._rarity[: cosines.shape[1]]
        count = min(NEAREST, cosines.shape[1])
        found = []
        for row, columns in zip(cosines, np.argpartition(cosines, -count)[:, -count:], strict=True):
            ranked = sorted(zip(row[columns].tolist(), columns.tolist(), strict=True), reverse=True)
            found.append([self._entries[column]._replace(weight=cosine) for cosine, column in ranked])
        return found

    def fits(self, options: Sequence[Mapping[str, float]], size: int) -> list[dict[str, float]]:
        """Given each query word's weighted terms: how much nearer than its rivals each is to the other words."""
        self._read(size)
        known = [(n, term) for n, terms in enumerate(options) for term in terms if term in self._places]
        fits: list[dict[str, float]] = [{} for _ in options]
        if known:
            owners = [n for n, _ in known]
            vectors = self._vectors((term for _, term in known), size)
            shares = np.zeros((len(options), len(known)), np.float32)
            shares[owners, range(len(known))] = [options[n][term] for n, term in known]
            shares /= shares.sum(axis=1, keepdims=True) + 1e-9
            senses = shares @ vectors
            cosines = (vectors * unit(senses.sum(axis=0) - senses)[owners]).sum(axis=1)
            for (n, term), fit in zip(known, (cosines - (shares @ cosines)[owners]).tolist(), strict=True):
                fits[n][term] = fit
        return fits

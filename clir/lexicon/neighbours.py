"""The collection's own words that lie nearest to a query word under the encoder: a lexicon that needs no data."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from clir.lexicon.base import Entry
from clir.text.encoder import Vectors, pack, unit, unpack
from clir.text.frequency import as_listed, frequencies

NEAREST = 12
_RARITY = 0.07
"""Taken off a cosine for each factor of ten in rarity: words that the model does not know lie near everything."""


class _Table(NamedTuple):
    """The vectors stay bytes: scanning them is bound by memory, and floats would take four times as long."""

    terms: list[str]
    vectors: NDArray[np.int8]
    scales: Vectors
    rarity: Vectors


def _scales(vectors: NDArray[np.int8]) -> Vectors:
    """What brings each to unit length."""
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32).clip(min=1) ** -0.5, np.float32)


class Neighbours:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._places: dict[str, tuple[str, bytes, int]] = {}
        self._unread: list[tuple[Sequence[str], Sequence[str], bytes]] = []
        self._known: _Table | None = None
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

    def _packed(self, terms: Iterable[str], size: int) -> bytes:
        return b"".join([packed[start : start + size] for _, packed, start in map(self._places.__getitem__, terms)])

    def _table(self, size: int) -> _Table:
        """Made only when a query needs neighbours: many never do."""
        self._read(size)
        with self._lock:
            known = self._known or _Table([], np.empty((0, size), np.int8), *np.empty((2, 0), np.float32))
            if len(self._places) > len(known.terms):
                new = list(self._places)[len(known.terms) :]
                common = frequencies(self._lang)
                listed = (as_listed(term, self._places[term][0], self._lang) for term in new)
                shares = np.array([common.get(word, 3e-7) for word in listed], np.float32)
                vectors = np.frombuffer(self._packed(new, size), np.int8).reshape(-1, size)
                self._known = known = _Table(
                    known.terms + new,
                    np.concatenate([known.vectors, vectors]),
                    np.append(known.scales, _scales(vectors)),
                    np.append(known.rarity, _RARITY * np.log10(1e-4 / shares).clip(min=0)),
                )
            return known

    def nearest(self, words: Vectors) -> list[list[Entry]]:
        """For each word, its neighbours with their cosines as weights."""
        table = self._table(words.shape[1])
        asked = np.frombuffer(pack(words), np.int8).reshape(words.shape)
        products = np.asarray(simsimd.cdist(table.vectors, asked, "dot", out_dtype="float32")).T
        cosines = _scales(asked)[:, None] * np.ascontiguousarray(products) * table.scales - table.rarity
        count = min(NEAREST, cosines.shape[1])
        found = []
        for row, columns in zip(cosines, np.argpartition(cosines, -count)[:, -count:], strict=True):
            ranked = sorted(zip(row[columns].tolist(), map(table.terms.__getitem__, columns), strict=True))
            found.append([Entry(self._places[term][0], term, cosine) for cosine, term in reversed(ranked)])
        return found

    def fits(self, options: Sequence[Mapping[str, float]], size: int) -> list[dict[str, float]]:
        """Given each query word's weighted terms: how much nearer than its rivals each is to the other words."""
        self._read(size)
        known = [(n, term) for n, terms in enumerate(options) for term in terms if term in self._places]
        fits: list[dict[str, float]] = [{} for _ in options]
        if known:
            owners = [n for n, _ in known]
            vectors = unpack(self._packed((term for _, term in known), size), size)
            shares = np.zeros((len(options), len(known)), np.float32)
            shares[owners, range(len(known))] = [options[n][term] for n, term in known]
            shares /= shares.sum(axis=1, keepdims=True) + 1e-9
            senses = shares @ vectors
            cosines = (vectors * unit(senses.sum(axis=0) - senses)[owners]).sum(axis=1)
            for (n, term), fit in zip(known, (cosines - (shares @ cosines)[owners]).tolist(), strict=True):
                fits[n][term] = fit
        return fits

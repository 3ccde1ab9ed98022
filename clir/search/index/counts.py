"""In how many passages each term occurs.

Both back ends count deleted documents for a while, and neither knows what a visitor may see, so ranking uses these
counts instead. They are stored as layers: sorted arrays of term hashes with signed counts, one for each write,
merged as they pile up. A layer never changes, so a process keeps the ones that it has read.
"""

from __future__ import annotations

import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from clir.documents.passages import document_of, passage_id
from clir.store import state
from clir.store.database import Database
from clir.store.tables.documents import term_counts

_MOST_LAYERS = 12


def _hashes(terms: Collection[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint32, len(terms))


class Layer(NamedTuple):
    collection_id: int
    lang: str
    documents: int
    passages: int
    length: int
    hashes: NDArray[np.uint32]
    counts: NDArray[np.int32]

    @classmethod
    def from_row(cls, row: sa.Row[*tuple[Any, ...]]) -> Layer:
        return cls._make((*row[1:6], np.frombuffer(row.hashes, "<u4"), np.frombuffer(row.counts, "<i4")))

    def row(self) -> dict[str, Any]:
        return self._asdict() | {
            "hashes": self.hashes.astype("<u4").tobytes(),
            "counts": self.counts.astype("<i4").tobytes(),
        }


def _merged(layers: Sequence[Layer]) -> Layer:
    hashes, where = np.unique(np.concatenate([layer.hashes for layer in layers]), return_inverse=True)
    counts = np.bincount(where, np.concatenate([layer.counts for layer in layers]), len(hashes)).astype(np.int32)
    totals = (sum(column) for column in zip(*(layer[2:5] for layer in layers), strict=True))
    return Layer._make((*layers[0][:2], *totals, hashes[counts != 0], counts[counts != 0]))


class Tally:
    """The change in counts that one write makes."""

    def __init__(self) -> None:
        self._layers: dict[tuple[int, str], list[Layer]] = defaultdict(list)

    def add(self, passages: Iterable[Mapping[Any, Any]], sign: int = 1) -> Tally:
        groups = defaultdict(list)
        for row in passages:
            groups[row["collection_id"], row["lang"]].append(row)
        for key, rows in groups.items():
            distinct = (set((row["terms"] + row["extras"] + row["translated"]).split()) for row in rows)
            counts = Counter(itertools.chain.from_iterable(distinct))
            layer = Layer(
                *key,
                sign * sum(row["id"] == passage_id(document_of(row["id"])) for row in rows),
                sign * len(rows),
                sign * sum(row["terms"].count(" ") for row in rows),
                _hashes(counts),
                sign * np.fromiter(counts.values(), np.int32, len(counts)),
            )
            self._layers[key] = [_merged([*self._layers[key], layer])]
        return self

    def store(self, connection: sa.Connection) -> None:
        if self._layers:
            connection.execute(term_counts.insert(), [layer.row() for (layer,) in self._layers.values()])
            state.revise(connection, "vocabulary")


def compact(db: Database) -> None:
    """Merge the small layers of whatever has too many. A big layer is rewritten only once the rest have caught up."""
    c = term_counts.c
    piles = defaultdict(list)
    with db.read() as connection:
        for number, *key, size in connection.execute(
            sa.select(c.id, c.collection_id, c.lang, sa.func.length(c.hashes))
        ):
            piles[tuple(key)].append((size, number))
    for pile in piles.values():
        if len(pile) <= _MOST_LAYERS:
            continue
        pile.sort()
        while len(pile) > _MOST_LAYERS // 2 and 2 * pile[-1][0] > sum(size for size, _ in pile):
            pile.pop()
        with db.write() as connection:
            taken = connection.execute(
                term_counts.delete().where(c.id.in_([n for _, n in pile])).returning(term_counts)
            )
            if layers := list(map(Layer.from_row, taken)):
                connection.execute(term_counts.insert(), _merged(layers).row())
                state.revise(connection, "vocabulary")


@dataclass(frozen=True, slots=True)
class Counts:
    """One language of some collections."""

    layers: Sequence[Layer]
    documents: int
    passages: int
    mean_length: float

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> Counts:
        documents, passages, length = (sum(column) for column in zip(*(layer[2:5] for layer in layers), strict=True))
        return cls([layer for layer in layers if len(layer.hashes)], documents, passages, length / max(passages, 1))

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        wanted = _hashes(terms)
        found = np.zeros(len(wanted), np.int64)
        for layer in self.layers:
            at = layer.hashes.searchsorted(wanted)
            found += layer.counts.take(at, mode="clip") * (layer.hashes.take(at, mode="clip") == wanted)
        return dict(zip(terms, found.tolist(), strict=True))

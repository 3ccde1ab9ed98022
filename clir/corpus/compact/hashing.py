"""Finding equal phrases by their hashes."""

from __future__ import annotations

import numpy as np

from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.kernels import inner, kernel

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@inner
def mix(key: np.uint64, symbol: int) -> np.uint64:
    """The hash of a sequence with one more symbol, which is positive. That of the empty sequence is 0."""
    mixed = (key ^ np.uint64(symbol)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def hashes(words: Array, starts: Array, lengths: Array) -> Array:
    """64 bits stand for each phrase: among a hundred million, two clash in one corpus out of thousands."""
    keys = np.zeros(len(starts), np.uint64)
    for n in range(len(starts)):
        for at in range(starts[n], starts[n] + lengths[n]):
            keys[n] = mix(keys[n], words[at] + 1)
    return keys


@kernel
def first_alike(keys: Array) -> Array:
    """For each key, the index at which it first occurs."""
    slots = np.full(len(keys) * 3 // 2 + 1, -1, np.int32)
    firsts = np.empty(len(keys), np.int32)
    for n in range(len(keys)):
        slot = np.int64(((keys[n] * _MULTIPLIER) >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
        while slots[slot] >= 0 and keys[slots[slot]] != keys[n]:
            slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
        if slots[slot] < 0:
            slots[slot] = n
        firsts[n] = slots[slot]
    return firsts


def first_same_pair(one: Array, other: Array) -> Array:
    """`first_alike` for two columns of 32 bits."""
    keys = one.astype(np.uint64)
    keys <<= np.uint64(32)
    keys |= other.astype(np.uint32)
    return first_alike(keys)


def first_same_sentence(side: Side) -> Array:
    return first_alike(hashes(side.words, side.starts[:-1].astype(np.int32), side.lengths.astype(np.int8)))

"""One set of links from the alignments of two directions: grow-diag-final-and (Koehn, Och and Marcu 2003)."""

from __future__ import annotations

import numpy as np

from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Links, Side
from clir.corpus.compact.kernels import helper, kernel

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def symmetrise(source: Side, target: Side, forward: Array, backward: Array) -> Links:
    """`forward` has each target token's place in the source, counted from 1, or 0; `backward` is the reverse."""
    ends = np.empty((2, len(forward) + len(backward)), np.int32)
    starts = _symmetrise(source.starts, target.starts, forward, backward, ends)
    return Links(ends[0, : starts[-1]].copy(), ends[1, : starts[-1]].copy(), starts)


@kernel
def _symmetrise(source_starts: Array, target_starts: Array, forward: Array, backward: Array, ends: Array) -> Array:
    starts = np.zeros(len(source_starts), np.int64)
    for n in range(len(starts) - 1):
        source, target = source_starts[n], target_starts[n]
        links = _grow(forward[target : target_starts[n + 1]], backward[source : source_starts[n + 1]])
        starts[n + 1] = starts[n] + len(links)
        for at, (i, j) in enumerate(links):
            ends[0, starts[n] + at], ends[1, starts[n] + at] = source + i, target + j
    return starts


@helper
def _grow(forward: Array, backward: Array) -> list[tuple[int, int]]:
    links = [(i, backward[i] - 1) for i in range(len(backward)) if backward[i] and forward[backward[i] - 1] == i + 1]
    source_free, target_free = np.ones(len(backward), np.bool_), np.ones(len(forward), np.bool_)
    for i, j in links:
        source_free[i] = target_free[j] = False
    at = 0
    while at < len(links):
        for down, across in _NEIGHBOURS:
            i, j = links[at][0] + down, links[at][1] + across
            if not (0 <= i < len(backward) and 0 <= j < len(forward)):
                continue
            if (source_free[i] or target_free[j]) and (forward[j] == i + 1 or backward[i] == j + 1):
                links.append((i, j))
                source_free[i] = target_free[j] = False
        at += 1
    either = [(forward[j] - 1, j) for j in range(len(forward)) if forward[j]]
    either += [(i, backward[i] - 1) for i in range(len(backward)) if backward[i]]
    for i, j in either:
        if source_free[i] and target_free[j]:
            links.append((i, j))
            source_free[i] = target_free[j] = False
    return links

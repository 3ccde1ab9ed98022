"""The hidden Markov alignment model (Vogel et al. 1996), with both directions trained to agree (Liang et al. 2006).

Places count from 1, so that 0 is where the walk starts. A token from the empty word leaves the walk in place.
"""

from __future__ import annotations

import numpy as np

from clir.corpus.alignment.table import BACKWARD, COUNTS, FORWARD, Table, sentence_pair
from clir.corpus.compact.arrays import Array
from clir.corpus.compact.kernels import float_kernel, helper

_NEGLIGIBLE = 1e-4
"""Most places are this unlikely at any step, and skipping them makes a step nearly linear in the length."""


def first_jumps(longest: int) -> Array:
    """For each direction, the weight of each jump, with no jump in the middle. The next word is favoured a little."""
    distances = np.arange(-longest - 1, longest + 2)
    return np.tile(1 / (1 + np.abs(distances - 1)) ** 0.5, (2, 1)).astype(np.float32)


def smoothed(jump_counts: Array) -> Array:
    shares = jump_counts / jump_counts.sum(axis=1, keepdims=True)
    return np.asarray(shares + 0.002, np.float32)


@helper
def posteriors(emissions: Array, jumps: Array, jump_counts: Array, null_share: float) -> Array:
    """Forward-backward: from t(token | the word at each place) to P(it comes from there). 0 is the empty word."""
    steps, places = emissions.shape
    middle = len(jumps) // 2
    leaving = np.empty(places, np.float32)
    for i in range(places):
        leaving[i] = (1 - null_share) / jumps[middle + 1 - i : middle + places + 1 - i].sum()
    alpha = np.zeros((steps + 1, places), np.float32)
    arrived = np.zeros((steps, places), np.float32)
    scales = np.empty(steps, np.float32)
    alpha[0, 0] = 1
    for j in range(steps):
        for i in range(places):
            if alpha[j, i] > _NEGLIGIBLE:
                mass = alpha[j, i] * leaving[i]
                for k in range(places):
                    arrived[j, k] += mass * jumps[np.uint64(middle - i + k)]
        arrived[j, 0] = 0
        stay, total = np.float32(null_share * emissions[j, 0]), np.float32(0)
        for k in range(places):
            arrived[j, k] *= emissions[j, k]
            total += arrived[j, k]
        scales[j] = 1 / (total + stay)
        for k in range(places):
            arrived[j, k] *= scales[j]
            alpha[j + 1, k] = arrived[j, k] + stay * scales[j] * alpha[j, k]

    beta, earlier = np.empty(places, np.float32), np.empty(places, np.float32)
    total = np.float32(0)
    for i in range(places):
        beta[i] = jumps[middle + places - i] * leaving[i]
        total += alpha[steps, i] * beta[i]
    beta /= total
    for j in range(steps - 1, -1, -1):
        earlier[:] = 0
        for k in range(1, places):
            arrived[j, k] *= beta[k]
            if arrived[j, k] > _NEGLIGIBLE:
                mass = beta[k] * emissions[j, k] * scales[j]
                for i in range(places):
                    jump = np.uint64(middle + k - i)
                    onward = mass * jumps[jump] * leaving[i]
                    earlier[i] += onward
                    jump_counts[jump] += onward * alpha[j, i]
        stay, total = np.float32(null_share * emissions[j, 0] * scales[j]), np.float32(0)
        for i in range(places):
            total += alpha[j, i] * stay * beta[i]
            beta[i] = earlier[i] + stay * beta[i]
        arrived[j, 0] = total
    return arrived


@float_kernel
def expect(table: Table, jumps: Array, forward: Array, backward: Array, null_share: float) -> Array:
    """The E step, which returns the counts of jumps. A link counts as far as both directions hold it.

    `forward` gets the likeliest origin of each target token and `backward` that of each source token.
    """
    rows = table.rows
    jump_counts = np.ones(jumps.shape)
    for n in range(len(table.cell_starts) - 1):
        source, target, grid = sentence_pair(table, n)
        of_target = np.empty((len(target), len(source) + 1), np.float32)
        of_source = np.empty((len(source), len(target) + 1), np.float32)
        for j in range(len(target)):
            of_target[j, 0] = table.target.null[target[j]]
        for i in range(len(source)):
            of_source[i, 0] = table.source.null[source[i]]
            for j in range(len(target)):
                of_target[j, i + 1] = rows[grid[i, j], FORWARD]
                of_source[i, j + 1] = rows[grid[i, j], BACKWARD]
        of_target = posteriors(of_target, jumps[FORWARD], jump_counts[FORWARD], null_share)
        of_source = posteriors(of_source, jumps[BACKWARD], jump_counts[BACKWARD], null_share)
        for j in range(len(target)):
            table.target.null_counts[target[j]] += of_target[j, 0]
            forward[table.target.starts[n] + j] = of_target[j].argmax()
        for i in range(len(source)):
            table.source.null_counts[source[i]] += of_source[i, 0]
            backward[table.source.starts[n] + i] = of_source[i].argmax()
            for j in range(len(target)):
                if of_target[j, i + 1] + of_source[i, j + 1] > _NEGLIGIBLE:
                    agreed = of_target[j, i + 1] * of_source[i, j + 1]
                    rows[grid[i, j], COUNTS + FORWARD] += agreed
                    rows[grid[i, j], COUNTS + BACKWARD] += agreed
    return jump_counts

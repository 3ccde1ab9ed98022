"""IBM Model 3 (Brown et al.): a word has a fertility, each of its offspring a translation, and each of those a place.

As in the paper, the best alignment is found by hill climbing, and counts are taken from it and from its neighbours.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clir.corpus.alignment.align import MODEL1_ROUNDS, Alignment, align
from clir.corpus.alignment.table import BACKWARD, COUNTS, FORWARD, Table, maximise, sentence_pair
from clir.corpus.compact.arrays import Array, Arrays, offsets, ranks
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.kernels import helper, inner, kernel

ROUNDS = 3
LONGEST_SENTENCE = 30
MOST_OFFSPRING = 9
SHOWN_TRANSLATIONS = 10
_NULL_SHARE = 0.02
_BETTER = 1.0001
_FLOOR = 1e-6


class Parameters(NamedTuple):
    """All but the translation table; the same shapes hold their counts."""

    fertility: Array
    """n(offspring | word), as [word, offspring]."""
    distortion: Array
    """d(place | origin's place, length), as [length, origin's place, place]."""
    spurious: Array
    """p0 and p1: after each real offspring the empty word adds nothing, or one."""


def _no_counts(words: int) -> Parameters:
    longest = LONGEST_SENTENCE + 1
    return Parameters(np.zeros((words, MOST_OFFSPRING + 1)), np.zeros((longest, longest, longest)), np.ones(2))


def _normalised(counts: Parameters) -> Parameters:
    """A rare word's fertility leans on that of all words, and a rare length's distortion on the uniform."""
    overall = counts.fertility.sum(axis=0) + 1
    leaning = (counts.fertility + overall / overall.sum(), counts.distortion + 1 / LONGEST_SENTENCE, counts.spurious)
    return Parameters(*(values / values.sum(axis=-1, keepdims=True) for values in leaning))


def learn(source: Side, target: Side, done: Callable[[int, int], None]) -> tuple[Arrays, Arrays]:
    """Both directions' tables, from the short sentences."""
    short = np.maximum(source.lengths, target.lengths) <= LONGEST_SENTENCE
    steps = MODEL1_ROUNDS + 2
    alignment, (forward, backward) = train(source.select(short), target.select(short), lambda n, _: done(n, steps))
    done(steps, steps)
    return tables(alignment.table, forward, FORWARD), tables(alignment.table, backward, BACKWARD)


def train(source: Side, target: Side, done: Callable[[int, int], None]) -> tuple[Alignment, list[Parameters]]:
    """Both directions. It starts from Model 1's links, with ties settled by one pass of the hidden Markov model.

    A trained one would leave each word a single offspring, where "not" should have "ne" and "pas".
    """
    alignment = align(source, target, _NULL_SHARE, done, hmm_rounds=1)
    table = alignment.table
    sizes = len(table.source.null), len(table.target.null)
    models = [_normalised(_no_counts(size)) for size in sizes]
    for finished in range(ROUNDS + 1):
        counts = [_no_counts(size) for size in sizes]
        for direction, origins in ((FORWARD, alignment.forward), (BACKWARD, alignment.backward)):
            _expect(table, direction, origins, models[direction], counts[direction], finished > 0)
        models = [_normalised(counted) for counted in counts]
        maximise(table)
    return alignment, models


def tables(table: Table, model: Parameters, direction: int) -> Arrays:
    """What is kept of one direction: each word's likeliest translations, and the other parameters."""
    likely = np.flatnonzero(table.rows[:, direction] > 0.001)
    ends = np.searchsorted(table.row_starts, likely, side="right") - 1, table.row_targets[likely]
    given, made, probability = ends[direction], ends[1 - direction], table.rows[likely, direction]
    order = np.lexsort((-probability, given))
    order = order[ranks(given[order]) < SHOWN_TRANSLATIONS]
    return {name: values.astype(np.float32) for name, values in model._asdict().items()} | {
        "starts": offsets(np.bincount(given[order], minlength=len(model.fertility))),
        "translations": made[order].astype(np.int32),
        "probabilities": probability[order],
    }


@helper
def fertility_weights(given: Array, length: int, model: Parameters) -> Array:
    """[place, φ]: the factor φ! n(φ | word), and at place 0 the empty word's C(m - φ, φ) p0^(m - 2φ) p1^φ."""
    weights = np.empty((len(given) + 1, length + 2))
    p0, p1 = model.spurious[0], model.spurious[1]
    weights[0, 0] = p0**length
    for phi in range(length + 1):
        ways = (length - 2 * phi) * (length - 2 * phi - 1) / (max(length - phi, 1) * (phi + 1))
        weights[0, phi + 1] = weights[0, phi] * (ways * p1 / p0**2 if 2 * phi + 2 <= length else _FLOOR)
    for i in range(len(given)):
        factorial = 1.0
        for phi in range(length + 2):
            if phi <= MOST_OFFSPRING:
                weights[i + 1, phi] = factorial * model.fertility[given[i], phi]
                factorial *= phi + 1
            else:
                weights[i + 1, phi] = weights[i + 1, phi - 1] * _FLOOR
    return weights


@inner
def _neighbours(origins: Array, linking: Array, weights: Array, phi: Array, moves: Array, swaps: Array) -> None:
    """P(neighbour) / P(alignment) for each move of token j to place i, and each swap of two tokens' origins."""
    for j in range(len(origins)):
        old = origins[j]
        leaving = weights[old, phi[old] - 1] / (weights[old, phi[old]] * linking[j, old])
        for i in range(len(phi)):
            moves[j, i] = 0 if i == old else leaving * linking[j, i] * weights[i, phi[i] + 1] / weights[i, phi[i]]
        for k in range(j):
            other = origins[k]
            ratio = linking[j, other] * linking[k, old] / (linking[j, old] * linking[k, other])
            swaps[j, k] = 0 if other == old else ratio


@helper
def climb(origins: Array, linking: Array, weights: Array, search: bool) -> tuple[Array, Array]:
    """Improve an alignment in place. Returns P(token j comes from place i) and P(place i has fertility φ) around it.

    `linking[j, i]` is t times d. Without `search`, the alignment is taken as certain.
    """
    length, places = linking.shape
    phi = np.zeros(places, np.int64)
    for j in range(length):
        phi[origins[j]] += 1
    moves, swaps = np.zeros((length, places)), np.zeros((length, length))
    while search:
        _neighbours(origins, linking, weights, phi, moves, swaps)
        (j, i), (first, second) = divmod(moves.argmax(), places), divmod(swaps.argmax(), length)
        if swaps[first, second] > max(moves[j, i], _BETTER):
            origins[first], origins[second] = origins[second], origins[first]
        elif moves[j, i] > _BETTER:
            phi[origins[j]] -= 1
            phi[i] += 1
            origins[j] = i
        else:
            break
    total = 1 + moves.sum() + swaps.sum()
    links, fertilities = np.zeros((length, places)), np.zeros((places, length + 2))
    for j in range(length):
        for i in range(places):
            share = moves[j, i] / total
            links[j, i] += share
            fertilities[i, phi[i] + 1] += share
            fertilities[origins[j], phi[origins[j]] - 1] += share
        for k in range(j):
            links[j, origins[k]] += swaps[j, k] / total
            links[k, origins[j]] += swaps[j, k] / total
    for j in range(length):
        links[j, origins[j]] = 1 - links[j].sum()
    for i in range(places):
        fertilities[i, phi[i]] = 1 - fertilities[i].sum()
    return links, fertilities


@kernel
def _expect(table: Table, direction: int, origins: Array, model: Parameters, counts: Parameters, search: bool) -> None:
    text = table.target if direction == FORWARD else table.source
    for n in range(len(table.cell_starts) - 1):
        source, target, grid = sentence_pair(table, n)
        given, made, grid = (source, target, grid[:, :]) if direction == FORWARD else (target, source, grid.T)
        length = len(made)
        if not length or max(len(given), length) > LONGEST_SENTENCE:
            continue
        linking = np.empty((length, len(given) + 1))
        for j in range(length):
            linking[j, 0] = text.null[made[j]]
            for i in range(len(given)):
                linking[j, i + 1] = (table.rows[grid[i, j], direction] + _FLOOR) * model.distortion[length, i, j]
        weights = fertility_weights(given, length, model)
        links, fertilities = climb(origins[text.starts[n] : text.starts[n + 1]], linking, weights, search)
        for j in range(length):
            text.null_counts[made[j]] += links[j, 0]
            counts.spurious[1] += links[j, 0]
            counts.spurious[0] += 1 - 2 * links[j, 0]
            for i in range(len(given)):
                table.rows[grid[i, j], COUNTS + direction] += links[j, i + 1]
                counts.distortion[length, i, j] += links[j, i + 1]
        for i in range(len(given)):
            for phi in range(min(length, MOST_OFFSPRING) + 1):
                counts.fertility[given[i], phi] += fertilities[i + 1, phi]
    counts.spurious[0] = max(counts.spurious[0], counts.spurious[1])

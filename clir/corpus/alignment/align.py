"""The schedule of EM, in which each model starts from the table of the one before."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clir.corpus.alignment import hmm, model1
from clir.corpus.alignment.symmetrise import symmetrise
from clir.corpus.alignment.table import Table, maximise, uniform
from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Bitext, Side
from clir.text.languages import Pair

MODEL1_ROUNDS = 4
HMM_ROUNDS = 4
_SMOOTHING = 1.0


class Alignment(NamedTuple):
    table: Table
    forward: Array
    """Each target token's place in its source sentence, counted from 1; 0 is the empty word."""
    backward: Array


def align(
    source: Side,
    target: Side,
    null_share: float,
    done: Callable[[int, int], None] = lambda _done, _total: None,
    hmm_rounds: int = HMM_ROUNDS,
) -> Alignment:
    """`null_share` is the prior chance that a token has no counterpart: the higher, the fewer and surer the links."""
    rounds = MODEL1_ROUNDS + hmm_rounds
    table = uniform(source, target)
    forward, backward = np.zeros(len(target.words), np.int16), np.zeros(len(source.words), np.int16)
    jumps = hmm.first_jumps(np.append(source.lengths, target.lengths).max(initial=1))
    for finished in range(rounds):
        done(finished, rounds)
        if finished < MODEL1_ROUNDS:
            model1.expect(table)
        else:
            jumps = hmm.smoothed(hmm.expect(table, jumps, forward, backward, null_share))
        maximise(table, _SMOOTHING)
    done(rounds, rounds)
    return Alignment(table, forward, backward)


def aligned(pair: Pair, source: Side, target: Side, null_share: float, done: Callable[[int, int], None]) -> Bitext:
    _, forward, backward = align(source, target, null_share, done)
    return Bitext(pair, source, target, symmetrise(source, target, forward, backward))

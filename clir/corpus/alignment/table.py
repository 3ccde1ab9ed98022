"""The translation probabilities of both directions, for the pairs of words that ever meet in a sentence pair.

Every cell of every sentence pair's grid is given its row in the table once, so that EM looks nothing up. A row holds
both directions' probabilities and counts, so that one visit to memory serves both.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, offsets
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.kernels import helper, kernel

FORWARD, BACKWARD, COUNTS = 0, 1, 2
"""Columns: t(target | source), t(source | target), and then the expected counts of each."""

_FLOOR = 1e-12


class Text(NamedTuple):
    words: Array
    starts: Array
    null: Array
    """t(word | the empty word)."""
    null_counts: Array


class Table(NamedTuple):
    source: Text
    target: Text
    cells: Array
    """Grid after grid, each with a line for each source token."""
    cell_starts: Array
    row_starts: Array
    """Each source word's rows."""
    row_targets: Array
    rows: Array


def uniform(source: Side, target: Side) -> Table:
    texts = [
        Text(side.words, side.starts, np.ones(len(side.vocabulary)), np.zeros(len(side.vocabulary)))
        for side in (source, target)
    ]
    cell_starts = offsets(source.lengths * target.lengths)
    cells, row_targets = np.empty(cell_starts[-1], np.int32), np.empty(cell_starts[-1], np.int32)
    row_starts = _number_cells(
        texts[0],
        texts[1],
        np.argsort(source.words, kind="stable"),
        np.repeat(np.arange(len(source.lengths), dtype=np.int32), source.lengths),
        cell_starts,
        cells,
        row_targets,
    )
    rows = np.zeros((row_starts[-1], 4), np.float32)
    rows[:, :COUNTS] = 1
    return Table(texts[0], texts[1], cells, cell_starts, row_starts, row_targets[: len(rows)], rows)


@kernel
def _number_cells(
    source: Text, target: Text, by_word: Array, sentence_at: Array, cell_starts: Array, cells: Array, targets: Array
) -> Array:
    """Going through one source word's tokens together lets a plain array stand in for a hash table of pairs."""
    row_starts = np.zeros(len(source.null) + 1, np.int64)
    latest_row = np.full(len(target.null), -1, np.int32)
    rows, at = 0, 0
    for word in range(len(source.null)):
        first_row = rows
        while at < len(by_word) and source.words[by_word[at]] == word:
            n = sentence_at[by_word[at]]
            first, length = target.starts[n], target.starts[n + 1] - target.starts[n]
            line = cell_starts[n] + (by_word[at] - source.starts[n]) * length
            for j in range(length):
                other = target.words[first + j]
                if latest_row[other] < first_row:
                    latest_row[other], targets[rows] = rows, other
                    rows += 1
                cells[line + j] = latest_row[other]
            at += 1
        row_starts[word + 1] = rows
    return row_starts


@helper
def sentence_pair(table: Table, n: int) -> tuple[Array, Array, Array]:
    """Its source words, its target words and its grid of rows."""
    source = table.source.words[table.source.starts[n] : table.source.starts[n + 1]]
    target = table.target.words[table.target.starts[n] : table.target.starts[n + 1]]
    cells = table.cells[table.cell_starts[n] : table.cell_starts[n + 1]]
    return source, target, cells.reshape(len(source), len(target))


def maximise(table: Table, smoothing: float = 0.0) -> None:
    """The M step: counts become probabilities, and are cleared.

    `smoothing` is added to each word's total, which keeps a rare word from collecting its sentence (Moore 2004).
    """
    _normalise(table.rows, table.row_starts, table.row_targets, len(table.target.null), smoothing + _FLOOR)
    for text in (table.source, table.target):
        text.null[:] = text.null_counts / (text.null_counts.sum() + _FLOOR) + _FLOOR
        text.null_counts[:] = 0


@kernel
def _normalise(rows: Array, starts: Array, targets: Array, target_words: int, smoothing: float) -> None:
    target_totals = np.full(target_words, smoothing)
    source_totals = np.full(len(starts) - 1, smoothing)
    for word in range(len(source_totals)):
        for row in range(starts[word], starts[word + 1]):
            source_totals[word] += rows[row, COUNTS + FORWARD]
            target_totals[targets[row]] += rows[row, COUNTS + BACKWARD]
    for word in range(len(source_totals)):
        for row in range(starts[word], starts[word + 1]):
            rows[row, FORWARD] = rows[row, COUNTS + FORWARD] / source_totals[word] + _FLOOR
            rows[row, BACKWARD] = rows[row, COUNTS + BACKWARD] / target_totals[targets[row]] + _FLOOR
            rows[row, COUNTS + FORWARD] = rows[row, COUNTS + BACKWARD] = 0

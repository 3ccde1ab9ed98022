"""IBM Model 1 (Brown et al.): each word comes from any word of the other sentence, or from none, with equal chance."""

from __future__ import annotations

import numpy as np

from clir.corpus.alignment.table import BACKWARD, COUNTS, FORWARD, Table, sentence_pair
from clir.corpus.compact.kernels import float_kernel


@float_kernel
def expect(table: Table) -> None:
    """The E step of both directions: each token is shared among its possible origins in proportion to t."""
    rows = table.rows
    for n in range(len(table.cell_starts) - 1):
        source, target, grid = sentence_pair(table, n)
        source_totals, target_totals = np.empty(len(source)), np.empty(len(target))
        for j in range(len(target)):
            target_totals[j] = table.target.null[target[j]]
        for i in range(len(source)):
            total = table.source.null[source[i]]
            for j in range(len(target)):
                target_totals[j] += rows[grid[i, j], FORWARD]
                total += rows[grid[i, j], BACKWARD]
            source_totals[i] = total
        for j in range(len(target)):
            table.target.null_counts[target[j]] += table.target.null[target[j]] / target_totals[j]
        for i in range(len(source)):
            table.source.null_counts[source[i]] += table.source.null[source[i]] / source_totals[i]
            for j in range(len(target)):
                row = grid[i, j]
                rows[row, COUNTS + FORWARD] += rows[row, FORWARD] / target_totals[j]
                rows[row, COUNTS + BACKWARD] += rows[row, BACKWARD] / source_totals[i]

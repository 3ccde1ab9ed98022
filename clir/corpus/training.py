"""Training a pair's engines on its corpora."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from clir.corpus import learning, store
from clir.corpus.arrays import Arrays
from clir.corpus.learning import Progress, Run
from clir.corpus.models import undirected
from clir.errors import ClirError
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

PARTS: dict[str, Callable[[Run], Arrays]] = {
    "processed": learning.processed,
    "statistical": learning.statistical,
}
"""What can be trained. Each gives the arrays for both directions, which `app.models.open(pair, name, ...)` maps."""


def train(
    app: Clir,
    pair: Pair,
    engines: Sequence[str] | None = None,
    progress: Progress | None = None,
    leave_out: Collection[str] = (),
) -> dict[str, int]:
    """Train the named parts, or all, and put them in use together. Returns the sentence pairs that each was given.

    A pair with either side in `leave_out` is skipped, so that the engines can be judged on it.
    """
    if unknown := set(engines or ()).difference(PARTS):
        raise ClirError(f"{min(unknown)!r} is not an engine that can be trained: choose from {', '.join(PARTS)}")
    left_out = set(leave_out)
    texts = [both for both in store.read(app.db, undirected(pair)) if left_out.isdisjoint(both)]
    if not texts:
        raise ClirError(f"{pair} has no corpus: add one with `clir corpus add FILE --pair {pair}`")
    run = Run(undirected(pair), texts, progress or (lambda *_: None))
    parts = {name: learn(run) for name, learn in PARTS.items() if not engines or name in engines}
    run.progress("Saving", 0, 1)
    app.models.replace(pair, parts, len(texts))
    run.progress("Saving", 1, 1)
    return dict.fromkeys(parts, len(texts))

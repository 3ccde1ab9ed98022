"""Training a pair's engines on its corpora."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from clir.corpus import learning, store
from clir.corpus.arrays import Arrays
from clir.corpus.examples import base, thesaurus
from clir.corpus.learning import Options, Progress, Run
from clir.corpus.models import undirected
from clir.corpus.patterns import transfer
from clir.errors import ClirError
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

PARTS: dict[str, Callable[[Run], Arrays]] = {
    "processed": learning.processed,
    "statistical": learning.statistical,
    "pattern": transfer.learn,
    "example": base.learn,
}
"""What can be trained. Each gives the arrays for both directions, which `app.models.open(pair, name, ...)` maps."""

_NEEDS = {"pattern": ("statistical",), "example": ("statistical", "pattern")}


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
    engines = [part for name in engines or PARTS for part in (name, *_NEEDS.get(name, ()))]
    options = Options(
        app.settings.normalise_paraphrases,
        app.settings.statistical_chunks,
        thesaurus.read_folder(app.settings.home / "thesauri", pair) if "example" in engines else {},
        set(store.read(app.db, undirected(pair), store.REVIEWED)),
    )
    run = Run(undirected(pair), texts, progress or (lambda *_: None), options)
    parts = {name: learn(run) for name, learn in PARTS.items() if name in engines}
    run.progress("Saving", 0, 1)
    app.models.replace(pair, parts, len(texts))
    run.progress("Saving", 1, 1)
    return dict.fromkeys(parts, len(texts))

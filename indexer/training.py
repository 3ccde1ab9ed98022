"""Training a pair's engines on its corpus, and then the selector on sentences that those engines have not seen."""

from __future__ import annotations

import heapq
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clir.corpus import store, training
from clir.selection.choice import Example
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.corpus.run import Progress

HELD_OUT = 300
FEWEST_FOR_SELECTOR = 3_000
MOST_TO_TRAIN_TWICE = 30_000
"""Sentence pairs. A larger corpus does not miss the held-out ones enough to double the time."""
_BATCH = 50


def train(app: Clir, pair: Pair, engines: Sequence[str], with_selector: bool, progress: Progress) -> list[str]:
    """Returns what to tell the operator. The selector is trained only along with all the engines."""
    size = store.size(app.db, pair)
    held = _held_out(app, pair) if with_selector and not engines and size >= FEWEST_FOR_SELECTOR else []
    trained = training.train(app, pair, engines, progress, leave_out={text for texts in held for text in texts})
    taught = [
        f"Trained the selector for {direction} on {count} held-out sentences."
        for direction, examples in ((pair, held), (pair.reverse, [texts[::-1] for texts in held]))
        if examples and (count := _teach_selector(app, direction, examples, progress))
    ]
    if held and size <= MOST_TO_TRAIN_TWICE:
        trained = training.train(app, pair, engines, progress)
    used = max(trained.values())
    return [f"Trained {', '.join(trained)} for {pair} on {used:,} sentence pair{'s' * (used != 1)}.", *taught]


def _held_out(app: Clir, pair: Pair) -> list[tuple[str, str]]:
    """The same sentences every time, from all over the corpus. What reviewers approved is never left out."""
    reviewed = set(store.read(app.db, pair, store.REVIEWED))
    usable = (texts for texts in store.read(app.db, pair) if texts not in reviewed)
    return heapq.nsmallest(HELD_OUT, usable, key=lambda texts: zlib.crc32(texts[0].encode()))


def _teach_selector(app: Clir, pair: Pair, held: Sequence[tuple[str, ...]], progress: Progress) -> int:
    """Only the engines on this machine are asked: a corpus is not sent anywhere."""
    routes = [route for route in app.translator.roster.routes(pair) if not route.web]
    if len(routes) < 2:
        return 0
    examples = []
    for start in range(0, len(held), _BATCH):
        progress(f"Selector, {pair}", start, len(held))
        batch = held[start : start + _BATCH]
        answers = [route.answers([source for source, _ in batch])[0] for route in routes]
        for source, reference in batch:
            candidates = [candidate for answer in answers if (candidate := answer.get(source))]
            examples.append(Example(source, (reference,), candidates))
    count = app.selector.learn_from_references(examples, pair)
    progress(f"Selector, {pair}", len(held), len(held))
    return count

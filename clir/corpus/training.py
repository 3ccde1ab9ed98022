"""Training a pair's engines on its corpora."""

from __future__ import annotations

import pkgutil
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from clir.corpus import store
from clir.corpus.models import PARTS, undirected
from clir.errors import ClirError
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.corpus.run import Progress


def check(app: Clir, pair: Pair, engines: Sequence[str]) -> None:
    """Refuse at once what cannot be trained."""
    if unknown := set(engines).difference(PARTS):
        raise ClirError(f"{min(unknown)!r} is not an engine that can be trained: choose from {', '.join(PARTS)}")
    if not store.size(app.db, pair):
        raise ClirError(f"{pair} has no corpus: add one with `clir corpus add FILE --pair {pair}`")


def train(
    app: Clir,
    pair: Pair,
    engines: Sequence[str] = (),
    progress: Progress | None = None,
    leave_out: Collection[str] = (),
) -> dict[str, int]:
    """Train the named parts, or all, and put them in use together. Returns the sentence pairs that each was given.

    A pair with either side in `leave_out` is skipped, so that the engines can be judged on it.
    """
    from clir.corpus.examples import thesaurus
    from clir.corpus.run import Options, Run, unheard

    check(app, pair, engines)
    settings, left_out = app.settings, set(leave_out)
    texts = [both for both in store.read(app.db, undirected(pair)) if left_out.isdisjoint(both)]
    wanted = {part for name in engines or PARTS for part in (name, *PARTS[name].borrows)}
    options = Options(
        settings.normalise_paraphrases,
        settings.statistical_chunks,
        settings.statistical_phrase_length,
        thesaurus.read_folder(settings.home / "thesauri", pair) if "example" in wanted else {},
        set(store.read(app.db, undirected(pair), store.REVIEWED)),
    )
    run = Run(undirected(pair), texts, progress or unheard, options)
    parts = {name: pkgutil.resolve_name(part.learn)(run) for name, part in PARTS.items() if name in wanted}
    run.progress("Saving", 0, 1)
    app.models.replace(pair, parts, len(texts))
    run.progress("Saving", 1, 1)
    return dict.fromkeys(parts, len(texts))

"""Setting a home up for `clir demo`. What an earlier demo has done is not done again."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import indexer
from clir.app import Clir
from clir.text.languages import Pair

FOLDER = Path(indexer.__file__).parent / "sample"
COLLECTION = "sample"
EXAMPLE_QUERIES = ("cherry blossoms", "earthquake", "Ashikaga Yoshimitsu", "コーヒー", "育児休暇")
_PAIR = Pair("ja", "en")


def install(app: Clir) -> None:
    snapshot = app.vocabulary.snapshot()
    if not snapshot.counts(frozenset({snapshot.collections.get(COLLECTION, 0)})):
        from indexer.commands.index import index_paths
        from indexer.readers.options import ReadOptions

        index_paths(app, [str(FOLDER / "documents.jsonl")], ReadOptions(), collection=COLLECTION, until="searchable")
    if not app.settings.example_queries:
        app.settings = app.settings.model_copy(update={"example_queries": EXAMPLE_QUERIES})


@contextmanager
def training(app: Clir) -> Iterator[None]:
    """Train the corpus engines in a process of their own, so that the portal is usable meanwhile."""
    if app.models.trained():
        yield
        return
    trainer = multiprocessing.get_context("spawn").Process(target=_train, args=[app.settings.home])
    trainer.start()
    try:
        yield
    finally:
        trainer.kill()
        trainer.join()


def _train(home: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(15)
    from clir.corpus import formats, store, training

    app = Clir(home)
    store.add(app.db, _PAIR, "phrasebook", formats.read([FOLDER / f"phrasebook.{_PAIR}.tsv"], _PAIR))
    training.train(app, _PAIR)

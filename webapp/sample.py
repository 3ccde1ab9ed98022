"""Setting a home up for `clir demo`. What an earlier demo has done is not done again."""

from __future__ import annotations

from pathlib import Path

import indexer
from clir.app import Clir
from clir.corpus import store
from clir.corpus.sources import formats
from clir.documents.options import ReadOptions
from clir.text.languages import Pair
from indexer import submit
from indexer.commands.index import index_paths

FOLDER = Path(indexer.__file__).parent / "sample"
COLLECTION = "sample"
EXAMPLE_QUERIES = ("climbing a mountain", "earthquake", "Ashikaga Yoshimitsu", "コーヒー", "育児休暇")


def install(app: Clir) -> None:
    """The portal's workers do the later stages and the training, so that it is usable meanwhile."""
    snapshot = app.vocabulary.snapshot()
    if not snapshot.counts(frozenset({snapshot.collections.get(COLLECTION, 0)})):
        index_paths(app, [str(FOLDER / "documents.jsonl")], ReadOptions(), collection=COLLECTION, until="searchable")
    if not store.listed(app.db):  # a home with corpora of its own keeps its models
        for path in FOLDER.glob("phrasebook.*.tsv"):
            pair = Pair.parse(path.name.split(".")[1])
            store.add(app.db, pair, "phrasebook", formats.read([path], pair))
            submit.submit_step(app, "train", f"training {pair}", pair=str(pair), engines=[], selector=False)
    if not app.settings.example_queries:
        app.settings = app.settings.model_copy(update={"example_queries": EXAMPLE_QUERIES})

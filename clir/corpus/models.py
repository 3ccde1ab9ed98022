"""The trained models of every pair: kept in the database, cached on each host by hash, and mapped when first used."""

from __future__ import annotations

import contextlib
import math
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import sqlalchemy as sa

from clir.errors import NotFoundError
from clir.lexicon.base import Entry
from clir.store import blobs, state
from clir.store.database import Database, upsert
from clir.store.tables.corpus import trained_models
from clir.text import analysis
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.corpus.compact.arrays import Arrays
    from clir.corpus.phrases.language_model import LanguageModel
    from clir.corpus.terms.lexicon import Lexicon

T = TypeVar("T")

FORMAT, _UPGRADED = "2", "1"
"""Raise it when the arrays change, and teach `upgrade` the old one. A model of any other format counts as untrained.

What is stored also names the analysis, after a full stop. A model outlives that: it only misses the terms that changed.
"""

FEWEST_TO_ALIGN = 500
"""Sentence pairs. With fewer, a dictionary knows more about the words than anything learnt from them."""

REVISION = "models"
"""The name in `state` that is revised when a model is replaced."""

_RECHECK_SECONDS = 1.0


class Part(NamedTuple):
    learn: str
    """The function from a `Run` to the arrays of both directions."""
    borrows: tuple[str, ...] = ()


PARTS = {
    "pattern": Part("clir.corpus.patterns.model:learn", ("statistical",)),
    "statistical": Part("clir.corpus.phrases.model:learn"),
    "processed": Part("clir.corpus.terms.model:learn"),
    "example": Part("clir.corpus.examples.model:learn", ("pattern", "statistical")),
}
"""What can be trained, by the name of its engine. Those that need the most memory go first, while little is held."""


class Trained(NamedTuple):
    pair: Pair
    part: str
    digest: str
    sentence_pairs: int
    trained_at: float
    format: str


def undirected(pair: Pair) -> Pair:
    """One corpus and one model serve both directions, under this name."""
    return pair if pair.source < pair.target else pair.reverse


class Models:
    name = "corpus"

    def __init__(self, db: Database, cache_folder: Path) -> None:
        self._db, self._folder = db, cache_folder
        self._checked = -math.inf
        self._current: dict[tuple[Pair, str], Trained] = {}
        self._opened: dict[tuple[str, Pair, object], Any] = {}

    def _trained(self) -> dict[tuple[Pair, str], Trained]:
        if time.monotonic() - self._checked > _RECHECK_SECONDS:
            self.refresh()
        return self._current

    def refresh(self) -> None:
        """Look for models that another process has trained. This happens by itself once a second."""
        with self._db.read() as connection:
            rows = connection.execute(trained_models.select()).all()
        found = [
            Trained(Pair(*row.pair.split("-")), row.part, row.digest, row.sentence_pairs, row.trained_at, layout)
            for row in rows
            if (layout := row.format.partition(".")[0]) in (FORMAT, _UPGRADED)
        ]
        current = {(model.pair, model.part): model for model in found}
        if current != self._current:
            digests = {model.digest for model in found}
            self._opened = {key: opened for key, opened in self._opened.copy().items() if key[0] in digests}
            self._current = current
        self._checked = time.monotonic()

    def trained(self) -> list[Trained]:
        return sorted(self._trained().values())

    def is_small(self, pair: Pair, part: str) -> bool:
        """Whether it was trained on too few pairs to align them well."""
        model = self._trained().get((undirected(pair), part))
        return model is not None and model.sentence_pairs < FEWEST_TO_ALIGN

    def version(self, pair: Pair, part: str) -> str | None:
        """None if that part is not trained for the pair. Never stale, as callers keep it until REVISION changes."""
        self.refresh()
        model = self._current.get((undirected(pair), part))
        return model.digest[:16] if model else None

    def open(self, pair: Pair, part: str, build: Callable[[Arrays, Pair], T]) -> T | None:
        """`build(arrays, pair)`, remembered until the part is trained again. Pass the same function each time."""
        model = self._trained().get((undirected(pair), part))
        if model is None:
            return None
        opened, key = self._opened, (model.digest, pair, build)
        if key not in opened:
            from clir.corpus.compact import arrays, upgrade

            try:
                mapped = arrays.load(blobs.fetch(self._db, model.digest, self._folder))
            except (NotFoundError, FileNotFoundError):
                self.refresh()
                if model in self._current.values():
                    raise
                return self.open(pair, part, build)  # it was replaced a moment ago
            opened[key] = build(mapped if model.format == FORMAT else upgrade.upgrade(mapped), pair)
            self._clear_cache()
        built: T = opened[key]
        return built

    def replace(self, pair: Pair, parts: Mapping[str, Arrays], sentence_pairs: int) -> None:
        """Put these parts in the place of the pair's old ones, all at once."""
        from clir.corpus.compact import arrays

        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            for part, content in parts.items():
                arrays.save(content, Path(scratch, part))
            with self._db.write() as connection:
                old = _lock(connection)
                digests = {part: blobs.put(connection, Path(scratch, part)) for part in parts}
                for part, digest in digests.items():
                    values = {"digest": digest, "sentence_pairs": sentence_pairs, "trained_at": time.time()}
                    values["format"] = f"{FORMAT}.{analysis.VERSION}"
                    insert = upsert(connection, trained_models).values(pair=str(undirected(pair)), part=part, **values)
                    connection.execute(insert.on_conflict_do_update(index_elements=["pair", "part"], set_=values))
                _delete_unused(connection, old)
            for part, digest in digests.items():
                if not (self._folder / digest).exists():
                    Path(scratch, part).replace(self._folder / digest)
        self._clear_cache()

    def remove(self, pair: Pair) -> None:
        with self._db.write() as connection:
            old = _lock(connection)
            connection.execute(trained_models.delete().where(trained_models.c.pair == str(undirected(pair))))
            _delete_unused(connection, old)
        self._clear_cache()

    def _clear_cache(self) -> None:
        cached = list(self._folder.glob("[0-9a-f]" * 64))
        self.refresh()
        wanted = {model.digest for model in self._current.values()}
        for path in cached:
            if path.name not in wanted:
                with contextlib.suppress(OSError):  # Windows keeps a file that some process still maps
                    path.unlink()

    def language_model(self, lang: str) -> LanguageModel | None:
        """That of the largest corpus in the language. It scores `tokenise(text, lang)`."""
        models = [model for model in self.trained() if model.part == "statistical" and lang in model.pair]
        if not models:
            return None
        from clir.corpus.phrases.language_model import language_model

        pair = max(models, key=lambda model: model.sentence_pairs).pair
        return self.open(pair if pair.target == lang else pair.reverse, "statistical", language_model)

    def lexicon(self, pair: Pair) -> Lexicon | None:
        from clir.corpus.terms.lexicon import Lexicon

        return self.open(pair, "processed", Lexicon)

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        """One key's weights sum to nearly 1 if it was seen often, and to less if it was rare."""
        lexicon = self.lexicon(pair)
        return lexicon.lookup(key) if lexicon else ()


def _lock(connection: sa.Connection) -> set[str]:
    """Wait for other writers, and return the files in use."""
    state.revise(connection, REVISION)
    return set(connection.scalars(sa.select(trained_models.c.digest)))


def _delete_unused(connection: sa.Connection, digests: set[str]) -> None:
    for digest in digests.difference(connection.scalars(sa.select(trained_models.c.digest)).all()):
        blobs.delete(connection, digest)

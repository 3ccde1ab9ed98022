"""This process's copy of what the documents contain: term counts and word lists, kept in step with the database."""

from __future__ import annotations

import functools
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from more_itertools import batched

from clir.lexicon.cognates import Cognates
from clir.lexicon.neighbours import Neighbours
from clir.search.index.counts import Counts, Layer
from clir.search.index.word_lists import REMOVED, spellings
from clir.store import state
from clir.store.database import Database
from clir.store.tables.documents import collections, term_counts, word_lists


class Words:
    """One language's words, in every collection. Check a term's count before showing it to anyone."""

    def __init__(self, lang: str, encoder: str, removed: str) -> None:
        self.removed = removed
        self.spelling: dict[str, str] = {}
        self.cognates = Cognates(lang)
        self.neighbours = Neighbours(lang)
        self.lists: set[int] = set()
        self.revision: str | None = None
        self._encoder = encoder

    def extend(self, row: sa.Row[Any]) -> None:
        terms, words = row.terms.split(), row.words.split()
        new = {term: word for term, word in zip(terms, words, strict=True) if term not in self.spelling}
        self.spelling.update(new)
        self.cognates.extend(new)
        if row.encoder == self._encoder:
            self.neighbours.extend(terms, words, row.vectors)
        self.lists.add(row.id)


class Snapshot:
    """The counts at one moment."""

    def __init__(self, revision: str, names: Mapping[str, int], layers: Mapping[int, Layer]) -> None:
        self.revision = revision
        self.collections = names
        self.layers = layers
        self.counts = functools.lru_cache(maxsize=64)(self._counts)

    def _counts(self, among: frozenset[int] | None) -> dict[str, Counts]:
        """By language, for these collections or for all."""
        by_language = defaultdict(list)
        for layer in self.layers.values():
            if among is None or layer.collection_id in among:
                by_language[layer.lang].append(layer)
        summed = {lang: Counts.of(layers) for lang, layers in sorted(by_language.items())}
        return {lang: counts for lang, counts in summed.items() if counts.documents > 0}


class Vocabulary:
    def __init__(self, db: Database, encoder: str) -> None:
        self._db = db
        self._encoder = encoder
        self._lock = threading.Lock()
        self._words_lock = threading.Lock()
        self._snapshot = Snapshot("unread", {}, {})
        self._words: dict[str, Words] = {}

    def snapshot(self) -> Snapshot:
        revision = state.current(self._db).get("vocabulary", "")
        with self._lock:
            if revision != self._snapshot.revision:
                self._snapshot = self._read_snapshot(revision)
            return self._snapshot

    def _read_snapshot(self, revision: str) -> Snapshot:
        known = self._snapshot.layers
        c = term_counts.c
        # One statement, so that a merge of layers is seen whole or not at all.
        unread = (sa.case((c.id.not_in(known), column)).label(column.name) for column in (c.hashes, c.counts))
        with self._db.read() as connection:
            rows = connection.execute(sa.select(*list(c)[:6], *unread)).all()
            names = {row.name: row.id for row in connection.execute(sa.select(collections))}
        return Snapshot(revision, names, {row.id: known.get(row.id) or Layer.from_row(row) for row in rows})

    def words(self, lang: str) -> Words:
        revisions = state.current(self._db)
        revision, removed = revisions.get("words", ""), revisions.get(REMOVED, "")
        with self._words_lock:
            words = self._words.get(lang)
            if words is None or words.removed != removed:
                words = self._words[lang] = Words(lang, self._encoder, removed)
            if words.revision != revision:
                with self._db.read() as connection:
                    listed = set(connection.scalars(sa.select(word_lists.c.id).where(word_lists.c.lang == lang)))
                    for some in batched(sorted(listed - words.lists), 1000):
                        unread = sa.select(word_lists).where(word_lists.c.id.in_(some))
                        for row in connection.execute(unread.order_by(word_lists.c.id)):
                            words.extend(row)
                words.revision = revision
            return words

    def new_words(self, passages: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, str]]:
        by_language = defaultdict(list)
        for row in passages:
            by_language[row["lang"]].append(row)
        return {lang: spellings(rows, lang, self.words(lang).spelling) for lang, rows in by_language.items()}

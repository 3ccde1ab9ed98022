"""The pairs that reviewers have approved since the last training, as examples."""

from __future__ import annotations

import math
import time
from typing import NamedTuple

import sqlalchemy as sa

from clir.corpus import store
from clir.corpus.compact.bitext import LONGEST_SENTENCE, Side
from clir.corpus.examples.model import Examples, Finder, digest
from clir.corpus.models import undirected
from clir.corpus.sentences import tokenise
from clir.corpus.sentences.paraphrases import Paraphrases
from clir.corpus.store import Texts
from clir.store.database import Database
from clir.store.tables.reviews import reviews

_RECHECK_SECONDS = 10
"""A review is noticed at once. This is for a collection that was made private, or a document that was deleted."""


class Approved(NamedTuple):
    digests: frozenset[int]
    """Of all that are approved now, whether trained on or not."""
    texts: list[Texts]
    finder: Finder
    """Over the sources of `texts`, which are newest first."""


class Approvals:
    """Follows the database, for one direction of one trained model."""

    def __init__(self, db: Database, trained: Examples, paraphrases: Paraphrases) -> None:
        self.trained = trained
        self._db, self._paraphrases = db, paraphrases
        self._trained_on = set(trained.approvals[trained.approvals != 0].tolist())
        self._tokens: dict[Texts, list[str]] = {}
        self._revision, self._checked = 0, -math.inf
        self._current = self._index({})

    def current(self) -> Approved:
        with self._db.read() as connection:
            revision = connection.scalar(sa.select(sa.func.max(reviews.c.id))) or 0
        if revision != self._revision or time.monotonic() - self._checked > _RECHECK_SECONDS:
            pair = self.trained.bitext.pair
            rows = list(store.read(self._db, undirected(pair), store.REVIEWED))
            turned = {digest(row): row if pair == undirected(pair) else row[::-1] for row in reversed(rows)}
            if turned.keys() != self._current.digests:
                self._current = self._index(turned)
            self._revision, self._checked = revision, time.monotonic()
        return self._current

    def _index(self, approved: dict[int, Texts]) -> Approved:
        pair = self.trained.bitext.pair
        tokens = self._tokens = {
            texts: self._tokens.get(texts) or self._paraphrases.normalise(tokenise.split(texts[0], pair.source))
            for key, texts in approved.items()
            if key not in self._trained_on
        }
        usable = [texts for texts in tokens if 0 < len(tokens[texts]) <= LONGEST_SENTENCE]
        side = Side.of(map(tokens.__getitem__, usable))
        return Approved(frozenset(approved), usable, Finder.of(side, self.trained.finder.thesaurus))

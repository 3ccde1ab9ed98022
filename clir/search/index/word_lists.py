"""The words that occur in the documents: a readable spelling of each term, and vectors for those that are real words.

Each write appends a list of the words that it was the first to meet.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from clir.store import state
from clir.store.database import Database
from clir.store.tables.documents import word_lists
from clir.text import analysis
from clir.text.encoder import Encoder, pack
from clir.text.frequency import as_listed, is_word

if TYPE_CHECKING:
    from clir.app import Clir

REMOVED = "words removed"
"""A revision. When it changes, a process must forget the lists that it has read."""
_WORDS_AT_ONCE = 2_000
_SHORT = 1_000
"""Characters."""
_MOST_SHORT_LISTS = 50
_c = word_lists.c


def spellings(passages: Sequence[Mapping[str, Any]], lang: str, known: Container[str]) -> dict[str, str]:
    """For each term that is not known yet, the way that these passages most often write it."""
    terms = [row["terms"].split() for row in passages]
    new = set(filter(str.isalpha, itertools.filterfalse(known.__contains__, set().union(*terms))))
    found = {term: term for term in sorted(new)}
    if lang != "ja":
        having = (row["words"] for row, own in zip(passages, terms, strict=True) if not new.isdisjoint(own))
        written = Counter("".join(having).split())
        for word, _ in reversed(written.most_common()):
            if (term := analysis.term_of(word, lang)) in found:
                found[term] = word
    return found


def languages(db: Database) -> Sequence[str]:
    with db.read() as connection:
        return connection.scalars(sa.select(_c.lang).distinct()).all()


def remove_absent(app: Clir, lang: str) -> None:
    """Take out the words that no document has any more, so that a deleted text leaves none of its names behind."""
    with app.db.read() as connection:
        lists = connection.execute(sa.select(_c.id, _c.terms).where(_c.lang == lang)).all()
    counts = app.vocabulary.snapshot().counts(None).get(lang)  # after the lists, so that it covers them all
    for number, terms in lists:
        found = counts.frequencies(terms.split()) if counts else {}
        if (kept := np.array([found.get(term, 0) > 0 for term in terms.split()])).all():
            continue
        with app.db.write() as connection:
            row = connection.execute(word_lists.delete().where(_c.id == number).returning(word_lists)).first()
            if row and kept.any():
                connection.execute(word_lists.insert(), _only(row, kept))
            state.revise(connection, "words")
            state.revise(connection, REMOVED)


def _only(row: sa.Row[*tuple[Any, ...]], kept: NDArray[np.bool_]) -> dict[str, Any]:
    vectors = row.vectors
    if vectors:
        encoded = sum(_are_real(row))
        vectors = np.frombuffer(vectors, np.int8).reshape(encoded, -1)[kept[:encoded]].tobytes()
    terms, words = (" ".join(itertools.compress(column.split(), kept)) for column in (row.terms, row.words))
    return {"lang": row.lang, "encoder": row.encoder, "terms": terms, "words": words, "vectors": vectors}


def _are_real(row: sa.Row[*tuple[Any, ...]]) -> list[bool]:
    """Which words get a vector. The answer for a stored list must not change: it says how many vectors that has."""
    listed = (as_listed(term, word, row.lang) for term, word in zip(row.terms.split(), row.words.split(), strict=True))
    return [len(word.encode()) > 2 and is_word(word, row.lang) for word in listed]


def store_words(connection: sa.Connection, new: Mapping[str, Mapping[str, str]]) -> None:
    for lang, spelt in new.items():
        terms, words = list(spelt), list(spelt.values())
        for start in range(0, len(terms), _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            row = {"lang": lang, "encoder": "", "terms": " ".join(terms[part]), "words": " ".join(words[part])}
            connection.execute(word_lists.insert(), row)
        if terms:
            state.revise(connection, "words")


def encode_word_list(db: Database, encoder: Encoder) -> bool:
    """Give vectors to a list that has none from this encoder, if there is one. The words that get one come first."""
    due = sa.select(_c.id, _c.lang, _c.terms, _c.words).where(_c.encoder != encoder.signature)
    with db.read() as connection:  # workers that do this at once mostly pick different lists
        row = connection.execute(due.order_by(sa.func.random()).limit(1)).first()
    if row is None:
        return False
    real = _are_real(row)
    ordered = sorted(zip(real, row.terms.split(), row.words.split(), strict=True), reverse=True)
    vectors = encoder.encode_words([word for is_real, _, word in ordered if is_real], row.lang)
    encoded = {
        "lang": row.lang,
        "encoder": encoder.signature,
        "terms": " ".join(term for _, term, _ in ordered),
        "words": " ".join(word for _, _, word in ordered),
        "vectors": pack(vectors),
    }
    with db.write() as connection:
        if connection.execute(word_lists.delete().where(_c.id == row.id)).rowcount:
            connection.execute(word_lists.insert(), encoded)
            _merge_short_lists(connection, row.lang, encoder)
            state.revise(connection, "words")
    return True


def _merge_short_lists(connection: sa.Connection, lang: str, encoder: Encoder) -> None:
    """Documents that arrive one at a time leave a list each, and every process has to read them all."""
    short = sa.select(_c.id).where(_c.lang == lang, _c.encoder == encoder.signature, sa.func.length(_c.terms) < _SHORT)
    ids = connection.scalars(short.limit(_MOST_SHORT_LISTS).with_for_update(skip_locked=True)).all()
    if len(ids) == _MOST_SHORT_LISTS:
        rows = connection.execute(word_lists.delete().where(_c.id.in_(ids)).returning(word_lists)).all()
        merged = {"lang": lang, "encoder": encoder.signature, "vectors": b"".join(row.vectors for row in rows)}
        for column in ("terms", "words"):
            lists = [(getattr(row, column).split(), len(row.vectors) // encoder.size) for row in rows]
            parts = [*(one[:encoded] for one, encoded in lists), *(one[encoded:] for one, encoded in lists)]
            merged[column] = " ".join(itertools.chain.from_iterable(parts))
        connection.execute(word_lists.insert(), merged)

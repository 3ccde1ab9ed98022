"""Stage two: a vector for each sentence, and for each new word of the vocabulary."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.documents import searchable
from clir.documents.passages import cut, passage_id
from clir.search.index.word_lists import encode_word_list
from clir.store.tables.documents import documents, passages
from clir.text.encoder import pack
from clir.text.sentences import sentences

if TYPE_CHECKING:
    from clir.app import Clir

_SHORTEST_UNIT = 40
"""Bytes of UTF-8. A shorter sentence is encoded with the next one, so that lists and tables don't multiply vectors."""
_d = documents.c


def units(text: str) -> list[str]:
    found: list[str] = []
    for sentence in sentences(text):
        if found and len(found[-1].encode()) < _SHORTEST_UNIT:
            found[-1] += " " + sentence
        else:
            found.append(sentence)
    return found or [""]


def units_of(title: str, text: str) -> list[list[str]]:
    """What is encoded, for each passage."""
    return [units(text[start:stop] if start else f"{title}\n\n{text[:stop]}") for start, stop in cut(text)]


def add_vectors(app: Clir, ids: Sequence[int], all_words: bool = True) -> None:
    """Safe to repeat. Downloads the encoder if need be, and raises UnavailableError if it cannot be had.

    Without `all_words`, only one list of new words is encoded, so that a big job's first chunk does not take them all.
    """
    encoder = app.prepare_encoder()
    due = (_d.id.in_(ids), _d.encoded != encoder.signature, _d.analysed == searchable.SIGNATURE)
    with app.db.read() as connection:
        found = connection.execute(sa.select(_d.id, _d.digest, _d.title, _d.text).where(*due)).all()
    split = {(row.id, row.digest): units_of(row.title, row.text) for row in found}
    distinct = dict(
        zip(dict.fromkeys(u for parts in split.values() for part in parts for u in part), itertools.count())
    )
    vectors = encoder.encode(list(distinct))
    while encode_word_list(app.db, encoder) and all_words:
        pass
    with app.db.write() as connection:
        still_due = sa.select(_d.id, _d.digest).where(*due).order_by(_d.id).with_for_update()
        current = [(number, digest) for number, digest in connection.execute(still_due) if (number, digest) in split]
        rows = [
            {"passage": passage_id(document[0], n), "vectors": pack(vectors[[distinct[unit] for unit in part]])}
            for document in current
            for n, part in enumerate(split[document])
        ]
        if rows:
            update = passages.update().where(passages.c.id == sa.bindparam("passage"))
            connection.execute(update.values(encoder=encoder.signature), rows)
            done = _d.id.in_([number for number, _ in current])
            connection.execute(documents.update().where(done).values(encoded=encoder.signature))

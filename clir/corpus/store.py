"""The parallel text in the database, as named corpora. A corpus serves both directions of its pair."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import sqlalchemy as sa

from clir.corpus.models import undirected
from clir.errors import ClirError, NotFoundError
from clir.store.database import Database, upsert
from clir.store.tables.corpus import corpora, sentence_pairs
from clir.store.tables.documents import collections, document_translations, documents
from clir.store.tables.translations import translations
from clir.text.languages import Pair

Texts = tuple[str, str]
"""A sentence and its translation."""

REVIEWED = "reviewed"
"""The corpus of approved translations. It is read where they are, so that an undone review leaves it at once."""

_LONGEST_NAME = 200
_BATCH = 5000

# A private collection's text stays out, since a model quotes its corpus to everyone.
_APPROVED = (translations.c.state == "approved") & (
    translations.c.kind.in_(["query", "text"])
    | sa.exists().where(
        document_translations.c.translation_id == translations.c.id,
        documents.c.id == document_translations.c.document_id,
        collections.c.id == documents.c.collection_id,
        ~collections.c.private,
    )
)


class Corpus(NamedTuple):
    pair: Pair
    name: str
    size: int


def _row(pair: Pair, texts: Texts) -> dict[str, str | int]:
    source, target = (" ".join(text.replace("\0", " ").split()) for text in texts)
    if pair != undirected(pair):
        source, target = target, source
    digest = hashlib.blake2b(f"{source}\t{target}".encode(), digest_size=8).digest()
    return {"source": source, "target": target, "digest": int.from_bytes(digest, signed=True)}


def _named(pair: Pair, name: str) -> sa.ColumnElement[bool]:
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise ClirError(f"a corpus's name is 1 to {_LONGEST_NAME} printable characters")
    if name == REVIEWED:
        raise ClirError(f"the corpus {REVIEWED!r} is what reviewers have approved, and changes only on the review page")
    return (corpora.c.pair == str(undirected(pair))) & (corpora.c.name == name)


def add(db: Database, pair: Pair, name: str, pairs: Iterable[Texts]) -> int:
    """Add all of them or, if reading them fails, none. Returns how many the corpus did not have."""
    named = _named(pair, name)
    rows = [_row(pair, texts) for texts in pairs]
    if not rows:
        return 0
    with db.write() as connection:
        corpus = {"pair": str(undirected(pair)), "name": name}
        connection.execute(upsert(connection, corpora).on_conflict_do_nothing(), corpus)
        corpus_id = connection.execute(sa.select(corpora.c.id).where(named)).scalar_one()
        insert = upsert(connection, sentence_pairs).values(corpus_id=corpus_id).on_conflict_do_nothing()
        count = sa.select(sa.func.count()).where(sentence_pairs.c.corpus_id == corpus_id)
        before = connection.execute(count).scalar_one()
        for at in range(0, len(rows), _BATCH):
            connection.execute(insert, rows[at : at + _BATCH])
        return connection.execute(count).scalar_one() - before


def remove(db: Database, pair: Pair, name: str) -> None:
    with db.write() as connection:
        if not connection.execute(corpora.delete().where(_named(pair, name))).rowcount:
            raise NotFoundError(f"{pair} has no corpus named {name!r}: see `clir corpus list`")


def listed(db: Database) -> list[Corpus]:
    stored = sa.select(corpora.c.pair, corpora.c.name, sa.func.count()).join(sentence_pairs)
    approved = sa.select(translations.c.pair, sa.literal(REVIEWED), sa.func.count()).where(_APPROVED)
    sizes: Counter[tuple[Pair, str]] = Counter()
    with db.read() as connection:
        for query in (stored.group_by(corpora.c.pair, corpora.c.name), approved.group_by(translations.c.pair)):
            for pair, name, size in connection.execute(query):
                sizes[undirected(Pair(*pair.split("-"))), name] += size
    return sorted(Corpus(pair, name, size) for (pair, name), size in sizes.items())


def size(db: Database, pair: Pair) -> int:
    return sum(corpus.size for corpus in listed(db) if corpus.pair == undirected(pair))


def read(db: Database, pair: Pair, name: str | None = None) -> Iterator[Texts]:
    """The distinct pairs of one corpus or of all, oldest first and reviewed last, turned to `pair`."""
    queries = []
    if name != REVIEWED:
        columns = [sentence_pairs.c.source, sentence_pairs.c.target][:: 1 if pair == undirected(pair) else -1]
        wanted = _named(pair, name) if name else corpora.c.pair == str(undirected(pair))
        queries.append(sa.select(*columns).join(corpora).where(wanted).order_by(sentence_pairs.c.id))
    if name in (None, REVIEWED):
        for stored, step in ((pair, 1), (pair.reverse, -1)):
            query = sa.select(*[translations.c.source, translations.c.text][::step]).order_by(translations.c.id)
            queries.append(query.where(_APPROVED, translations.c.pair == str(stored)))
    with db.read() as connection:
        rows = chain.from_iterable(map(connection.execute, queries))
        return iter(dict.fromkeys((source, target) for source, target in rows))

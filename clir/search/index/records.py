"""How stored documents are laid out in the index.

Each language has an index of whole documents, which is what is filtered and counted, and one of the passages of its
long documents, which finds a match that the document's length would drown.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from clir.documents.passages import OF_DOCUMENT
from clir.search.backends.base import Record, Tagged
from clir.store.tables.documents import documents, passages

_LONGEST_TAG = 200
_MOST_VALUES = 20
_d, _p = documents.c, passages.c
_ROWS = (
    sa.select(_d.id, _p.id, _p.lang, _p.terms, _p.extras, _p.words, _p.translated, _d.collection_id, _d.date, _d.meta)
    .join(passages, OF_DOCUMENT)
    .where(_d.id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(_d.id, _p.id)
)


def index_name(generation: str, lang: str, of_passages: bool = False) -> str:
    """A rebuild fills a new generation beside the one in use."""
    return f"{generation or 'first'}-{lang}" + ("-passages" if of_passages else "")


def translated_term(term: str, lang: str) -> str:
    """All reading languages share one field."""
    return f"{lang}:{term}"


def _collection_tag(collection_id: int) -> str:
    return f"collection:{collection_id}"


def in_collections(ids: Iterable[int]) -> Tagged:
    return Tagged([_collection_tag(number) for number in sorted(ids)])


def _tags(collection_id: int, date: str | None, metadata: Mapping[str, Any] | None, facets: Sequence[str]) -> list[str]:
    tags = [_collection_tag(collection_id)]
    if date:
        tags.append(f"year:{date[:4]}")
    for name, value in metadata.items() if metadata else ():
        if name.lower() in facets:
            values = value[:_MOST_VALUES] if isinstance(value, list) else [value]
            tags += {
                f"{name.lower()}:{one}"[:_LONGEST_TAG] for one in values if isinstance(one, str | int) and one != ""
            }
    return tags


def records(
    connection: sa.Connection, ids: Sequence[int], facets: Sequence[str]
) -> Iterator[tuple[str, Record, list[Record]]]:
    """For each document that still exists: its language, its record, and those of its passages if it has several."""
    facets = [name.lower() for name in facets if name.lower() not in ("collection", "year", "lang")]
    for document, group in itertools.groupby(connection.execute(_ROWS, {"ids": ids}).all(), lambda row: row[0]):
        rows = list(group)
        _, _, lang, terms, extras, words, translated, collection_id, date, metadata = rows[0]
        tags = _tags(collection_id, date, metadata, facets)
        day = int(date.replace("-", "")) if date else 0
        parts = []
        if len(rows) > 1:
            parts = [Record(row[1], document, row.terms + row.extras, "", row.translated, tags, day) for row in rows]
            terms, extras, words = ("".join(row[column] for row in rows) for column in (3, 4, 5))
        yield lang, Record(document, document, terms + extras, words, translated, tags, day), parts

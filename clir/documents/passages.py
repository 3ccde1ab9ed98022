"""Passages: the units that are scored. A short document is one; a long one is cut, so that page 30 counts too."""

from __future__ import annotations

import re
from collections.abc import Iterable

import sqlalchemy as sa

from clir.store.tables.documents import documents, passages

LONGEST_WHOLE = 4_000
"""Characters."""
_BITS = 13
"""A passage's id is its document's id followed by this many bits, enough for MAX_TEXT in the shortest passages."""
_PASSAGE = re.compile(r"(?s).{1,2000}\Z|.{1300,2000}(?:\n|。|[.!?]\s)|.{1300,2000}[\s、]|.{2000}")


def cut(text: str) -> list[tuple[int, int]]:
    return [(0, len(text))] if len(text) <= LONGEST_WHOLE else [match.span() for match in _PASSAGE.finditer(text)]


def passage_id(document: int, number: int = 0) -> int:
    return document << _BITS | number


def document_of(passage: int) -> int:
    return passage >> _BITS


OF_DOCUMENT = passages.c.id.between(documents.c.id * 2**_BITS, documents.c.id * 2**_BITS + (2**_BITS - 1))
DOCUMENT_OF_PASSAGE = passages.c.id.bitwise_rshift(sa.literal_column(str(_BITS)))
"""The joins between the two tables, from either side."""


def of_documents(ids: Iterable[int]) -> sa.ColumnElement[bool]:
    """Selects the passages of these documents, which must still exist."""
    own = passages.alias()
    first = documents.c.id * 2**_BITS
    found = sa.select(own.c.id).join(documents, own.c.id.between(first, first + (2**_BITS - 1)))
    return passages.c.id.in_(found.where(documents.c.id.in_(list(ids))))

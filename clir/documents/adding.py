"""Adding a few documents in the calling process. Bulk work goes through jobs, which run the same stages."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from clir.documents.collections import DEFAULT, ensure_collection
from clir.documents.model import Document
from clir.documents.saving import save
from clir.documents.searchable import make_searchable
from clir.search.index.updates import apply_pending

if TYPE_CHECKING:
    from clir.app import Clir

_BATCH = 1000


def add(app: Clir, documents: Iterable[Document], collection: str = DEFAULT) -> list[int]:
    """Store the documents, replacing any with the same ids, and make them searchable. Returns their row numbers."""
    collection_id = ensure_collection(app.db, collection)
    numbers = []
    remaining = iter(documents)
    while batch := {document.id: document for document in itertools.islice(remaining, _BATCH)}:
        with app.db.write() as connection:
            saved = save(connection, collection_id, list(batch.values()), replace=True)
        stored = [*saved.added, *saved.updated, *(row.id for row in saved.unchanged)]
        make_searchable(app, stored)
        numbers += stored
    apply_pending(app, wait=True)
    return numbers

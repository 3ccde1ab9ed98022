"""Index changes are rows in the database, and whichever process holds the lock applies everyone's, reviews first.

A row names documents, not contents: the index gets what the database holds when the row is applied, so a row is
safe to apply twice, late or after an outage.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.documents.passages import document_of, passage_id
from clir.errors import UnavailableError
from clir.search import counts
from clir.search.backends.base import Change, Record
from clir.search.records import index_name, records, translated_term
from clir.store import state
from clir.store.tables.documents import document_translations, index_changes, passages
from clir.store.tables.translations import translations
from clir.text import analysis

if TYPE_CHECKING:
    from clir.app import Clir

_ROWS_PER_COMMIT = 10
_c = index_changes.c


def queue(connection: sa.Connection, ids: Sequence[int], old_languages: Iterable[str], urgent: bool = False) -> None:
    """`old_languages` are those under which the documents may be in the index now."""
    if ids:
        row = {"urgent": urgent, "documents": list(ids), "languages": sorted(old_languages)}
        connection.execute(index_changes.insert(), row)


def apply_pending(app: Clir, wait: bool = False) -> None:
    """Without `wait`, return at once if another process is at it: that one looks again after letting go."""
    while _next_rows(app):
        with app.db.lock("index", wait) as held:
            if not held:
                return
            if rows := _next_rows(app):
                app.index.apply(change for row in rows for change in _changes(app, row))
                with app.db.write() as connection:
                    connection.execute(index_changes.delete().where(_c.id.in_([row.id for row in rows])))
                counts.compact(app.db)


def _next_rows(app: Clir) -> Sequence[sa.Row[Any]]:
    with app.db.read() as connection:
        rows = connection.execute(sa.select(index_changes).order_by(_c.urgent.desc(), _c.id).limit(_ROWS_PER_COMMIT))
        found = rows.all()
    return [row for row in found if row.urgent] or found


def _changes(app: Clir, row: sa.Row[Any]) -> Iterator[Change]:
    whole: dict[str, list[Record]] = defaultdict(list)
    parts: dict[str, list[Record]] = defaultdict(list)
    with app.db.read() as connection:
        generation = state.get(connection, "index")
        for lang, record, its_passages in records(connection, row.documents, app.settings.facets):
            whole[lang].append(record)
            parts[lang] += its_passages
    for lang in {*whole, *row.languages}:
        yield Change(index_name(generation, lang), row.documents, whole[lang])
        if parts[lang] or lang in row.languages:
            yield Change(index_name(generation, lang, of_passages=True), row.documents, parts[lang])


def follow_translations(connection: sa.Connection, ids: Sequence[int], urgent: bool = False) -> None:
    """Make these documents searchable by their current titles and summaries in translation.

    A gloss is left out: it holds nothing that the lexicon does not.
    """
    if not ids:
        return
    first = sa.select(passages).where(passages.c.id.in_([passage_id(document) for document in ids]))
    rows = connection.execute(first.order_by(passages.c.id).with_for_update()).mappings().all()
    link, t = document_translations.c, translations.c
    usable = (t.state == "approved") | ((t.state == "machine") & (t.engine != "gloss"))
    linked = sa.select(link.document_id, link.lang, t.text).join(translations, t.id == link.translation_id)
    wanted = (link.part.in_(["title", "summary"]) & usable) | (t.state == "approved")
    terms: dict[int, str] = defaultdict(str)
    for document, lang, text in connection.execute(
        linked.where(link.document_id.in_(ids), wanted).order_by(link.lang, link.part)
    ):
        _, stems, extras = analysis.analyse(text, lang)
        terms[passage_id(document)] += "".join(translated_term(term, lang) + " " for term in (stems + extras).split())
    if old := [row for row in rows if row["translated"] != terms[row["id"]]]:
        new = [{**row, "translated": terms[row["id"]]} for row in old]
        update = passages.update().where(passages.c.id == sa.bindparam("passage"))
        connection.execute(update, [{"passage": row["id"], "translated": row["translated"]} for row in new])
        counts.Tally().add(old, sign=-1).add(new).store(connection)
        queue(connection, [document_of(row["id"]) for row in old], {row["lang"] for row in old}, urgent)


def translations_changed(app: Clir, translation_ids: Sequence[int]) -> None:
    """After a review. The change goes ahead of bulk work."""
    link = document_translations.c
    with app.db.write() as connection:
        using = sa.select(link.document_id).where(link.translation_id.in_(translation_ids)).distinct()
        ids = connection.scalars(using).all()
        for start in range(0, len(ids), 1000):
            follow_translations(connection, ids[start : start + 1000], urgent=True)
    with suppress(UnavailableError):  # the rows wait for the index to come back
        apply_pending(app)

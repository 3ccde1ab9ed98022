"""Index changes are rows in the database, and whichever process holds the lock applies everyone's, reviews first.

A row names documents, not contents: the index gets what the database holds when the row is applied, so a row is
safe to apply twice, late or after an outage.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from more_itertools import batched

from clir.documents import links
from clir.documents.passages import document_of, of_documents, passage_id
from clir.errors import UnavailableError
from clir.search.backends.base import Change, Record
from clir.search.index import counts, generations
from clir.search.index.records import index_name, records, translated_term
from clir.store import state
from clir.store.tables.documents import document_translations, index_changes, passages
from clir.store.tables.translations import translations
from clir.text import analysis

if TYPE_CHECKING:
    from clir.app import Clir

_BATCH = 1000
_DOCUMENTS_PER_COMMIT = 50_000
_PROCESSED = "\n"
"""In a passage's `translated`, the terms from processed translation follow this."""
_c = index_changes.c


def queue(connection: sa.Connection, ids: Sequence[int], old_languages: Iterable[str], urgent: bool = False) -> None:
    """`old_languages` are those under which the documents may be in the index now."""
    if ids:
        row = {"urgent": urgent, "documents": list(ids), "languages": sorted(old_languages)}
        connection.execute(index_changes.insert(), row)


def apply_pending(app: Clir, wait: bool = False) -> None:
    """Apply the changes queued so far. Without `wait`, return at once if another process is at it."""
    with app.db.read() as connection:
        newest = connection.scalar(sa.select(sa.func.max(_c.id))) or 0
    _apply(app, _c.urgent | (_c.id <= newest), wait)


def apply_urgent(app: Clir) -> None:
    """Never waits: a process that holds the lock looks for urgent changes as it goes, and again after letting go."""
    with suppress(UnavailableError):  # the rows wait for the index to come back
        _apply(app, _c.urgent, wait=False)


def _apply(app: Clir, wanted: sa.ColumnElement[bool], wait: bool) -> None:
    while _first(app, wanted):
        with app.db.lock("index", wait) as held:
            if not held:
                return
            with app.db.read() as connection:
                shared = state.get_all(connection)
            generations.check_place(app, shared)
            if generations.missing(app, shared):
                raise UnavailableError(generations.MISSING)
            targets = generations.being_written(shared)
            taken: list[int] = []
            rows = _rows_of_one_commit(app, wanted, taken)
            _write(app, (change for row in rows for change in _changes(app, targets, row.documents, row.languages)))
            with app.db.write() as connection:
                connection.execute(index_changes.delete().where(_c.id.in_(taken)))
                if generations.FACETS not in shared:
                    generations.record_layout(app, connection)
        counts.compact(app.db)


def _first(app: Clir, wanted: sa.ColumnElement[bool]) -> sa.Row[*tuple[Any, ...]] | None:
    first = sa.select(_c.id).where(wanted).order_by(_c.urgent.desc(), _c.id).limit(1)
    with app.db.read() as connection:
        return connection.execute(index_changes.select().where(_c.id == first.scalar_subquery())).first()


def _rows_of_one_commit(
    app: Clir, wanted: sa.ColumnElement[bool], taken: list[int]
) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """Large commits are the fastest, but one ends early so that an urgent change shows at once."""
    size, hurry = 0, False
    while size < _DOCUMENTS_PER_COMMIT and len(taken) < _BATCH:
        if (row := _first(app, (_c.urgent if hurry else wanted) & _c.id.not_in(taken))) is None:
            return
        taken.append(row.id)
        size, hurry = size + len(row.documents), row.urgent
        yield row


def fill(app: Clir, generation: str, ids: Sequence[int]) -> None:
    """Write these documents to a generation that is being built. The caller holds the lock."""
    _write(app, (change for some in batched(ids, _BATCH) for change in _changes(app, [generation], some, ())))


def _write(app: Clir, changes: Iterable[Change]) -> None:
    written: set[str] = set()

    def noted() -> Iterator[Change]:
        for change in changes:
            if change.add:
                written.add(change.index)
            yield change

    app.index.apply(noted())
    with app.db.write() as connection:
        generations.record_written(connection, written)


def _changes(app: Clir, targets: Sequence[str], ids: Sequence[int], old: Collection[str]) -> Iterator[Change]:
    """A row's first attempt may have been committed, so even a new document is removed before it is added."""
    whole: dict[str, list[Record]] = defaultdict(list)
    parts: dict[str, list[Record]] = defaultdict(list)
    with app.db.read() as connection:
        for lang, record, its_passages in records(connection, ids, app.settings.facets):
            whole[lang].append(record)
            parts[lang] += its_passages
    for generation in targets:
        for lang in {*whole, *old}:
            was_there = lang in old
            remove = ids if was_there else [record.document for record in whole[lang]]
            yield Change(index_name(generation, lang), remove, whole[lang])
            if parts[lang] or was_there:
                yield Change(index_name(generation, lang, of_passages=True), remove, parts[lang])


def follow_translations(
    connection: sa.Connection, ids: Sequence[int], urgent: bool = False, processed: Mapping[int, str] | None = None
) -> None:
    """Make these documents searchable by their current titles and summaries in translation.

    `processed` has new terms from processed translation, by passage; without it the old ones stay.
    """
    if not ids:
        return
    own = sa.select(*(column for column in passages.c if column.name not in ("vectors", "words")))
    rows = connection.execute(own.where(of_documents(ids)).order_by(passages.c.id).with_for_update()).mappings().all()
    terms = _linked_terms(connection, ids)
    old, new = [], []
    for row in rows:
        more = row["translated"].partition(_PROCESSED)[2] if processed is None else processed.get(row["id"], "")
        if (translated := terms[row["id"]] + (more and _PROCESSED + more)) != row["translated"]:
            old.append(row)
            new.append({**row, "translated": translated})
    if old:
        update = passages.update().where(passages.c.id == sa.bindparam("passage"))
        connection.execute(update, [{"passage": row["id"], "translated": row["translated"]} for row in new])
        counts.Tally().add(old, sign=-1).add(new).store(connection)
        queue(connection, sorted({document_of(row["id"]) for row in old}), {row["lang"] for row in old}, urgent)


def _linked_terms(connection: sa.Connection, ids: Sequence[int]) -> dict[int, str]:
    """By passage. A gloss is left out: it holds nothing that the lexicon does not."""
    link, t = document_translations.c, translations.c
    wanted = (links.IS_SUMMARY & (t.state == "machine") & (t.engine != "gloss")) | (t.state == "approved")
    linked = sa.select(link.document_id, link.lang, t.text).join(translations, t.id == link.translation_id)
    terms: dict[int, str] = defaultdict(str)
    for document, lang, text in connection.execute(
        linked.where(link.document_id.in_(ids), wanted, ~links.IS_FORMER).order_by(link.lang, link.part)
    ):
        _, stems, extras = analysis.analyse(text, lang)
        terms[passage_id(document)] += "".join(translated_term(term, lang) + " " for term in (stems + extras).split())
    return terms


def translations_changed(app: Clir, translation_ids: Sequence[int]) -> None:
    """After a review. The change goes ahead of bulk work."""
    with app.db.write() as connection:
        ids = {number for some in batched(translation_ids, _BATCH) for number in links.users(connection, some)}
        for some in batched(sorted(ids), _BATCH):
            follow_translations(connection, some, urgent=True)
    apply_urgent(app)

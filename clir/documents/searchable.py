"""Stage one: detect the language, analyse, and queue the documents for the index."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.documents.passages import cut, of_documents, passage_id
from clir.search.index import updates
from clir.search.index.counts import Tally
from clir.search.index.word_lists import store_words
from clir.store.tables.documents import documents, passages
from clir.text import analysis
from clir.text.detect import detect

if TYPE_CHECKING:
    from clir.app import Clir

SIGNATURE = str(analysis.VERSION)
_d = documents.c
OLD_ANALYSIS = _d.analysed.not_in(["", SIGNATURE])


def make_searchable(app: Clir, ids: Sequence[int]) -> None:
    """Safe to repeat. The documents can be found once `updates.apply_pending` has run."""
    due = sa.select(_d.id, _d.digest, _d.collection_id, _d.lang, _d.title, _d.summary, _d.text)
    with app.db.read() as connection:
        found = connection.execute(due.where(_d.id.in_(ids), _d.analysed != SIGNATURE)).all()
    analysed = {(row[0], row[1]): _analyse(row, app.settings.languages) for row in found}
    rows = [row for document in analysed.values() for row in document]
    tally = Tally().add(rows)
    new_words = app.vocabulary.new_words(rows)
    with app.db.write() as connection:
        # Whatever was changed, deleted or analysed by someone else in the meantime is left alone.
        still_due = sa.select(_d.id, _d.digest, _d.encoded).where(_d.id.in_(ids), _d.analysed != SIGNATURE)
        current = [
            row for row in connection.execute(still_due.order_by(_d.id).with_for_update()) if row[:2] in analysed
        ]
        if not current:
            return
        if len(current) < len(analysed):
            rows = [row for document in current for row in analysed[document[:2]]]
            tally = Tally().add(rows)
        changed = [document.id for document in current]
        old = connection.execute(passages.delete().where(of_documents(changed)).returning(passages)).mappings().all()
        if old:
            _keep_vectors(old, [row for document in current if document.encoded for row in analysed[document[:2]]])
        connection.execute(passages.insert(), rows)
        by_language = defaultdict(list)
        for document in current:
            by_language[analysed[document[:2]][0]["lang"]].append(document.id)
        for lang, members in by_language.items():
            connection.execute(documents.update().where(_d.id.in_(members)).values(lang=lang, analysed=SIGNATURE))
        store_words(connection, new_words)
        tally.add(old, sign=-1).store(connection)
        updates.queue(connection, changed, {row["lang"] for row in old})
        updates.follow_translations(connection, changed if old else [])


def _analyse(document: sa.Row[*tuple[Any, ...]], languages: Sequence[str]) -> list[dict[str, Any]]:
    number, _, collection_id, lang, title, summary, text = document
    lang = lang or detect(f"{title}\n{text}", languages)
    rows = []
    for n, (start, stop) in enumerate(cut(text)):
        words, terms, extras = analysis.analyse(
            text[start:stop] if n else f"{title}\n\n{text[:stop]}\n\n{summary}", lang
        )
        rows.append(
            {
                "id": passage_id(number, n),
                "collection_id": collection_id,
                "lang": lang,
                "start": start,
                "stop": stop,
                "terms": terms,
                "extras": extras,
                "words": words,
                "translated": "",
                "encoder": "",
                "vectors": None,
            }
        )
    return rows


def _keep_vectors(old: Sequence[sa.RowMapping], same_text: Sequence[dict[str, Any]]) -> None:
    """A new analysis of the same text needs no new vectors."""
    vectors = {row["id"]: {"encoder": row["encoder"], "vectors": row["vectors"]} for row in old}
    for row in same_text:
        row.update(vectors.get(row["id"], {}))

"""Stage three: each title and summary in every reading language, to be shown and searched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from clir.documents import links, searchable
from clir.documents.passages import cut, passage_id
from clir.search.index import updates
from clir.search.index.records import translated_term
from clir.store.tables.documents import documents
from clir.text import summary
from clir.text.languages import Pair
from clir.translation import cache
from clir.translation.model import PROCESSED, Kind, Translation, Untranslated, digest

if TYPE_CHECKING:
    from clir.app import Clir

_LIGHTEST_TERM = 0.3
_d = documents.c


@dataclass(slots=True)
class _Made:
    links: dict[tuple[int, str, str], int] = field(default_factory=dict)
    """A translation's id, by document, language and part."""
    terms: dict[int, str] = field(default_factory=lambda: defaultdict(str))
    """From processed translation, by passage."""
    replaced: list[int] = field(default_factory=list)
    provisional: set[int] = field(default_factory=set)


def pairs_from(app: Clir, lang: str) -> list[Pair]:
    return [Pair(lang, target) for target in app.settings.reading_languages if target != lang]


def signature(app: Clir, lang: str) -> str:
    """Changes when the documents of this language are worth translating again."""
    pairs = [(str(pair), app.translator.signature(pair)) for pair in pairs_from(app, lang)]
    return digest(f"{summary.VERSION} {searchable.SIGNATURE} {app.settings.translate_whole_documents} {pairs}")[:10]


def add_summaries(app: Clir, ids: Sequence[int], urgent: bool = False) -> int:
    """Safe to repeat. Returns how many documents are still due because an engine failed."""
    columns = sa.select(_d.id, _d.digest, _d.collection_id, _d.lang, _d.summarised, _d.title, _d.summary, _d.text)
    with app.db.read() as connection:
        found = connection.execute(columns.where(_d.id.in_(ids), _d.analysed == searchable.SIGNATURE)).all()
    signatures = {lang: signature(app, lang) for lang in {row.lang for row in found}}
    groups = defaultdict(list)
    for row in found:
        if row.summarised != signatures[row.lang]:
            groups[row.collection_id, row.lang].append(row)
    return sum(
        _store(app, rows, _translate(app, rows, lang, collection_id), signatures[lang], urgent)
        for (collection_id, lang), rows in groups.items()
    )


def _translate(app: Clir, rows: Sequence[sa.Row[*tuple[Any, ...]]], lang: str, collection_id: int) -> _Made:
    parts: dict[Kind, dict[int, str]] = {
        "title": {row.id: row.title for row in rows if row.title.strip()},
        "summary": {row.id: text for row in rows if (text := summary.summary_of(row.title, row.text, row.summary))},
    }
    made = _Made()
    for pair in pairs_from(app, lang):
        for part, texts in parts.items():
            outcomes = app.translator.attempt(list(texts.values()), pair, kind=part, collection_id=collection_id)
            with app.db.read() as connection:  # a rejected translation stays linked, for the reviewer to correct
                rejected = cache.find(
                    connection, [one.source for one in outcomes if isinstance(one, Untranslated)], pair
                )
            for document, outcome in zip(texts, outcomes, strict=True):
                if outcome.provisional:
                    made.provisional.add(document)
                if isinstance(outcome, Translation) and outcome.id:
                    made.links[document, pair.target, part] = outcome.id
                    made.replaced += [outcome.id] * outcome.changed
                elif outcome.source in rejected:
                    made.links[document, pair.target, part] = rejected[outcome.source].id
        for passage, terms in _processed_terms(app, rows, parts, pair).items():
            made.terms[passage] += "".join(translated_term(term, pair.target) + " " for term in terms)
    return made


def _processed_terms(
    app: Clir, rows: Sequence[sa.Row[*tuple[Any, ...]]], parts: dict[Kind, dict[int, str]], pair: Pair
) -> dict[int, list[str]]:
    """Index terms from processed translation, by passage. They are searched and never shown."""
    engine: Any = app.translator.roster.ready(PROCESSED, pair)
    found: dict[int, list[str]] = defaultdict(list)
    for row in rows if engine or app.settings.process_summaries else ():
        text = "\n\n".join(texts[row.id] for texts in parts.values() if row.id in texts)
        weights = app.translator.weighted_terms(text, pair, "summary", collection_id=row.collection_id)
        found[passage_id(row.id)] += [term for term, weight in weights.items() if weight >= _LIGHTEST_TERM]
        if engine and app.settings.translate_whole_documents:
            for n, (start, stop) in enumerate(cut(row.text)):
                found[passage_id(row.id, n)] += engine.document_terms(row.text[start:stop], pair)
    return found


def _store(app: Clir, rows: Sequence[sa.Row[*tuple[Any, ...]]], made: _Made, made_with: str, urgent: bool) -> int:
    digests = {row.id: row.digest for row in rows}
    with app.db.write() as connection:
        stored = sa.select(_d.id, _d.digest).where(_d.id.in_(digests)).order_by(_d.id).with_for_update()
        current = {number for number, digest in connection.execute(stored) if digests[number] == digest}
        links.replace(connection, current, made.links)
        done = documents.update().where(_d.id.in_(current - made.provisional))
        connection.execute(done.values(summarised=made_with))
        updates.follow_translations(connection, sorted(current), urgent, made.terms)
        updates.follow_translations(connection, sorted(links.users(connection, made.replaced) - current))
    return len(current & made.provisional)

"""The front page and the results."""

from __future__ import annotations

from typing import Annotated

import sqlalchemy as sa
from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from clir import reading
from clir.errors import ClirError
from clir.search.display import present
from clir.search.model import DEEPEST_HIT, Results
from clir.store import state
from clir.store.tables.documents import documents
from clir.text.languages import Pair
from clir.text.normalise import printable
from webapp import searching
from webapp.access.visitor import clir, visible_collections
from webapp.languages import interface_language, reading_language
from webapp.parameters import Language, Name, RowNumber, SearchParameters, from_address, split
from webapp.portal.address import Address
from webapp.portal.area import blueprint
from webapp.portal.understood import understood
from webapp.searching import desk, turn_to_translate

_MOST_FACET_VALUES = 12


@blueprint.get("/")
def search() -> ResponseReturnValue:
    if not printable(request.args.get("q", "")).strip():
        return _front_page()
    if "on" in request.args or "term" in request.args:
        return redirect(str(_corrected_address()), 303)
    asked = from_address(SearchParameters)
    results = searching.search(asked, prior=interface_language(), reading=reading_language(), facets=True)
    if not (results.total or _documents_by_language()):
        return _front_page()
    with state.pinned(clir().db):
        return _results_page(asked, results)


def _results_page(asked: SearchParameters, results: Results) -> str:
    untranslated = {hit.lang for hit in results.hits if hit.lang != results.reading and not hit.translated}
    return render_template(
        "portal/results.html",
        asked=asked,
        results=results,
        address=Address(request.args.items(multi=True)),
        understood=understood(results, asked.add, desk().back_translator),
        correction=desk().suggester.correct(results, visible_collections()),
        facets=_facets(results, asked),
        last_page=min(-(-results.total // asked.limit), DEEPEST_HIT // asked.limit),
        translatable={lang for lang in untranslated if reading.can_translate(clir(), Pair(lang, results.reading))},
        settings=clir().settings,
    )


def _documents_by_language() -> dict[str, int]:
    counts = clir().vocabulary.snapshot().counts(visible_collections())
    return {lang: counts[lang].documents for lang in sorted(counts, key=lambda lang: -counts[lang].documents)}


def _front_page() -> str:
    return render_template("portal/front.html", counts=_documents_by_language(), settings=clir().settings)


def _corrected_address() -> Address:
    """A form can only add to the address, so undoing a choice and adding a term come here to be written properly."""
    undone = request.args.getlist("on")
    kept = [pair for pair in request.args.items(multi=True) if not (pair[0] in ("off", "add") and pair[1] in undone)]
    if term := " ".join(printable(request.args.get("term", "")).split()):
        if not (word := request.args.get("word")):
            raise ClirError("say which word of the query it translates")
        kept = [pair for pair in kept if pair != ("off", f"{word}:{term}")] + [("add", f"{word}:{term}")]
    return Address(kept)


def _facets(results: Results, asked: SearchParameters) -> dict[str, list[tuple[str, int, bool]]]:
    """Each value with its count and whether it is chosen. One that could not narrow anything is left out."""
    chosen = [split(one) for one in asked.filter]
    shown = {}
    for facet in dict.fromkeys(["lang", "collection", *map(str.lower, clir().settings.facets), "year", *dict(chosen)]):
        found = results.facets.get(facet, {})
        values = sorted(found, reverse=True) if facet == "year" else list(found)
        values = list(dict.fromkeys(values[:_MOST_FACET_VALUES] + [value for name, value in chosen if name == facet]))
        rows = [(value, found.get(value, 0), (facet, value) in chosen) for value in values]
        if any(picked or count < results.total or facet == "lang" for _, count, picked in rows):
            shown[facet] = rows
    return shown


class Awaited(BaseModel):
    n: list[RowNumber] = Field(max_length=100)
    lang: Language


@blueprint.get("/translated")
def translated() -> str:
    """The titles and summaries that have arrived since the page was shown."""
    awaited, d = from_address(Awaited), documents.c
    visible = visible_collections()
    with clir().db.read() as connection:
        rows = connection.execute(sa.select(d.id, d.collection_id).where(d.id.in_(awaited.n)))
        arrived = present.translated(connection, [row.id for row in rows if row.collection_id in visible], awaited.lang)
    desk().notes.seen(number for one in arrived.values() for number in one.ids)
    return render_template("portal/arrived.html", arrived=arrived)


class Unexplained(BaseModel):
    term: list[Annotated[Name, Field(max_length=100)]] = Field(max_length=40)
    source: Language
    target: Language


@blueprint.get("/meanings")
def meanings() -> dict[str, str]:
    """Back-translations that need an engine. The page does not wait for them."""
    asked = from_address(Unexplained)
    if not clir().translator.has_engines(pair := Pair(asked.source, asked.target)):
        return {}
    with turn_to_translate():
        return desk().back_translator.by_engine(asked.term, pair)

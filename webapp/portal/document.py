"""A document beside its translation."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from pydantic import BaseModel, Field

from clir import reading
from clir.errors import ClirError, NotFoundError, UnavailableError
from clir.reading import Sentence, Stored
from clir.review import suggestions
from clir.search.display.highlight import Highlighter
from clir.search.model import Search
from clir.search.similar import similar
from clir.text.languages import Pair
from clir.text.normalise import printable
from clir.translation.model import Outcome, Translation
from webapp.access.limits import limited
from webapp.access.visitor import clir, visible_collections
from webapp.languages import interface_language, reading_language
from webapp.parameters import Language, Paired, RowNumber, from_address, split
from webapp.portal.area import blueprint, marked
from webapp.searching import desk, may_pay, turn_to_translate


class Place(BaseModel):
    q: str | None = Field(None, max_length=2000)
    lang: Language | None = None
    off: list[Paired] = Field([], max_length=200)
    add: list[Paired] = Field([], max_length=50)
    """The search that led here, whose matches are marked."""
    into: Language | None = None
    at: RowNumber = 0
    """An offset in the text, whose part is shown unless `part` says otherwise."""
    part: RowNumber | None = None
    thanks: RowNumber | None = None


@dataclass(frozen=True, slots=True)
class View:
    document: Stored
    place: Place
    lang: str
    part: int
    sentences: Sequence[Sentence]

    @classmethod
    def of(cls, number: int) -> View:
        document, place = reading.by_number(clir(), number, visible_collections()), from_address(Place)
        readable = clir().settings.reading_languages
        lang = next(
            code for code in (place.into, reading_language(), interface_language(), *readable) if code in readable
        )
        part = place.part or reading.part_of(document.sentence_at(place.at))
        return cls(document, place, lang, part, document.part(part))

    def url(self, endpoint: str = ".document", **changes: Any) -> str:
        kept = self.place.model_dump(include={"q", "lang", "off", "add", "at"}, exclude_defaults=True)
        kept |= {"into": self.lang, "part": self.part if self.document.parts > 1 else None}
        return url_for(endpoint, number=self.document.number, **kept | changes)

    @property
    def results_url(self) -> str:
        """The very page that the reader came from, if the browser says."""
        came_from = request.referrer or ""
        search = self.place.model_dump(include={"q", "lang", "off", "add"})
        return came_from if came_from.startswith(request.root_url + "?") else url_for(".search", **search)

    @property
    def translatable(self) -> bool:
        return self.lang != self.document.lang and reading.can_translate(clir(), Pair(self.document.lang, self.lang))

    def ready(self) -> dict[int, Outcome]:
        if self.lang == self.document.lang:
            return {}
        return reading.ready(clir(), self.document, self.sentences, self.lang, may_pay())


@blueprint.get("/documents/<int:number>")
def document(number: int) -> str:
    view = View.of(number)
    return _page(view, view.ready())


@blueprint.post("/documents/<int:number>/translation")
@limited("240/minute")
def translate(number: int) -> str:
    """The script asks for a few sentences at a time. Without it, a button asks for the whole part."""
    view, named = View.of(number), request.form.getlist("n", int)
    ready = view.ready()
    due = [one for one in view.sentences if one.number not in ready and (one.number in named or not named)]
    if due:
        with turn_to_translate():
            ready |= reading.translate(clir(), view.document, due, view.lang, may_pay())
    if not named:
        return _page(view, ready)
    asked_for = {number: outcome for number, outcome in ready.items() if number in named}
    _note_seen(asked_for)
    return render_template("portal/translated.html", view=view, translations=asked_for)


@blueprint.post("/documents/<int:number>/sentences/<int:sentence>")
@limited("20/minute")
def suggest(number: int, sentence: int) -> ResponseReturnValue:
    view, text = View.of(number), request.form.get("text", "")
    ready = view.ready()
    current = ready.get(sentence)
    if not (isinstance(current, Translation) and current.id):
        raise NotFoundError("the sentence has no translation to improve")
    try:
        suggestions.suggest(clir(), current.id, text, author=current_user.name, visible=visible_collections())
    except UnavailableError:
        raise
    except ClirError as error:
        return _page(view, ready, refused={"sentence": sentence, "text": text, "why": str(error)}), 400
    return redirect(view.url(thanks=sentence, _anchor=f"s{sentence}"), 303)


def _note_seen(translations: Mapping[int, Outcome]) -> None:
    desk().notes.seen(one.id for one in translations.values() if isinstance(one, Translation) and one.id)


def _page(view: View, translations: Mapping[int, Outcome], refused: Mapping[str, object] | None = None) -> str:
    _note_seen(translations)
    try:
        highlighter, related = _highlighter(view), similar(clir(), view.document, view.lang, visible_collections())
    except UnavailableError:  # a document can be read without the index
        highlighter, related = None, []
    originals = {}
    for sentence in view.sentences:
        marks = highlighter.marks(sentence.text) if highlighter else []
        originals[sentence.number] = marked(sentence.text, [mark[:2] for mark in marks], [mark.word for mark in marks])
    body = [sentence for sentence in view.sentences if sentence.number]
    starts = [n for n, sentence in enumerate(body) if sentence.opens_paragraph]
    return render_template(
        "portal/document.html",
        view=view,
        paragraphs=[body[first:last] for first, last in itertools.pairwise([*starts, len(body)])],
        originals=originals,
        translations=translations,
        refused=refused,
        related=related,
        settings=clir().settings,
    )


def _highlighter(view: View) -> Highlighter | None:
    place, lang = view.place, view.document.lang
    if not (place.q and printable(place.q).strip()):
        return None
    search = Search(
        place.q,
        place.lang,
        visible=visible_collections(),
        filters={"lang": [lang]},
        off=list(map(split, place.off)),
        added=list(map(split, place.add)),
        paid=False,
    )
    outcome = clir().searcher.rank(search)
    phrases = [clause.text for clause in outcome.parsed.required if clause.quoted]
    return Highlighter(outcome.plans[lang], phrases) if lang in outcome.plans else None

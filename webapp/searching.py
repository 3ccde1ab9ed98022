"""Searching and translating on a visitor's behalf, for the portal and the API alike."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import current_app
from flask_login import current_user

from clir.app import Clir
from clir.errors import UnavailableError
from clir.search.display.back_translation import BackTranslator
from clir.search.model import Results
from clir.search.suggest import Suggester
from webapp.access.visitor import clir, visible_collections
from webapp.notes import Notes
from webapp.parameters import SearchParameters


class Desk:
    """What one web process keeps between requests."""

    def __init__(self, app: Clir) -> None:
        self.notes = Notes(app)
        self.suggester = Suggester(app)
        self.back_translator = BackTranslator(app)
        self.translating = threading.Semaphore(app.settings.web_threads // 2)


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def may_pay() -> bool:
    return bool(current_user.is_authenticated)


def search(asked: SearchParameters, **overrides: Any) -> Results:
    app = clir()
    results = app.search(asked.q, **asked.options() | overrides, visible=visible_collections(), paid=may_pay())
    shown = [number for hit in results.hits if hit.translated for number in hit.translated.ids]
    desk().notes.seen(shown + [translation.id for translation in results.translations if translation.id])
    if results.reading in app.settings.reading_languages:
        desk().notes.wanted(hit.number for hit in results.hits if hit.lang != results.reading and not hit.translated)
    if not (results.total or asked.collection or asked.filter or asked.off) and asked.translate:
        desk().notes.missed(asked.q, results.lang)
    return results


@contextmanager
def turn_to_translate() -> Iterator[None]:
    """Translating is slow, so it may not take the threads that searches need."""
    if not desk().translating.acquire(blocking=False):
        raise UnavailableError("the translation engines are busy: try again in a moment")
    try:
        yield
    finally:
        desk().translating.release()

"""Getting what the stored documents need onto this host, so that no search has to wait for it."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from clir.documents.summaries import pairs_from
from clir.errors import ClirError

if TYPE_CHECKING:
    from clir.app import Clir


def languages(app: Clir) -> list[str]:
    return list(app.vocabulary.snapshot().counts(None))


def fetch_translation_models(app: Clir) -> None:
    """Summaries go into the reading languages, and queries come from them."""
    pairs = [pair for lang in languages(app) for pair in pairs_from(app, lang)]
    app.translator.download_defaults([*pairs, *(pair.reverse for pair in pairs)])


def fetch_all(app: Clir) -> None:
    if "ja" in languages(app):
        app.jmdict.prepare()
    if languages(app):
        with suppress(ClirError):  # a job's note and `clir doctor` say why
            app.prepare_encoder()
        fetch_translation_models(app)

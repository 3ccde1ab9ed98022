"""Processed translation (Magdy and Jones) on demand: stop words out and stems in, and index terms as the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clir.errors import UnavailableError
from clir.text import analysis
from clir.text.languages import Pair
from clir.text.normalise import printable
from clir.translation.model import PROCESSED, Outcome, Translation, Untranslated

if TYPE_CHECKING:
    from clir.app import Clir


def index_terms(app: Clir, texts: Sequence[str], pair: Pair, engine: str | None, strategy: str | None) -> list[Outcome]:
    """From the engine that was trained on such text if there is one, and otherwise from the others."""
    translator = app.translator
    if engine == PROCESSED or (engine is None and translator.roster.ready(PROCESSED, pair)):
        sources = [printable(text).strip() for text in texts]
        replies, failure = translator.roster.route_named(PROCESSED, pair).answers(list(filter(None, sources)))
        if failure:
            raise UnavailableError(f"engine {failure}")
        return [
            Translation(source, reply.text, PROCESSED, 0, "", "These are index terms, which are not ranked.")
            if (reply := replies.get(source))
            else Untranslated(source, "it has no terms to translate")
            for source in sources
        ]
    sources = [analysis.process(text, pair.source, stop=True, stem=True) for text in texts]
    return [
        replace(each, text=" ".join(analysis.terms(each.text, pair.target))) if isinstance(each, Translation) else each
        for each in translator.attempt(sources, pair, kind="text", engine=engine, strategy=strategy, store=False)
    ]

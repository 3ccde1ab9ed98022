"""Documents in other languages that are about the same thing: a search for a document's most telling words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from clir.reading import Stored
from clir.search.model import Hit
from clir.text import analysis
from clir.text.frequency import frequencies

if TYPE_CHECKING:
    from clir.app import Clir

_SAMPLE = 6_000
_WORDS = 10
_RAREST = 1e-6
_LEAST_SHARE = 0.6
"""Of the best hit's score."""


def similar(app: Clir, document: Stored, reading: str, visible: Collection[int] | None, limit: int = 4) -> list[Hit]:
    counts = app.vocabulary.snapshot().counts(None if visible is None else frozenset(visible))
    others, words = [lang for lang in counts if lang != document.lang], telling_words(document)
    if not (others and words):
        return []
    # The words may be private, so no engine sees them and no cache keeps them.
    hits = app.search(
        " ".join(words),
        lang=document.lang,
        reading=reading,
        visible=visible,
        filters={"lang": others},
        limit=limit,
        syntax=False,
        engines=False,
    ).hits
    return [hit for hit in hits if hit.score >= _LEAST_SHARE * hits[0].score]


def telling_words(document: Stored) -> list[str]:
    """Frequent here and rare in the language at large. The title counts twice."""
    text = f"{document.title}\n{document.title}\n{document.text[:_SAMPLE]}"
    tokens = [token for token in analysis.tokens(text, document.lang) if not token.stop and token.word.isalpha()]
    written = {token.stem: token.word for token in reversed(tokens)}
    usual = frequencies(document.lang)
    worth = {
        written[stem]: (1 + math.log(count)) * -math.log(usual.get(written[stem], _RAREST) * 100)
        for stem, count in Counter(token.stem for token in tokens).items()
    }
    return sorted(worth, key=lambda word: -worth[word])[:_WORDS]

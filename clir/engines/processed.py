"""Translation of index terms into index terms (Magdy and Jones). Its output is searched, and never shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import Candidate
from clir.engines.statistical import unknown_word
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

_DECODED_SHARE = 0.4
"""Of a text's weight; the rest goes to every translation of each of its terms."""


class Processed:
    name = "processed"

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        return self._app.models.version(pair, self.name)

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        """From texts as written to their best terms, joined by spaces."""
        return [Candidate(self.name, " ".join(terms)) if terms else None for terms in self._decode(texts, pair)]

    def document_terms(self, text: str, pair: Pair) -> list[str]:
        """For a text of any length. No words change places, so it need not be split into sentences."""
        return self._decode([text], pair)[0]

    def weighted_terms(self, text: str, pair: Pair) -> dict[str, float]:
        """The best terms and their alternatives, heaviest first. Each term of the text brings a weight of about 1."""
        from clir.text import analysis

        weights: dict[str, float] = defaultdict(float)
        for term in self.document_terms(text, pair):
            weights[term] += _DECODED_SHARE
        if lexicon := self._app.models.lexicon(pair):
            for source in analysis.terms(text, pair.source):
                translations = lexicon.translations(source) or dict.fromkeys(self._unknown(pair, source), 1.0)
                for term, weight in translations.items():
                    weights[term] += (1 - _DECODED_SHARE) * weight
        return dict(sorted(weights.items(), key=lambda item: -item[1]))

    def _decode(self, texts: Sequence[str], pair: Pair) -> list[list[str]]:
        from clir.corpus.decoding.decoder import decoder
        from clir.corpus.decoding.limits import processed_limits
        from clir.text import analysis

        if not (model := self._app.models.open(pair, self.name, decoder)):
            return [[] for _ in texts]
        sentences = [analysis.terms(text, pair.source) for text in texts]
        return model.translate(sentences, processed_limits(pair), partial(self._unknown, pair))

    def _unknown(self, pair: Pair, term: str) -> list[str]:
        from clir.text import analysis

        if entries := self._app.lexicon.lookup(term, pair):
            return entries[0].key.split()[:20]
        guess = unknown_word(self._app.lexicon, pair, term)
        return guess if guess == [term] else analysis.terms(" ".join(guess), pair.target)

"""Translation of index terms into index terms (Magdy and Jones). Its output is searched, and never shown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from clir.engines.base import Candidate
from clir.engines.trained import Trained
from clir.text import analysis
from clir.text.languages import Pair

_DECODED_SHARE = 0.4
"""Of a text's weight; the rest goes to every translation of each of its terms."""


class Processed(Trained):
    name = "processed"

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        """From texts as written to their best terms, joined by spaces."""
        return [Candidate(self.name, " ".join(terms)) if terms else None for terms in self._decode(texts, pair)]

    def document_terms(self, text: str, pair: Pair) -> list[str]:
        """For a text of any length. No words change places, so it need not be split into sentences."""
        return self._decode([text], pair)[0]

    def weighted_terms(self, text: str, pair: Pair) -> dict[str, float]:
        """The best terms and their alternatives, heaviest first. Each term of the text brings a weight of about 1."""
        weights: dict[str, float] = defaultdict(float)
        for term in self.document_terms(text, pair):
            weights[term] += _DECODED_SHARE
        if lexicon := self._app.models.lexicon(pair):
            for source in analysis.terms(text, pair.source):
                translations = lexicon.translations(source) or dict.fromkeys(self._fallback(pair)(source), 1.0)
                for term, weight in translations.items():
                    weights[term] += (1 - _DECODED_SHARE) * weight
        return dict(sorted(weights.items(), key=lambda item: -item[1]))

    def _decode(self, texts: Sequence[str], pair: Pair) -> list[list[str]]:
        from clir.corpus.terms.decoder import TermDecoder

        if not (model := self._app.models.open(pair, self.name, TermDecoder)):
            return [[] for _ in texts]
        sentences = [analysis.terms(text, pair.source) for text in texts]
        return model.translate(sentences, self._fallback(pair))

    def _fallback(self, pair: Pair) -> Callable[[str], list[str]]:
        from clir.corpus.sentences.unknown import unknown_term

        return partial(unknown_term, self._app.lexicon, pair)

"""Phrase-based statistical translation, trained on the operator's corpus."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Candidate
from clir.engines.trained import Trained
from clir.text.languages import Pair


class Statistical(Trained):
    name = "statistical"

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        from clir.corpus.phrases.decoder import decoder
        from clir.corpus.phrases.recipes import ordinary_limits

        if not (model := self._app.models.open(pair, self.name, decoder)):
            return [None] * len(texts)
        made = model.translate(self._sentences(texts, pair), ordinary_limits(pair), self._fallback(pair))
        return self._candidates(texts, made, pair)

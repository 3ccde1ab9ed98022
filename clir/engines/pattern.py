"""Translation by transfer patterns from the operator's corpus: HPAT."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Candidate
from clir.engines.trained import Trained
from clir.text.languages import Pair


class Pattern(Trained):
    name = "pattern"

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        from clir.corpus.patterns.model import Patterns
        from clir.corpus.phrases.decoder import decoder

        models = self._app.models
        patterns, lender = models.open(pair, self.name, Patterns), models.open(pair, "statistical", decoder)
        if not (patterns and lender):
            return [None] * len(texts)
        made = [patterns.translate(tokens, lender, self._fallback(pair)) for tokens in self._sentences(texts, pair)]
        return self._candidates(texts, made, pair)

"""Translation by transfer patterns from the operator's corpus: HPAT."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import Candidate
from clir.engines.statistical import unknown_word
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir


class Pattern:
    name = "pattern"

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        versions = [self._app.models.version(pair, part) or "" for part in (self.name, "statistical")]
        return " ".join(versions) if all(versions) else None

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        from clir.corpus import tokenise
        from clir.corpus.decoding.decoder import decoder
        from clir.corpus.paraphrases import paraphrases
        from clir.corpus.patterns.transfer import Patterns

        models = self._app.models
        patterns, norms = models.open(pair, self.name, Patterns), models.open(pair, self.name, paraphrases)
        if not (patterns and norms and (lender := models.open(pair, "statistical", decoder))):
            return [None] * len(texts)

        def translate(text: str) -> Candidate | None:
            source = norms.normalise(tokenise.split(text, pair.source))
            made = patterns.translate(source, lender, partial(unknown_word, self._app.lexicon, pair))
            return (
                Candidate(self.name, tokenise.match_case(tokenise.detokenise(made, pair.target), text))
                if made
                else None
            )

        return list(map(translate, texts))

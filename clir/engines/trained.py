"""What the engines that are trained on the operator's corpus share.

Every search makes them, so they import the code that translates only when they are asked to.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from clir.corpus.models import PARTS
from clir.engines.base import Candidate
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

_MOST_UNKNOWN = 0.3
"""Of a sentence's words. Above this, chrF on held-out pairs is about that of a gloss, whatever the corpus's size."""


class Trained:
    name: str

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        """Approvals leave it alone, or each review would send every stored translation through the engines again."""
        versions = [self._app.models.version(pair, part) or "" for part in (self.name, *PARTS[self.name].borrows)]
        return " ".join(versions) if all(versions) else None

    def is_guessing(self, text: str, pair: Pair) -> bool:
        """Whether the corpus lacks so many of the words that the output would only look like a translation."""
        from clir.corpus.phrases.decoder import decoder

        if not (model := self._app.models.open(pair, "statistical", decoder)):
            return False
        words = [token.lower() for token in self._sentences([text], pair)[0] if token.isalpha()]
        unknown = (model.vocabulary.numbers(words) == len(model.vocabulary)).sum()
        return bool(unknown > (0 if self._app.models.is_small(pair, self.name) else _MOST_UNKNOWN * len(words)))

    def _sentences(self, texts: Sequence[str], pair: Pair) -> list[list[str]]:
        """Their tokens, normalised as the corpus was."""
        from clir.corpus.sentences.paraphrases import paraphrases
        from clir.corpus.sentences.tokenise import split

        norms = self._app.models.open(pair, self.name, paraphrases)
        return [norms.normalise(split(text, pair.source)) if norms else [] for text in texts]

    def _fallback(self, pair: Pair) -> Callable[[str], list[str]]:
        from clir.corpus.sentences.unknown import unknown_word

        return partial(unknown_word, self._app.lexicon, pair)

    def _candidates(self, texts: Sequence[str], made: Sequence[list[str]], pair: Pair) -> list[Candidate | None]:
        from clir.corpus.sentences.tokenise import written

        return [
            Candidate(self.name, written(tokens, pair.target, text)) if tokens else None
            for text, tokens in zip(texts, made, strict=True)
        ]

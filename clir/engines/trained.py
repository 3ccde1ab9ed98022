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


class Trained:
    name: str

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        """Approvals leave it alone, or each review would send every stored translation through the engines again."""
        versions = [self._app.models.version(pair, part) or "" for part in (self.name, *PARTS[self.name].borrows)]
        return " ".join(versions) if all(versions) else None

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

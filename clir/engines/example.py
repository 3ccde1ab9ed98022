"""A translation memory that adapts: the nearest example in the operator's corpus, with its differences replaced."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import Candidate
from clir.engines.trained import Trained
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.corpus.examples.adaptation import Match
    from clir.corpus.examples.analogy import Analogy, Answer
    from clir.corpus.examples.approved import Approvals


class Example(Trained):
    name = "example"

    def __init__(self, app: Clir) -> None:
        super().__init__(app)
        self._approvals: dict[Pair, Approvals] = {}

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        if not (analogy := self.analogy(pair)):
            return [None] * len(texts)
        answers = map(analogy.translate, self._sentences(texts, pair))
        return [answer and self._candidate(answer, text, pair) for text, answer in zip(texts, answers, strict=True)]

    def is_guessing(self, text: str, pair: Pair) -> bool:
        """It answers only where an example is near."""
        return False

    def analogy(self, pair: Pair) -> Analogy | None:
        from clir.corpus.examples.analogy import Analogy
        from clir.corpus.examples.approved import Approvals
        from clir.corpus.examples.model import examples
        from clir.corpus.patterns.model import Patterns
        from clir.corpus.phrases.decoder import decoder
        from clir.corpus.sentences.paraphrases import paraphrases
        from clir.corpus.sentences.unknown import unknown_word

        models, lexicon = self._app.models, self._app.lexicon
        trained, norms = models.open(pair, self.name, examples), models.open(pair, self.name, paraphrases)
        patterns, lender = models.open(pair, "pattern", Patterns), models.open(pair, "statistical", decoder)
        if not (trained and norms and patterns and lender):
            return None
        if not trained.is_aligned:
            lexicon = lexicon.without(models)
        approvals = self._approvals.get(pair)
        if approvals is None or approvals.trained is not trained:
            approvals = self._approvals[pair] = Approvals(self._app.db, trained, norms)
        return Analogy(trained, approvals.current(), patterns, lender, lexicon, partial(unknown_word, lexicon, pair))

    def _candidate(self, answer: Answer, source: str, pair: Pair) -> Candidate:
        from clir.corpus.examples.adaptation import capitalised
        from clir.corpus.sentences.tokenise import written

        first, *rest = answer.tokens
        tokens = [capitalised(first) if answer.matches[0].target[0].istitle() else first, *rest]
        note = "; ".join(_described(match, pair) for match in answer.matches)
        furthest = max(match.distance for match in answer.matches)
        return Candidate(self.name, written(tokens, pair.target, source), f"from {note}", 1 - 2 * furthest)


def _described(match: Match, pair: Pair) -> str:
    from clir.corpus.sentences.tokenise import detokenise, written

    target = detokenise(match.target, pair.target)
    source = written(match.source.tokens, pair.source, target)
    return f"the {'approved ' * match.approved}example {source} → {target} (distance {match.distance:.2f})"

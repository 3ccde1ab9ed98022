"""Phrase-based statistical translation, trained on the operator's corpus."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import Candidate
from clir.text.languages import Pair, language

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.lexicon.base import Source


class Statistical:
    name = "statistical"

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        return self._app.models.version(pair, self.name)

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        from clir.corpus import tokenise
        from clir.corpus.decoding.decoder import decoder
        from clir.corpus.decoding.limits import ordinary_limits
        from clir.corpus.paraphrases import paraphrases

        model, norms = (
            self._app.models.open(pair, self.name, decoder),
            self._app.models.open(pair, self.name, paraphrases),
        )
        if not (model and norms):
            return [None] * len(texts)
        sentences = [norms.normalise(tokenise.split(text, pair.source)) for text in texts]
        translated = model.translate(sentences, ordinary_limits(pair), partial(unknown_word, self._app.lexicon, pair))
        return [
            Candidate(self.name, tokenise.match_case(tokenise.detokenise(tokens, pair.target), text))
            if tokens
            else None
            for text, tokens in zip(texts, translated, strict=True)
        ]


def unknown_word(lexicon: Source, pair: Pair, token: str) -> list[str]:
    """Tokens for one that the corpus lacks: the lexicon's best, or a Japanese word's reading, or the token itself."""
    from clir.corpus import tokenise
    from clir.text import analysis, japanese, romaji, words

    written_in = words.script(token)
    if not token.isalpha() or written_in not in (language(pair.source).script, None):
        return [token]
    key = " ".join(analysis.terms(token, pair.source))
    if key and (entries := lexicon.lookup(key, pair)):
        return tokenise.split(entries[0].text, pair.target)[:20]
    if pair.source != "ja" or language(pair.target).script != "Latin":
        return [token]
    if not key:  # a particle or an ending
        return []
    reading = romaji.romanise("".join(found.reading or found.surface for found in japanese.morphemes(token)))
    return [romaji.fold(reading).capitalize() or token]

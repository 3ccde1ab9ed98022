"""What to write for a word that the corpus lacks."""

from __future__ import annotations

from clir.corpus.sentences import tokenise
from clir.lexicon.base import Source
from clir.text import analysis, japanese, romaji, words
from clir.text.languages import Pair, language

_MOST_TOKENS = 20


def unknown_word(lexicon: Source, pair: Pair, token: str) -> list[str]:
    """Its tokens: the lexicon's best, or a Japanese word's reading, or the token itself."""
    if not token.isalpha() or words.script(token) not in (language(pair.source).script, None):
        return [token]
    key = " ".join(analysis.terms(token, pair.source))
    if key and (entries := lexicon.lookup(key, pair)):
        return tokenise.split(entries[0].text, pair.target)[:_MOST_TOKENS]
    if pair.source != "ja" or language(pair.target).script != "Latin":
        return [token]
    if not key:  # a particle or an ending
        return []
    reading = romaji.romanise("".join(found.reading or found.surface for found in japanese.morphemes(token)))
    return [romaji.fold(reading).capitalize() or token]


def unknown_term(lexicon: Source, pair: Pair, term: str) -> list[str]:
    """Likewise, from an index term to index terms."""
    if entries := lexicon.lookup(term, pair):
        return entries[0].key.split()[:_MOST_TOKENS]
    guess = unknown_word(lexicon, pair, term)
    return guess if guess == [term] else analysis.terms(" ".join(guess), pair.target)

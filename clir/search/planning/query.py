"""A query as words."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clir.text import analysis, chinese, japanese
from clir.text.frequency import frequencies, split_compound
from clir.text.languages import language

MOST_WORDS = 60
"""Of a longer query, only the rarest words are searched."""
_TOUCHING = re.compile("[- ‐'’]*")
_NEAR = re.compile("[^,;:!?、。]{0,8}")


class Word(NamedTuple):
    start: int
    end: int
    text: str
    """As typed."""
    folded: str
    stem: str
    reading: str = ""
    is_name: bool = False
    joined: bool = False
    """Whether a hyphen ties it to the next word."""
    whole: Word | None = None
    """The compound that this is a part of."""
    stray: bool = False
    """Whether it comes from the engines' translation, and stands for no word of the query."""


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    lang: str
    words: Sequence[Word]
    """Without stop words; the parts of compounds come after all the others."""

    @classmethod
    @functools.lru_cache(maxsize=32)  # a page asks again for the query that it has just searched for
    def of(cls, text: str, lang: str) -> Query:
        tokens = [token for token in analysis.tokens(text, lang) if not token.stop]
        common = frequencies(lang)
        if len(tokens) > MOST_WORDS:
            distinct = {token.stem: token for token in reversed(tokens)}.values()
            tokens = sorted(sorted(distinct, key=lambda t: (t.word.isdigit(), common.get(t.word, 0)))[:MOST_WORDS])
        words, parts = [], []
        for token in tokens:
            typed = text[token.start : token.end]
            is_name = token.is_name or (typed[0].isupper() and lang != "de" and common.get(token.word, 0) < 3e-5)
            joined = text[token.end : token.end + 1] in ("-", "‐")
            folded = chinese.simplified(token.word) if lang == "zh" else token.word
            words.append(Word(token.start, token.end, typed, folded, token.stem, token.reading, is_name, joined))
            parts += _parts(words[-1], lang)
        return cls(text, lang, words + parts[:MOST_WORDS])

    def language_of(self, words: Sequence[Word]) -> str:
        """The query's, unless these are English in a Japanese query or the reverse."""
        scripts = {"Latin" if word.folded.isascii() else "Han" if word.folded > "\u3040" else None for word in words}
        if scripts == {"Latin"} and self.lang == "ja" and any(word.folded.isalpha() for word in words):
            return "en"
        return "ja" if scripts == {"Han"} and language(self.lang).script == "Latin" else self.lang

    def within(self, start: int, end: int) -> list[Word]:
        return [word for word in self.words if start <= word.start and word.end <= end]

    def spans(self, shortest: int, longest: int, touching: bool = False) -> Iterator[Sequence[Word]]:
        """Runs of neighbouring words. Stop words may stand between them, unless they must be `touching`."""
        for first, word in enumerate(self.words):
            for last in range(first, min(first + longest, len(self.words))):
                if last > first:
                    before, after = self.words[last - 1 : last + 1]
                    gap = self.text[before.end : after.start]
                    if after.whole != word.whole or not (_TOUCHING if touching else _NEAR).fullmatch(gap):
                        break
                if last - first + 1 >= shortest:
                    yield self.words[first : last + 1]


def _parts(word: Word, lang: str) -> list[Word]:
    pieces: Sequence[str] = ()
    if lang == "ja":
        pieces = japanese.parts(word.folded) if not word.folded.isascii() else ()
    elif language(lang).compounds or lang == "zh":
        pieces = split_compound(word.folded, lang, shortest=2 if lang == "zh" else 4)
    found = []
    for piece in pieces:
        tokens = analysis.tokens(piece, lang)
        stem = japanese.term(piece) if lang == "ja" else tokens[0].stem
        found.append(Word(word.start, word.end, piece, piece, stem, "".join(t.reading for t in tokens), whole=word))
    return found

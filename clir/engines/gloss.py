"""Word by word from the lexicon: the last resort."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from clir.engines.base import Candidate
from clir.engines.gloss_order import Word, english_order
from clir.lexicon.base import LONGEST_ENTRY
from clir.text import analysis, japanese, romaji
from clir.text.analysis import Token
from clir.text.languages import UNSPACED, Pair, language

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.lexicon.glossary import Snapshot

_NAME_LIKE = re.compile(r"\S*[\d+#_./@]\S*|\S+[A-Z]\S*")
"""C++, v2.1, USB and iPhone mean the same in every language."""
_LATIN_MARKS = str.maketrans({"。": ". ", "、": ", ", "・": " ", "「": " “", "」": "” ", "『": " “", "』": "” "})
_LATIN_MARKS |= str.maketrans({"（": " (", "）": ") ", "：": ": ", "？": "? ", "！": "! ", "，": ", "})
_UNSPACED_MARKS = {".": "。", ",": "、", "?": "？", "!": "！"}
_LOOSE_SPACE = re.compile(r" (?=[.,:?!)”](?: |$)|[。、？！])|(?<=[(“。、]) ")
_NEGATIONS = {
    "en": ("not", "no", "nor"),
    "ja": ("ない",),
    "fr": ("pas",),
    "de": ("nicht",),
    "es": ("no",),
    "ru": ("не",),
    "ar": ("لا", "لم", "لن"),
}
"""The only stop words that are kept: without them a gloss says the opposite of its source."""


class Unit(NamedTuple):
    """A stretch of the source, and what stands for it."""

    start: int
    end: int
    text: str
    translated: bool = False


class Gloss:
    name = "gloss"

    def __init__(self, app: Clir) -> None:
        self._app = app

    def version(self, pair: Pair) -> str | None:
        return "1"

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        glossary = self._app.glossary.current()
        return [self._gloss(text, pair, glossary) for text in texts]

    def _gloss(self, text: str, pair: Pair, glossary: Snapshot) -> Candidate | None:
        units = list(self._units(text, pair, glossary))
        if not any(unit.translated for unit in units):
            return None
        reorder = pair == ("ja", "en") and any(not unit.text for unit in units)
        glossed = _in_english_order(text, units) if reorder else _in_source_order(text, units, pair)
        glossed = _LOOSE_SPACE.sub("", " ".join(glossed.split()))
        is_sentence = glossed.endswith((".", "?", "!")) and glossed.split()[0].islower()
        return Candidate(self.name, glossed[0].upper() + glossed[1:] if is_sentence else glossed)

    def _units(self, text: str, pair: Pair, glossary: Snapshot) -> Iterator[Unit]:
        tokens = analysis.tokens(text, pair.source)
        fixed = {match.start: match for match in glossary.matches(text, pair)}
        done = 0
        for n, token in enumerate(tokens):
            if token.start < done:
                continue
            if match := fixed.get(token.start):
                unit = Unit(match.start, match.end, match.term.target, translated=True)
            elif token.stop:
                negated = token.word in _NEGATIONS.get(pair.source, ())
                unit = Unit(token.start, token.end, _NEGATIONS.get(pair.target, ("¬",))[0] if negated else "")
            else:
                phrase = [token]
                for following in tokens[n + 1 : n + LONGEST_ENTRY]:
                    if following.stop or following.start in fixed or text[phrase[-1].end : following.start].strip(" -"):
                        break
                    phrase.append(following)
                unit = self._longest_known(text, phrase, pair, glossary)
            done = unit.end
            yield unit

    def _longest_known(self, text: str, phrase: Sequence[Token], pair: Pair, glossary: Snapshot) -> Unit:
        first = phrase[0]
        written = text[first.start : first.end]
        if first.word.isascii() and (language(pair.source).script != "Latin" or _NAME_LIKE.fullmatch(written)):
            return Unit(first.start, first.end, written)
        for length in range(len(phrase), 0, -1):
            if found := self._best(" ".join(token.stem for token in phrase[:length]), pair, glossary):
                return Unit(first.start, phrase[length - 1].end, found, translated=True)
        parts = [self._best(part, pair, glossary) for part in first.parts]
        if parts and all(parts):
            return Unit(first.start, first.end, " ".join(parts), translated=True)
        if pair.source == "ja" and language(pair.target).script == "Latin":
            kana = "".join(morpheme.reading or morpheme.surface for morpheme in japanese.morphemes(written))
            written = written if japanese.KANJI.search(kana) else romaji.fold(romaji.romanise(kana)).capitalize()
        return Unit(first.start, first.end, written)

    def _best(self, key: str, pair: Pair, glossary: Snapshot) -> str:
        forbidden = glossary.forbidden_keys(key, pair)
        return next((entry.text for entry in self._app.lexicon.lookup(key, pair) if entry.key not in forbidden), "")


def _in_source_order(text: str, units: Sequence[Unit], pair: Pair) -> str:
    """Punctuation stays, in the target's style, and words are set apart even in Japanese: they are no sentence."""
    pieces = []
    at = 0
    for unit in units:
        pieces += [_marks(text[at : unit.start], pair) or " ", unit.text]
        at = unit.end
    return "".join([*pieces, _marks(text[at:], pair)])


def _in_english_order(text: str, units: Sequence[Unit]) -> str:
    ending_at = {}
    at = 0
    for morpheme in japanese.morphemes(text):
        at = text.find(morpheme.surface, at) + len(morpheme.surface)
        ending_at[at] = morpheme
    words = []
    at = 0
    for unit in units:
        if marks := text[at : unit.start].translate(_LATIN_MARKS).strip():
            words.append(Word(marks, "", ""))
        _, tag, base, _ = ending_at.get(unit.end, ("", "", "", ""))
        if text[unit.start : unit.end] != "な":  # the copula, but here it only joins an adjective to its noun
            words.append(Word(unit.text, base, tag))
        at = unit.end
    return english_order(words) + text[at:].translate(_LATIN_MARKS)


def _marks(gap: str, pair: Pair) -> str:
    if pair.target in UNSPACED:
        return _UNSPACED_MARKS.get(gap.strip(), gap)
    return gap.translate(_LATIN_MARKS)

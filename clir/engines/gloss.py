"""Word by word from the lexicon: the last resort."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from clir.engines.base import Candidate
from clir.engines.gloss_numbers import english_numbers
from clir.engines.gloss_order import Word, english_order
from clir.lexicon.base import LONGEST_ENTRY
from clir.text import analysis, japanese, romaji
from clir.text.analysis import Token
from clir.text.japanese import Morpheme
from clir.text.languages import UNSPACED, Pair, language

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.lexicon.glossary import Snapshot

Morphemes = Mapping[int, Morpheme]

_CLITIC = re.compile(
    r"(?P<negation>(?<=[^\W\d])(?<!\bca)(?<!\bwo)n['’]t|(?<=n)['’]t)\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b"
)
_BRACKETED = re.compile(r"([(（](?=[^()（）]{0,200}[^\x00-\x7f])[^()（）]{1,200}[)）])")
_PLURAL_SUFFIXES = ("たち", "達")
_NAME_LIKE = re.compile(r"\S*[\d+#_./@]\S*|\S+[A-Z]\S*")
"""C++, v2.1, USB and iPhone mean the same in every language."""
_LATIN_MARKS = str.maketrans({"。": ". ", "、": ", ", "・": " ", "「": " “", "」": "” ", "『": " “", "』": "” "})
_LATIN_MARKS |= str.maketrans({"（": " (", "）": ") ", "：": ": ", "？": "? ", "！": "! ", "，": ", "})
_UNSPACED_MARKS = {".": "。", ",": "、", "?": "？", "!": "！"}
_LOOSE_SPACE = re.compile(r" (?=[.,:?!](?: |$)|[)”。、？！])|(?<=[(“。、]) ")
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
        return "-".join(str(each.id) for each in self._app.dictionaries.current() if each.pair in (pair, pair.reverse))

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        glossary = self._app.glossary.current()
        return [self._gloss(text, pair, glossary) for text in texts]

    def _gloss(self, text: str, pair: Pair, glossary: Snapshot) -> Candidate | None:
        translated = False
        if pair.source == "en":
            text = _CLITIC.sub(lambda clitic: " not" if clitic["negation"] else "", text)
        elif pair == ("ja", "en"):
            plain = unicodedata.normalize("NFKC", text)
            text = english_numbers(plain)
            translated = text != plain
        pieces = []
        for stretch in _BRACKETED.split(text):  # words do not move into or out of brackets
            morphemes = _morphemes_by_end(stretch) if pair.source == "ja" else {}
            units = list(self._units(stretch, morphemes, pair, glossary))
            translated |= any(unit.translated for unit in units)
            reorder = pair == ("ja", "en") and any(not unit.text for unit in units)
            pieces.append(_in_english_order(stretch, units, morphemes) if reorder else _in_order(stretch, units, pair))
        glossed = _LOOSE_SPACE.sub("", " ".join(" ".join(pieces).split()))
        if glossed.endswith((".", "?", "!")) and glossed.split()[0].islower():
            glossed = glossed[0].upper() + glossed[1:]
        return Candidate(self.name, glossed) if translated else None

    def _units(self, text: str, morphemes: Morphemes, pair: Pair, glossary: Snapshot) -> Iterator[Unit]:
        tokens = analysis.tokens(text, pair.source)
        fixed = {match.start: match for match in glossary.matches(text, pair)}
        done = 0
        for n, token in enumerate(tokens):
            if token.start < done:
                continue
            if match := fixed.get(token.start):
                unit = Unit(match.start, match.end, match.term.target, translated=True)
            elif token.stop or token.word in _PLURAL_SUFFIXES:
                negated = token.word in _NEGATIONS.get(pair.source, ())
                unit = Unit(token.start, token.end, _NEGATIONS.get(pair.target, ("¬",))[0] if negated else "")
            else:
                phrase = [token]
                for following in tokens[n + 1 : n + LONGEST_ENTRY]:
                    if following.stop or following.start in fixed or text[phrase[-1].end : following.start].strip(" -"):
                        break
                    phrase.append(following)
                unit = self._longest_known(text, phrase, morphemes.get(token.end), pair, glossary)
            done = unit.end
            yield unit

    def _longest_known(
        self, text: str, phrase: Sequence[Token], morpheme: Morpheme | None, pair: Pair, glossary: Snapshot
    ) -> Unit:
        first = phrase[0]
        written = text[first.start : first.end]
        if first.word.isascii() and (language(pair.source).script != "Latin" or _NAME_LIKE.fullmatch(written)):
            return Unit(first.start, first.end, written)
        romanised = _romanised(morpheme) if morpheme and language(pair.target).script == "Latin" else ""
        is_name = bool(morpheme and morpheme.tag == "名詞,固有名詞,人名" and japanese.KANJI.match(written))
        for length in range(len(phrase), bool(is_name and romanised), -1):
            if found := self._best(" ".join(token.stem for token in phrase[:length]), pair, glossary):
                return Unit(first.start, phrase[length - 1].end, found, translated=True)
        parts = [] if is_name else [self._best(part, pair, glossary) for part in first.parts]
        if parts and all(parts):
            return Unit(first.start, first.end, " ".join(parts), translated=True)
        return Unit(first.start, first.end, romanised or written, translated=bool(romanised) and pair.target == "en")

    def _best(self, key: str, pair: Pair, glossary: Snapshot) -> str:
        forbidden = glossary.forbidden_keys(key, pair)
        lexicon, models = self._app.lexicon, self._app.models
        sure = lexicon.without(models).lookup(key, pair) if models.is_small(pair, "processed") else ()
        return next((entry.text for entry in sure or lexicon.lookup(key, pair) if entry.key not in forbidden), "")


def _morphemes_by_end(text: str) -> Morphemes:
    found = {}
    at = 0
    for morpheme in japanese.morphemes(text):
        at = text.find(morpheme.surface, at) + len(morpheme.surface)
        found[at] = morpheme
    return found


def _romanised(morpheme: Morpheme) -> str:
    kana = morpheme.reading or morpheme.surface
    return "" if japanese.KANJI.search(kana) else romaji.fold(romaji.romanise(kana)).capitalize()


def _in_order(text: str, units: Sequence[Unit], pair: Pair) -> str:
    """Punctuation stays, in the target's style, and words are set apart even in Japanese: they are no sentence."""
    pieces = []
    at = 0
    for unit in units:
        pieces += [_marks(text[at : unit.start], pair) or " ", unit.text]
        at = unit.end
    return "".join([*pieces, _marks(text[at:], pair)])


def _in_english_order(text: str, units: Sequence[Unit], morphemes: Morphemes) -> str:
    words = []
    at = 0
    for unit in units:
        if marks := text[at : unit.start].translate(_LATIN_MARKS).strip():
            words.append(Word(marks, "", ""))
        _, tag, base, _ = morphemes.get(unit.end, ("", "", "", ""))
        if text[unit.start : unit.end] != "な":  # the copula, but here it only joins an adjective to its noun
            words.append(Word(unit.text, base, tag))
        at = unit.end
    return english_order(words) + text[at:].translate(_LATIN_MARKS)


def _marks(gap: str, pair: Pair) -> str:
    if pair.target in UNSPACED:
        return _UNSPACED_MARKS.get(gap.strip(), gap)
    return gap.translate(_LATIN_MARKS)

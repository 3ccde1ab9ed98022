"""Analysis, shared by documents and queries.

Text is normalised and cut into pieces, and each distinct piece is analysed once. `analyse` joins the results for the
index; `tokens` places them at their offsets in the original.
"""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

from clir.text import chinese, japanese, romaji
from clir.text.normalise import normalise, origins
from clir.text.words import LONGEST_WORD, Word, japanese_word, spaced_words

VERSION = 2
"""Raise this when a text's terms change: stored documents are then analysed again."""

LONGEST_READING = 3
"""Names are often cut into several nouns, so the readings of this many neighbours are joined."""

_CJK = "々〆ぁ-ゖゝゞァ-ヺー-ヾ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAS_CJK = re.compile(f"[{_CJK}]")
_HAS_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_OTHER_SCRIPTS = re.compile(f"([^{_CJK}、。「」『』()\\s]+)")
_PLACEHOLDER = re.compile("\n0\t.*")
_LONG_RUN = re.compile(f"([{_CJK}]{{1000}})")
_REMEMBERED_PIECES = 150_000
_LONGEST_REMEMBERED = 200


class Token(NamedTuple):
    start: int
    end: int
    """Code-point offsets into the original text."""
    word: str
    """As written, but for width and case."""
    stem: str
    stop: bool
    parts: tuple[str, ...]
    reading: str
    is_name: bool


class Analysed(NamedTuple):
    """A text as the index takes it; each field is separated by spaces."""

    words: str
    """Every word as written, stop words included."""
    terms: str
    """Stems in order, without stop words."""
    extras: str
    """What else the text can be found by: parts of compounds, and readings."""


def _words_of(piece: str, lang: str) -> tuple[Word, ...]:
    return tuple(japanese_word(piece) if "\t" in piece else spaced_words(piece, lang))


_remembered_words = functools.lru_cache(maxsize=_REMEMBERED_PIECES // 2)(_words_of)


class _Fields(dict[str, str]):
    """For each piece of one language: its words, terms, parts and reading, each followed by a tab.

    One string, because fetching four from all over memory is what a bulk job would spend most of its time on.
    """

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def __missing__(self, piece: str) -> str:
        bare = piece.rstrip('.,;:)"').lstrip('("')
        fields = self[bare] if bare != piece and bare.isalpha() else self._analysed(piece)
        if len(self) >= _REMEMBERED_PIECES:
            self.clear()
        if len(piece) < _LONGEST_REMEMBERED:
            self[piece] = fields
        return fields

    def _analysed(self, piece: str) -> str:
        words = terms = parts = ""
        reading = "|"
        for word in _words_of(piece, self.lang):
            words += word.text[:LONGEST_WORD] + " "
            if not word.stop:
                terms += word.stem + " "
                parts += " ".join((*word.parts, ""))
                reading = word.reading + " " if word.reading else "|"
        return f"{words}\t{terms}\t{parts}\t{reading}\t"


_fields_of = functools.cache(_Fields)


def cut(text: str, lang: str) -> list[str]:
    """Pieces in order. Japanese and Chinese are segmented wherever they occur, whatever the text's language."""
    if text.isascii() or not _HAS_CJK.search(text):
        return text.split()
    runs = _OTHER_SCRIPTS.split(text)
    if lang == "zh" and not _HAS_KANA.search(text):
        return [piece for n, run in enumerate(runs) for piece in ([run] if n % 2 else chinese.segment(run))]
    # MeCab would cut C++ and v2.1 apart, so it sees a placeholder for each run in another script.
    shown = " 0 ".join(runs[::2])
    if len(shown) > 1000:  # it takes quadratic time over an unbroken run
        shown = _LONG_RUN.sub(r"\1 ", shown)
    runs[::2] = _PLACEHOLDER.split("\n" + japanese.parse(" ".join(shown.split())))
    return list(filter(None, "\n".join(runs).split("\n")))


def _fields(text: str, lang: str) -> list[str]:
    return "".join(map(_fields_of(lang).__getitem__, cut(normalise(text), lang))).split("\t")


def reading_terms(readings: Sequence[str]) -> list[str]:
    """For a run of nouns: the reading of each, then of every two neighbours, then of every three."""
    twos = list(map(operator.add, readings, readings[1:]))
    joined = romaji.fold(" ".join([*twos, *map(operator.add, twos, readings[2:])])).split() if twos else ()
    return [romaji.READING + reading for reading in (*readings, *joined)]


@functools.lru_cache(maxsize=_REMEMBERED_PIECES // 2)
def _readings_of_run(run: str) -> str:
    return "".join([term + " " for term in reading_terms(run.split()) if len(term) > 3])


def analyse(text: str, lang: str) -> Analysed:
    fields = _fields(text, lang)
    extras = "".join(fields[2::4])
    if lang == "ja":
        extras += "".join(map(_readings_of_run, filter(None, "".join(fields[3::4]).split("|"))))
    return Analysed("".join(fields[::4]), "".join(fields[1::4]), extras)


def terms(text: str, lang: str) -> list[str]:
    """Case-folded, stopped and stemmed."""
    return "".join(_fields(text, lang)[1::4]).split()


def term_of(word: str, lang: str) -> str:
    """The term of one of `Analysed.words`, in any language but Japanese; empty for a stop word."""
    return _fields_of(lang)[word].split("\t")[1][:-1]


def words(text: str, lang: str) -> list[str]:
    """Case-folded words as written, stop words included and punctuation left out."""
    return "".join(_fields(text, lang)[::4]).split()


_new_token = functools.partial(tuple.__new__, Token)  # a third of the time of calling the class


def tokens(text: str, lang: str) -> list[Token]:
    normalised = normalise(text)
    starts, ends = origins(text, normalised)
    found = []
    at = 0
    for piece in cut(normalised, lang):
        surface = piece.partition("\t")[0]
        at = normalised.index(surface, at)
        for word in (_remembered_words if len(piece) < _LONGEST_REMEMBERED else _words_of)(piece, lang):
            first = at + word.start
            found.append(_new_token((starts[first], ends[first + len(word.text) - 1], *word[1:])))
        at += len(surface)
    return found


def process(text: str, lang: str, *, stop: bool, stem: bool) -> str:
    """The text with stop words removed, or stemmed, or both, as input to translation (Magdy and Jones)."""
    if not (stop or stem):
        return text
    return " ".join(token.stem if stem else token.word for token in tokens(text, lang) if not (stop and token.stop))

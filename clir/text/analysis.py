"""Analysis, shared by documents and queries.

Text is normalised and cut into pieces, and each distinct piece is analysed once. `analyse` joins the remembered
results for the index; `tokens` places the same results at their offsets in the original.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from clir.text import japanese, romaji
from clir.text.normalise import normalise, origins
from clir.text.words import LONGEST_WORD, Word, japanese_word, spaced_words

VERSION = 1
"""Raise this when a text's terms change: stored documents are then analysed again."""

LONGEST_READING = 3
"""Names are often cut into several nouns, so the readings of this many neighbours are joined."""

_CJK = "々〆ぁ-ゖゝゞァ-ヺー-ヾ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAS_CJK = re.compile(f"[{_CJK}]")
_HAS_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_OTHER_SCRIPTS = re.compile(f"([^{_CJK}、。「」『』()\\s]+)")
_PLACEHOLDER = re.compile(r"(?m)^0\t.*\n?")
_LONG_RUN = re.compile(f"([{_CJK}]{{1000}})")
_REMEMBERED_PIECES = 150_000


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


class _Piece(NamedTuple):
    surface: str
    found: tuple[Word, ...]
    words: str
    terms: str
    parts: str
    reading: str


class _Pieces(dict[str, _Piece]):
    """The pieces of one language, each analysed when first met."""

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def __missing__(self, key: str) -> _Piece:
        surface, is_morpheme, _ = key.partition("\t")
        found = tuple(japanese_word(key) if is_morpheme else spaced_words(key, self.lang))
        content = [word for word in found if not word.stop]
        piece = _Piece(
            surface,
            found,
            "".join(word.text[:LONGEST_WORD] + " " for word in found),
            "".join(word.stem + " " for word in content),
            "".join(part + " " for word in content for part in word.parts),
            found[0].reading + " " if found and found[0].reading else "|",
        )
        if len(self) >= _REMEMBERED_PIECES:
            self.clear()
        if len(key) < 200:
            self[key] = piece
        return piece


_pieces_of = functools.cache(_Pieces)


def cut(text: str, lang: str) -> list[str]:
    """Pieces in order. Japanese and Chinese are segmented wherever they occur, whatever the text's language."""
    if text.isascii() or not _HAS_CJK.search(text):
        return text.split()
    runs = _OTHER_SCRIPTS.split(text)
    if lang == "zh" and not _HAS_KANA.search(text):
        import rjieba

        return [
            piece for n, run in enumerate(runs) for piece in ([run] if n % 2 else " ".join(rjieba.cut(run)).split())
        ]
    # MeCab would cut C++ and v2.1 apart, so it sees a placeholder for each run in another script.
    shown = " 0 ".join(runs[::2])
    if len(shown) > 1000:  # it takes quadratic time over an unbroken run
        shown = _LONG_RUN.sub(r"\1 ", shown)
    parsed = _PLACEHOLDER.split(japanese.parse(" ".join(shown.split())))
    runs[::2] = parsed
    return list(filter(None, "\n".join(runs).split("\n")))


def _pieces(normalised: str, lang: str) -> list[_Piece]:
    return list(map(_pieces_of(lang).__getitem__, cut(normalised, lang)))


def joined_readings(readings: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The span and the reading term of every one to three neighbours in a run of nouns."""
    for start in range(len(readings)):
        for end in range(start + 1, min(start + LONGEST_READING, len(readings)) + 1):
            joined = readings[start] if end == start + 1 else romaji.fold("".join(readings[start:end]))
            if len(joined) > 2:
                yield start, end, romaji.READING + joined


@functools.lru_cache(maxsize=_REMEMBERED_PIECES)
def _reading_terms(run: str) -> str:
    return "".join(term + " " for _, _, term in joined_readings(run.split()))


_words, _terms, _parts, _reading = map(attrgetter, ("words", "terms", "parts", "reading"))


def analyse(text: str, lang: str) -> Analysed:
    pieces = _pieces(normalise(text), lang)
    extras = "".join(map(_parts, pieces))
    if lang == "ja":
        extras += "".join(map(_reading_terms, filter(None, "".join(map(_reading, pieces)).split("|"))))
    return Analysed("".join(map(_words, pieces)), "".join(map(_terms, pieces)), extras)


def terms(text: str, lang: str) -> list[str]:
    """Case-folded, stopped and stemmed."""
    return "".join(map(_terms, _pieces(normalise(text), lang))).split()


def term_of(word: str, lang: str) -> str:
    """The term of one of `Analysed.words`, in a language that is written with spaces; empty for a stop word."""
    return _pieces_of(lang)[word].terms[:-1]


def words(text: str, lang: str) -> list[str]:
    """Case-folded words as written, stop words included and punctuation left out."""
    return "".join(map(_words, _pieces(normalise(text), lang))).split()


_new_token = functools.partial(tuple.__new__, Token)  # a third of the time of calling the class


def tokens(text: str, lang: str) -> list[Token]:
    normalised = normalise(text)
    starts, ends = origins(text, normalised)
    found = []
    at = 0
    for piece in _pieces(normalised, lang):
        at = normalised.index(piece.surface, at)
        for word in piece.found:
            first = at + word.start
            found.append(_new_token((starts[first], ends[first + len(word.text) - 1], *word[1:])))
        at += len(piece.surface)
    return found


def process(text: str, lang: str, *, stop: bool, stem: bool) -> str:
    """The text with stop words removed, or stemmed, or both, as input to translation (Magdy and Jones)."""
    if not (stop or stem):
        return text
    return " ".join(token.stem if stem else token.word for token in tokens(text, lang) if not (stop and token.stop))

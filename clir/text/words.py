"""The analysis of one piece of normalised text: a run between spaces, or a morpheme."""

from __future__ import annotations

import itertools
import re
import threading
from collections.abc import Iterator
from typing import NamedTuple

import regex
import snowballstemmer

from clir.text import chinese, japanese, romaji
from clir.text.frequency import split_compound
from clir.text.languages import LANGUAGES, language
from clir.text.normalise import strip_accents
from clir.text.stopwords import STOP_WORDS

LONGEST_WORD = 80
"""Longer runs are cut, as a search server would cut them."""

_WORD = regex.compile(
    r"""(?<![\p{L}\p{N}])\.net\b
      | \p{Latin}++-\d[\p{L}\p{N}]*+(?:\.\d+)*                        # iso-9001
      | [\p{L}\p{N}][\p{L}\p{N}\p{M}]*+
        (?:(?<=\d)(?:\.\d[\p{L}\p{N}]*+|,\d{3}(?!\d)))*              # v2.1 and 1,000
        (?:(?<=[a-z])(?:\+\+|\#)(?![\p{L}]))?                        # c++ and c#
    """,
    regex.VERBOSE,
)
_PLAIN = re.compile(r'[("]*([a-z]+)[.,;:)"]*')
_CLITIC = regex.compile(r"(?<=\p{L})['’](?:s|t|re|ve|ll|d|m)\b")
_HYPHENATED = regex.compile(r"(?<!\p{Latin})(\p{Latin}++)[-‐'’](\p{Latin}++)")
_UNSEGMENTED = regex.compile(r"[\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_ARABIC_MARKS = regex.compile(r"[\p{Mn}ـ]")
_SCRIPTS = {entry.script: code for code, entry in reversed(LANGUAGES.items())}
_SCRIPT = regex.compile("|".join(rf"(?P<{script}>\p{{{script}}})" for script in _SCRIPTS))
_local = threading.local()


class Word(NamedTuple):
    start: int
    """Offset in the piece."""
    text: str
    stem: str
    stop: bool = False
    parts: tuple[str, ...] = ()
    """Further index terms: the parts of a compound, or a hyphenated word written as one."""
    reading: str = ""
    """The folded romaji of a Japanese noun."""
    is_name: bool = False


def script(text: str) -> str | None:
    """The script of the first letter that is in one of the known scripts."""
    if "a" <= text[:1] <= "z":
        return "Latin"
    match = _SCRIPT.search(text)
    return match.lastgroup if match else None


def stem(word: str, lang: str) -> str:
    entry = language(lang)
    if entry.script == "Latin":
        word = strip_accents(word)
    if entry.stemmer is None or (word.isascii() and not word.isalpha()):
        return word
    if not hasattr(_local, lang):  # stemmers keep state, so threads cannot share one
        setattr(_local, lang, snowballstemmer.stemmer(entry.stemmer))
        getattr(_local, lang).maxCacheSize = 0  # callers remember words, and its own cache only slows a new one down
    return str(getattr(_local, lang).stemWord(word)) or word


def bigrams(word: str) -> tuple[str, ...]:
    """Thai and its neighbours have no spaces, and Korean joins particles on: pairs of letters stand in for words."""
    return (
        tuple(map("".join, itertools.pairwise(word)))
        if len(word) > 2 and word > "\u0e00" and _UNSEGMENTED.match(word)
        else ()
    )


def _word(start: int, text: str, lang: str) -> Word:
    """A word in another script than its text's is read in that script's first language: English inside Japanese."""
    written_in = script(text)
    if written_in and language(lang).script not in (written_in, "Unknown"):
        lang = _SCRIPTS[written_in]
    bare = _ARABIC_MARKS.sub("", text) or text if written_in == "Arabic" else text.replace(",", "")
    if parts := bigrams(bare):
        return Word(start, text, bare[:LONGEST_WORD], False, parts)
    bare = bare[:LONGEST_WORD]
    if "-" in bare:
        parts = tuple(bare.split("-"))
    elif language(lang).compounds:
        parts = split_compound(bare, lang, shortest=4)
    elif lang == "zh":
        bare = chinese.simplified(bare)
        parts = split_compound(bare, lang, shortest=2)
    parts = parts and tuple(stem(part, lang) for part in parts)
    return Word(start, text, stem(bare, lang), bare in STOP_WORDS.get(lang, ()), parts)


def spaced_words(piece: str, lang: str) -> Iterator[Word]:
    if plain := _PLAIN.fullmatch(piece):  # as most are
        yield _word(plain.start(1), plain[1], lang)
        return
    bare = _CLITIC.sub(lambda clitic: " " * len(clitic[0]), piece) if lang in ("en", "ja") else piece
    joined = {match.start(): match[1] + match[2] for match in _HYPHENATED.finditer(bare, overlapped=True)}
    for match in _WORD.finditer(bare):
        word = _word(match.start(), match[0], lang)
        if not word.stop and (whole := joined.get(word.start)):
            word = word._replace(parts=(*word.parts, _word(0, whole, lang).stem))
        yield word


def japanese_word(line: str) -> Iterator[Word]:
    morpheme = japanese.Morpheme.from_line(line)
    surface = morpheme.surface
    if not any(map(str.isalnum, surface)):
        return
    if japanese.is_function_word(morpheme):
        yield Word(0, surface, morpheme.base[:LONGEST_WORD], stop=True)
    elif morpheme.tag.startswith(("名詞", "接頭詞", "記号")):
        base = morpheme.base[:LONGEST_WORD]
        reading = romaji.fold(romaji.romanise(morpheme.reading)) if not japanese.KATAKANA.match(surface) else ""
        parts = tuple(map(japanese.term, japanese.parts(base)))
        yield Word(0, surface, japanese.term(base), False, parts, reading, "固有名詞" in morpheme.tag)
    else:
        yield Word(0, surface, japanese.term(morpheme.base[:LONGEST_WORD], noun=False))

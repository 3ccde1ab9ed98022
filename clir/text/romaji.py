"""Romanised readings, folded so that every usual spelling of a Japanese name comes out the same."""

from __future__ import annotations

import functools
import re

from anyascii import anyascii

READING = "~"
"""Marks a reading among index terms, so that it cannot be taken for a Latin word."""

_GLIDES = {"ャ": "ya", "ュ": "yu", "ョ": "yo", "ァ": "a", "ィ": "i", "ゥ": "u", "ェ": "e", "ォ": "o"}
_KANA = re.compile(f".[{''.join(_GLIDES)}]?")
_DOUBLED = re.compile(r"\*+(.?)")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_LONG = re.compile(r"[aiueoh](?:(?<=o[ou]|uu|ii|aa|ee)|(?<=oh)(?![aiueoy]))")
_NASAL = re.compile("m(?=[bmp])")
_SYLLABLES = re.compile(r"(?:(?:([kstpgdzb])\1?y?|s?sh|[tc]?ch|t?ts|[nhmr]y?|[fjwy])?[aiueo]|n)+")


@functools.lru_cache(maxsize=2_000)
def _syllable(written: str) -> str:
    kana, glide = written[0], written[1:]
    sound = {"ッ": "*", "ー": "", "ヂ": "ji", "ヅ": "zu", "ヲ": "o"}.get(kana, anyascii(kana).lower())
    if not glide:
        return sound
    stem = "w" if sound == "u" else sound[:-1]
    return stem + (_GLIDES[glide][-1] if stem in ("sh", "ch", "j") else _GLIDES[glide])


def romanise(kana: str) -> str:
    """Hepburn, with long vowels as the kana spell them: トウキョウ is toukyou."""
    sounds = "".join(map(_syllable, _KANA.findall(kana.translate(_TO_KATAKANA))))
    return _DOUBLED.sub(r"\1\1", sounds.replace("*ch", "tch")) if "*" in sounds else sounds


def fold(romaji: str) -> str:
    """Toukyou, Tookyoo and Tokyo are all tokyo; shimbun is shinbun."""
    return _LONG.sub("", _NASAL.sub("n", romaji).replace("cch", "tch"))


def could_be_japanese(folded: str) -> bool:
    return _SYLLABLES.fullmatch(folded) is not None

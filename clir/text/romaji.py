"""Romanised readings, folded so that every usual spelling of a Japanese name comes out the same."""

from __future__ import annotations

import re

from anyascii import anyascii

READING = "~"
"""Marks a reading among index terms, so that it cannot be taken for a Latin word."""

_GLIDES = {"ャ": "ya", "ュ": "yu", "ョ": "yo", "ァ": "a", "ィ": "i", "ゥ": "u", "ェ": "e", "ォ": "o"}
_KANA = re.compile(f"(.)([{''.join(_GLIDES)}]?)")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_LONG = re.compile(r"(?<=o)(?:[ou]|h(?![aiueoy]))|(?<=u)u|(?<=i)i|(?<=a)a|(?<=e)e")
_SYLLABLES = re.compile(r"(?:(?:([kstpgdzb])\1?y?|s?sh|[tc]?ch|t?ts|[nhmr]y?|[fjwy])?[aiueo]|n)+")


def _syllable(match: re.Match[str]) -> str:
    kana, glide = match.groups()
    sound = {"ッ": "*", "ー": "", "ヂ": "ji", "ヅ": "zu", "ヲ": "o"}.get(kana, anyascii(kana).lower())
    if not glide:
        return sound
    stem = "w" if sound == "u" else sound[:-1]
    return stem + (_GLIDES[glide][-1] if stem in ("sh", "ch", "j") else _GLIDES[glide])


def romanise(kana: str) -> str:
    """Hepburn, with long vowels as the kana spell them: トウキョウ is toukyou."""
    sounds = _KANA.sub(_syllable, kana.translate(_TO_KATAKANA))
    return re.sub(r"\*+(.?)", r"\1\1", sounds.replace("*ch", "tch"))


def fold(romaji: str) -> str:
    """Toukyou, Tookyoo and Tokyo are all tokyo; shimbun is shinbun."""
    return _LONG.sub("", re.sub(r"m(?=[bmp])", "n", romaji).replace("cch", "tch"))


def could_be_japanese(folded: str) -> bool:
    return _SYLLABLES.fullmatch(folded) is not None

"""Text to the tokens of machine translation, punctuation included, and back to readable text.

Most punctuation is spaced by rule. A sign whose spacing varies, such as a hyphen or a straight quote, carries JOINER on
each side where it touched its neighbour, so that the spacing is translated with it.
"""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Iterable

import regex

from clir.text.analysis import cut
from clir.text.languages import UNSPACED

JOINER = "￭"
"""NFKC replaces this character, so no text holds it."""

_CLOSING = frozenset(".,;:!?)]}%»”。、」』") | {"..."}
_OPENING = frozenset("([{¿¡«„「『")
_FRENCH_SPACED = frozenset(";:!?»%")
_FULL_WIDTH = {"?": "？", "!": "！"}
_NARROW = {"、": ",", "。": "."}
_ELIDING = frozenset({"fr", "it", "ca"})
_UNSEEN = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}--\s\u200c]", regex.V1)
_WORD = r"\w+(?:(?:\.|(?<=\d)[,:](?=\d)|://|@)\w+)*(?:(?<=\b\pL)(?:\+\+|\#))?"
_SIGN = r"(?P<sign>\.\.\.|\S)"
_TOKEN = regex.compile(rf"(?i)\w+?(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|{_WORD}|{_SIGN}")
_ELIDING_TOKEN = regex.compile(rf"\pL+'(?=\w)|{_WORD}|{_SIGN}")
_IDEOGRAPHIC = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\u3000-\u303f・]")
_LETTER = regex.compile(r"^\W*\K\p{Ll}(?!\w*(?:[\p{Lu}_]|\.\w))")
"""A first letter, unless it opens a name such as iPhone or os.path."""


@functools.lru_cache(maxsize=200_000)
def _split_piece(piece: str, eliding: bool) -> tuple[str, ...]:
    surface, is_morpheme, _ = piece.partition("\t")
    if is_morpheme:
        return (surface,) if any(map(str.isalnum, surface)) else tuple(surface)  # MeCab joins runs of signs
    tokens = []
    for match in (_ELIDING_TOKEN if eliding else _TOKEN).finditer(piece):
        token = match[0]
        if match["sign"] and token not in _CLOSING and token not in _OPENING:
            left = match.start() > 0 and piece[match.start() - 1] not in _OPENING
            right = piece[match.end() : match.end() + 1].isalnum()
            token = JOINER * left + token + JOINER * right
        tokens.append(token)
    return tuple(tokens)


def split(text: str, lang: str) -> list[str]:
    """Tokens in the case that they were written in."""
    if not (text.isascii() and text.isprintable()):
        text = _UNSEEN.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    eliding = lang in _ELIDING
    return [token for piece in cut(text, lang) for token in _split_piece(piece, eliding)]


def tokenise(text: str, lang: str) -> list[str]:
    """Lower-case tokens, as the models know them; one for each of `split`."""
    return [token.lower() for token in split(text, lang)]


def _spaced(before: str, after: str, lang: str) -> bool:
    if before.endswith(JOINER) or after.startswith(JOINER):
        return False
    if lang == "fr" and (after in _FRENCH_SPACED or before == "«"):
        return True
    if before in _OPENING or after in _CLOSING:
        return False
    if lang in UNSPACED:
        return not (_IDEOGRAPHIC.match(before[-1]) or _IDEOGRAPHIC.match(after) or after in _OPENING)
    clitic = after.lower() == "n't" or (after.startswith("'") and after[1:].isalpha())
    return not (clitic or (before.endswith("'") and before[:-1].isalpha()))


def detokenise(tokens: Iterable[str], lang: str) -> str:
    """Spaced as the language is written. The case is left as it is: see `written`."""
    text = []
    before = JOINER
    for token in filter(None, tokens):
        sign = _FULL_WIDTH.get(token, token) if lang in UNSPACED else _NARROW.get(token, token)
        text.append(" " * _spaced(before, token, lang) + sign)
        before = token
    return "".join(text).replace(JOINER, "")


def written(tokens: Iterable[str], lang: str, source: str) -> str:
    """It opens with a capital if the source does or, in a script without case, if the source is a whole sentence."""
    translation = detokenise(tokens, lang)
    first = next(filter(str.isalpha, source), "")
    sentence = source.rstrip().endswith(tuple("。．.？?！!」؟।"))
    opens = first.isupper() or (sentence and (not first.islower() or _IDEOGRAPHIC.search(source)))
    if opens and not _IDEOGRAPHIC.search(translation):
        return str(_LETTER.sub(lambda letter: letter[0].title(), translation, count=1))
    return translation

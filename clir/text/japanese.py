"""Japanese morphemes from MeCab, and the index term of each."""

from __future__ import annotations

import re
import threading
from typing import NamedTuple

from clir.text.frequency import split_compound
from clir.text.stopwords import STOP_WORDS

KANJI = re.compile("[々〆ヶ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]+")
KATAKANA = re.compile("[ァ-ヺー]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_UNPARSABLE = re.compile("[\0\ud800-\udfff]")
_FUNCTION_TAGS = (
    "助詞",
    "助動詞",
    "記号",
    "接続詞",
    "連体詞",
    "フィラー",
    "名詞,非自立",
    "名詞,代名詞",
    "動詞,非自立",
    "動詞,接尾",
)
_LOAN_SPELLINGS = (
    ("ヴァ", "バ"),
    ("ヴィ", "ビ"),
    ("ヴェ", "ベ"),
    ("ヴォ", "ボ"),
    ("ヴ", "ブ"),
    ("ェイ", "ェー"),
    ("ウィ", "ウイ"),
)

# One string per text from MeCab is five times faster than its node objects.
_FORMAT = r' -F"%m\\t%f[0],%f[1],%f[2]\\t%f[6]\\t%f[7]\\n" -U"%m\\t%f[0],%f[1],%f[2]\\t%m\\t\\n" -E"\\n"'
_local = threading.local()


class Morpheme(NamedTuple):
    surface: str
    tag: str
    """IPADIC's part of speech, three levels joined by commas."""
    base: str
    reading: str

    @classmethod
    def from_line(cls, line: str) -> Morpheme:
        return cls(*(line + "\t").split("\t")[:4])


def parse(text: str) -> str:
    """MeCab's analysis, a line for each morpheme."""
    if not hasattr(_local, "tagger"):  # a tagger shared by threads mixes their texts up
        import fugashi
        import ipadic

        _local.tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS + _FORMAT)
    return str(_local.tagger.parse(_UNPARSABLE.sub(" ", text)))


def morphemes(text: str) -> list[Morpheme]:
    """The text as written, punctuation included."""
    return [Morpheme.from_line(line) for line in parse(text).split("\n") if line.count("\t") > 1]


def is_function_word(morpheme: Morpheme) -> bool:
    if morpheme.tag.startswith("記号"):
        return not (KANJI.fullmatch(morpheme.surface) or KATAKANA.fullmatch(morpheme.surface.strip("ー")))
    if morpheme.tag.startswith("名詞,非自立") and KANJI.match(morpheme.surface):
        return False
    return morpheme.tag.startswith(_FUNCTION_TAGS) or morpheme.base in STOP_WORDS["ja"]


def term(base: str, noun: bool = True) -> str:
    """One spelling for コンピューター and コンピュータ, and for 引っ越し and 引越し."""
    if KATAKANA.fullmatch(base):
        for variant, usual in _LOAN_SPELLINGS:
            base = base.replace(variant, usual)
        return base.removesuffix("ー") if len(base) > 3 else base
    if noun and KANJI.match(base) and len(kanji := _HIRAGANA.sub("", base)) > 1:
        return kanji
    return base


def lengthenings(loanword: str) -> set[str]:
    """Spellings with one long vowel more or fewer: インタフェース and インターフェース."""
    cuts = [(loanword[:at], loanword[at:]) for at in range(2, min(len(loanword), 20))]
    return {head + (tail[1:] if tail[0] == "ー" else "ー" + tail) for head, tail in cuts if head[-1] != "ー"}


def parts(noun: str) -> tuple[str, ...]:
    """関西国際空港 is 関西, 国際 and 空港; 東大寺 is 東大 and 寺."""
    if KATAKANA.fullmatch(noun):
        if (long_ones := split_compound(noun, "ja", shortest=3)) or len(noun) < 7:
            return long_ones
        found = split_compound(noun, "ja", shortest=2)  # ログ and アナライザ; but a name is all such scraps
        return found if sum(len(part) == 2 for part in found) <= 2 else ()
    if len(noun) < 3:
        return ()
    return (
        split_compound(noun, "ja", shortest=2)
        or (KANJI.fullmatch(noun) and (*(split_compound(noun[:-1], "ja", shortest=2) or [noun[:-1]]), noun[-1]))
        or ()
    )

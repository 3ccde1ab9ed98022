"""Faults that rule a candidate out. Each check errs towards letting a translation through."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import regex

from clir.text.frequency import frequencies
from clir.text.languages import LANGUAGES, Pair, language
from clir.text.normalise import normalise

_ALPHANUMERIC = re.compile(r"[^\W_]")
_LETTERS = re.compile(r"[^\W\d_]+")
_DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_DENSE_WIDTH = 2.3
"""How many Latin letters say as much as one character of Japanese, Chinese or Korean."""

_ADDRESS = re.compile(r"(?:https?://|\bwww\.|(?<![\w.+-])[\w.+-]+@(?=[\w-]+\.\w))[!#-&*-;=?-Z^-z~]*[\w/]", re.ASCII)
_NUMBER = re.compile(r"(?<![0-9a-z])(?<![a-z]-)[0-9]+(?:[.,][0-9]{3}(?![0-9]))*")
_CONVERTIBLE = re.compile(r"\d ?(?:[年時週]|[ap]\.?m\b|uhr|h\b|o.clock|week|mile|f[eo]+t|inch|pound|degree)")
_NUMERALS = str.maketrans("〇一二三四五六七八九٠١٢٣٤٥٦٧٨٩", "0123456789" * 2)
_IMPLIED_ONE = re.compile("(?<![1-9])[十百千]")
_ERA_YEAR = re.compile(r"([一-鿿]{2}) ?(?:元|([2-9]?)(十)([1-9]?)|([0-9]{1,2})) ?年")
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
"""The year before each began."""
_NUMBER_WORD = re.compile(
    r"[一二三四五六七八九十百千万半数]|\b(?:one|tw[oe]|th(?:ree|ir|ousand)|fou?r[tf]|four|fi[fv]|six|seven|eigh|nin[et]|ten|eleven"
    r"|hundred|[mb]illion|dozen|half|quarter|decade|centur|week|noon|midnight|tri|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)"
)
_NUMBER_WORDS_KNOWN = ("en", "ja", "zh")

_ASIDE = re.compile(r"\([^()]*\)")
_LOOP = re.compile(r"(.{1,50}?)\1{2,}")
_RIVALS = ("en", "fr", "de", "es")
_UNLISTED = 2e-7


def rejection(source: str, text: str, pair: Pair) -> str | None:
    """Why `text` cannot be a translation of `source`, or None."""
    if not text.strip() or (_ALPHANUMERIC.search(source) and not _ALPHANUMERIC.search(text)):
        return "empty"
    plain_source, plain = normalise(source), normalise(text)
    if _LETTERS.findall(plain) == _LETTERS.findall(plain_source) and _needs_translating(source, pair):
        return "copied from the source"
    if (times := _repeats(plain)) and times > 1 + (_repeats(plain_source) or _is_doubled(plain_source)):
        return "repeats itself"
    if _in_wrong_language(text, pair):
        return "in the wrong language"
    if _is_cut_short(plain_source, plain):
        return "cut short"
    lost = _lost_address(plain_source, plain) or _lost_number(plain_source, plain, pair.target)
    return f"loses {lost[:60]}" if lost else None


def rejections(source: str, texts: Sequence[str], pair: Pair) -> list[str | None]:
    """When three or more engines all lose the same number, they have converted it in a way that the check missed."""
    reasons = {text: rejection(source, text, pair) for text in dict.fromkeys(texts)}
    verdicts = set(reasons.values())
    if len(texts) > 2 and len(verdicts) == 1 and re.fullmatch(r"loses [\d.,]+", verdicts.pop() or ""):
        return [None] * len(texts)
    return [reasons[text] for text in texts]


def width(text: str) -> float:
    """A length that is about the same for a text and its translation."""
    return len(text) if text.isascii() else len(text) + (_DENSE_WIDTH - 1) * len(_DENSE.findall(text))


def _mean_log_frequency(words: Sequence[str], lang: str) -> float:
    known = frequencies(lang)
    return sum(math.log(known.get(word, _UNLISTED)) for word in words) / len(words)


def _needs_translating(text: str, pair: Pair) -> bool:
    """False for `USB`, `nginx` or `taxi` into French: words that the target language uses as they are."""
    text = _ADDRESS.sub(" ", text)
    words = _LETTERS.findall(text)
    if len(words) < 4:
        words = [word for word in words if not (word.isupper() and len(word) <= 5)]
    words = list(map(normalise, words))
    if not words:
        return False
    if not (frequencies(pair.source) and frequencies(pair.target)):
        return len(words) > 3
    if _DENSE.search(text):
        return bool(_KANA.search(text)) or language(pair.target).script != "Han" or len(text) > 10
    lead = _mean_log_frequency(words, pair.source) - _mean_log_frequency(words, pair.target)
    may_be_shared = len(words) < 3 and language(pair.source).script == language(pair.target).script
    return lead > (2.8 if may_be_shared else 2.0)


def _is_cut_short(source: str, plain: str) -> bool:
    """Kanji can be very terse: 皇位簒奪 is "the usurpation of the imperial throne"."""
    shortest_source, share = (40, 0.2) if _DENSE.search(plain) else (30, 0.3)
    wanted = width(_ASIDE.sub("", source))
    return wanted >= shortest_source and width(plain) < share * wanted


def _is_doubled(plain: str) -> bool:
    return plain == plain[: len(plain) // 2] * 2


def _repeats(plain: str) -> int:
    """The most times that something comes in a row, where that is more than language does by itself."""
    words = plain.split()
    if len(words) == 2 and words[0] == words[1] and len(words[0]) > 2:
        return 2
    most = 0
    for loop in _LOOP.finditer("".join(_ALPHANUMERIC.findall(plain))):
        times = len(loop[0]) // len(loop[1])
        is_long = width(loop[0]) >= 9 and not loop[1].isdigit()
        if is_long and (times > 3 or width(loop[1]) >= 8 or loop[0] == loop.string):
            most = max(most, times)
    return most


def _in_wrong_language(text: str, pair: Pair) -> bool:
    if pair.target not in LANGUAGES:
        return False
    script = language(pair.target).script
    if script == "Latin" and text.isascii():
        own, foreign = text, ""
    else:
        letters = rf"\p{{{script}}}" + (r"\p{Hiragana}\p{Katakana}ー" if pair.target == "ja" else "")
        own = "".join(regex.findall(f"[{letters}]+", text))
        foreign = "".join(regex.findall(rf"[^\P{{L}}\p{{Latin}}{letters}]+", text))
    if len(foreign) > len(own):
        return True
    if pair.target == "ja" and len(own) > 7 and not _KANA.search(own):
        return len(own.encode("cp932", "ignore")) < 1.8 * len(own)  # characters that only Chinese writes
    # Capitalised words may be names, which any language can borrow.
    common = [word for word in _LETTERS.findall(_ADDRESS.sub(" ", text)) if word.islower()]
    if script != "Latin":
        return not own and len(common) > 1 and _needs_translating(text, Pair("en", pair.target))
    if len(common) < 3 or not frequencies(pair.target) or (fit := _mean_log_frequency(common, pair.target)) > -9:
        return False
    return any(_mean_log_frequency(common, rival) > fit + 3 for rival in {pair.source, *_RIVALS})


def _lost_address(source: str, plain: str) -> str | None:
    return next((address for address in _ADDRESS.findall(source) if address not in plain), None)


def _lost_number(source: str, plain: str, lang: str) -> str | None:
    """Only significant digits are compared, since 120万 is 1.2 million.

    A round or small number may be spelt out or converted (8月 is August, 14時 is 2 pm, 平成30年 is 2018), so it counts
    as lost only where nothing in the translation could stand for it.
    """
    numbers: list[str] = _NUMBER.findall(source)
    figures = plain.translate(_NUMERALS) if numbers else ""
    digits = re.sub("[^1-9]", "", _IMPLIED_ONE.sub("1", figures))
    for number in numbers:
        significant = re.sub("[^1-9]", "", number)
        if significant in digits or number in ("1", "2") or _is_written_by_era(number, figures):
            continue
        if len(significant) > 2 or (len(significant) == 2 and len(number) == 4):
            return number
        is_converted = digits and (len(numbers) > 1 or _CONVERTIBLE.search(source))
        if lang in _NUMBER_WORDS_KNOWN and not is_converted and not _NUMBER_WORD.search(plain):
            return number
    return None


def _is_written_by_era(number: str, figures: str) -> bool:
    """1871 is 明治4年. Earlier eras are over two hundred, so any that is not modern may stand for an earlier year."""
    if not (number.isdecimal() and len(number) in (3, 4)):
        return False
    for era, tens, ten, ones, whole in _ERA_YEAR.findall(figures):
        year = 10 * int(tens or 1) + int(ones or 0) if ten else int(whole or 1)
        if int(number) == _ERAS[era] + year if era in _ERAS else 645 <= int(number) <= 1868:
            return True
    return False

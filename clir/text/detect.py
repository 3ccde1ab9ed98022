"""Which of the configured languages a text is in. The script narrows the choice; libraries decide the rest."""

from __future__ import annotations

import functools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import regex

from clir.text.frequency import frequencies
from clir.text.languages import LANGUAGES, language
from clir.text.normalise import normalise
from clir.text.words import script

_SAMPLE = 800
_RUNS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]|[\p{L}\p{M}--\p{Han}\p{Hiragana}\p{Katakana}]+", regex.V1)
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_CHINESE_PARTICLE = re.compile("[的了是在也而之其]")
_UNLISTED = 2e-7
"""The share given to a word that is not in a language's list."""
_LONGEST_KANJI_RUN = 16
_EVERYDAY = 3e-6
_PRIOR = 2.5
_CLEAR_LEAD = 2.0
"""Both in nats."""


@functools.cache
def _identifier(languages: tuple[str, ...]) -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([code for code in languages if code in identifier.labels] or None)
    return identifier


def _han_language(text: str, among: Sequence[str]) -> str:
    """Kanji alone are Japanese, unless Japanese does not write one of them or they read as a Chinese sentence."""
    if _KANA.search(text) or "zh" not in among:
        return "ja"
    han = "".join(regex.findall(r"\p{Han}", text))
    is_sentence = len(han) > _LONGEST_KANJI_RUN and _CHINESE_PARTICLE.search(han)
    return "ja" if "ja" in among and not is_sentence and len(han.encode("cp932", "ignore")) == 2 * len(han) else "zh"


def _sample(text: str) -> str:
    """From all over a long text, which may well begin and end with a licence or headers in another language."""
    if len(text) <= _SAMPLE:
        return text
    return " ".join(text[start : start + _SAMPLE // 8] for start in range(0, len(text), len(text) // 8 + 1))


def detect(text: str, among: Sequence[str], prior: str | None = None) -> str:
    """`prior` is favoured where the text leaves doubt; by default it is the first of `among`."""
    prior = prior or among[0]
    sample = normalise(_sample(text))
    runs = re.findall("[a-z]+", sample) if sample.isascii() else _RUNS.findall(sample)
    if not runs:
        return prior
    written_in = "Latin" if sample.isascii() else _main_script(runs)
    if written_in == "Han":
        return _han_language(sample, among)
    options = [code for code in among if language(code).script == written_in]
    if len(options) == 1:
        return options[0]
    if not options:
        known = (code for code, entry in LANGUAGES.items() if entry.script == written_in)
        return next(known, None) or str(_identifier(()).classify(sample)[0])[:2]
    if prior in options and len(runs) <= 2 and all(frequencies(prior).get(word, 0) > _EVERYDAY for word in runs):
        return prior  # "hat" is commoner in German, but is not a German query
    scores = {code: _PRIOR * (code == prior) + _likelihood(runs, code) for code in options}
    first, second = sorted(scores.values(), reverse=True)[:2]
    if first - second < _CLEAR_LEAD or not all(map(frequencies, options)) or _unlisted(runs, options):
        for code, score in _identifier(tuple(options)).rank(sample):
            if code in scores:
                scores[code] += score / 2
    return max(scores, key=scores.__getitem__)


def _main_script(runs: Sequence[str]) -> str | None:
    """Other scripts borrow Latin words far more than the reverse, so Latin needs a large majority."""
    counts = Counter("Han" if _KANA.match(run) or run == "ー" else script(run) for run in runs)
    latin = counts.pop("Latin", 0)
    return counts.most_common(1)[0][0] if counts and 2 * counts.total() >= latin else "Latin"


def _likelihood(words: Sequence[str], lang: str) -> float:
    known = frequencies(lang)
    return sum(math.log(known.get(word, _UNLISTED)) for word in words)


def _unlisted(words: Sequence[str], options: Sequence[str]) -> bool:
    return not any(word in frequencies(code) for code in options for word in words)

"""How common a word is in its language, and the compound splitting that rests on it."""

from __future__ import annotations

import functools
import gzip
import math
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import msgpack

_LISTS = Path(find_spec("wordfreq").origin).with_name("data")  # type: ignore[arg-type, union-attr]
_JOINTS = ("", "s", "n", "es", "en")
_LONGEST_COMPOUND = 48
_RAREST_PART = 2e-7


def read_data(name: str) -> Any:
    """One of wordfreq's files. They are read directly, because importing it takes a fifth of a one-off search."""
    return msgpack.unpackb(gzip.decompress((_LISTS / f"{name}.msgpack.gz").read_bytes()), strict_map_key=False)


@functools.cache
def frequencies(lang: str, size: Literal["small", "best"] = "small") -> Mapping[str, float]:
    """Share of running text for each word; "small" stops at one in a million. Empty for a language without a list."""
    try:
        _header, *by_centibel = read_data(f"{'small' if size == 'small' else 'large'}_{lang}")
    except FileNotFoundError:
        return {} if size == "small" else frequencies(lang)
    shares: dict[str, float] = {}
    for centibels, words in enumerate(by_centibel):
        shares.update(dict.fromkeys(words, 10 ** (-centibels / 100)))
    return shares


def as_listed(term: str, word: str, lang: str) -> str:
    """Which of an index term and its spelling the lists would have: they know Chinese in simplified characters."""
    return term if lang == "zh" else word


def is_word(word: str, lang: str) -> bool:
    """Without a list for the language, any run of letters passes."""
    common = frequencies(lang)
    return word in common or word in frequencies(lang, "best") if common else word.isalpha()


def split_compound(word: str, lang: str, shortest: int) -> tuple[str, ...]:
    """The likeliest split into words that are each commoner than the whole, or nothing."""
    if not 2 * shortest <= len(word) <= _LONGEST_COMPOUND:
        return ()
    known = frequencies(lang, "best")
    floor = max(known.get(word, 0.0), _RAREST_PART)
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
    for start in range(len(word) - shortest + 1):
        if start not in best:
            continue
        score, parts = best[start]
        for end in range(start + shortest, len(word) + 1):
            part = word[start:end]
            if (share := known.get(part, 0.0)) <= floor:
                continue
            for joint in _JOINTS:
                if word.startswith(joint, end):
                    option = (score + math.log(share) - len(joint), (*parts, part))
                    best[end + len(joint)] = max(option, best.get(end + len(joint), option))
    parts = best.get(len(word), (0.0, ()))[1]
    return parts if len(parts) > 1 else ()

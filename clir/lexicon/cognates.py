"""Words of the collection that sound like a query word: cognates, loanwords, and names in another script."""

from __future__ import annotations

import functools
import re
import threading
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import fuzz, process

from clir.lexicon.base import Entry
from clir.text import japanese, romaji
from clir.text.languages import language

SHORTEST = 4
_CHANCE = 0.6
"""Short words are often alike by chance: this, divided by the length, is taken off the similarity."""
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[^a-z\n]", ""),
        ("ph", "f"),
        ("dzh|dj", "j"),
        ("t?s?ch(?![rln])|sh|[ts]i(?=on)", "S"),
        ("c(?=[eiy])|z|ts", "s"),
        ("qu", "kv"),
        ("[cq]h?", "k"),
        ("x", "ks"),
        ("(?<=[aeiou])w(?![aeiou])", "u"),
        ("w", "v"),
        ("y", "i"),
        ("(?<=[a-z])h", ""),
        (r"(.)\1+", r"\1"),
    )
]
# Consonants that one script or another cannot tell apart.
_CONSONANTS = str.maketrans("lvpfSjgd", "rbbbskkt", "aeiou")


def _sounds(latin: str) -> str:
    for pattern, sound in _SPELLINGS:
        latin = pattern.sub(sound, latin)
    return latin


def _latin(word: str) -> str:
    if japanese.KATAKANA.fullmatch(word):
        # Katakana pads a bare consonant with u or o, and writes -er and -ar as a long a.
        spelt = romaji.romanise(re.sub("(?<=[アカサタナハマヤラワガザダバパャァ])ー", "ル", word))
        return re.sub("(?<=[kgszbpmrf])u(?![aeiou])|(?<=[td])o(?=$|r)", "", spelt)
    return anyascii(word.replace("و", "u").replace("ا", "a")).lower()


def is_spelt_by_sound(word: str) -> bool:
    return word.isalpha() and (word < "\u2e80" or japanese.KATAKANA.fullmatch(word) is not None)


class _Shelf(NamedTuple):
    sounds: list[str]
    skeletons: list[str]
    words: list[tuple[str, str]]


class Cognates:
    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._unread: dict[str, str] = {}
        self._lock = threading.Lock()
        self._shelves: dict[tuple[str, int], _Shelf] = defaultdict(lambda: _Shelf([], [], []))
        self.like = functools.lru_cache(maxsize=10_000)(self._like)

    def extend(self, spelling: Mapping[str, str]) -> None:
        with self._lock:
            self._unread.update(spelling)
            self.like.cache_clear()

    def _shelve(self) -> None:
        """File each word by its first consonant and its number of consonants, so that a look-up compares few."""
        with self._lock:
            unread = [(word, term) for term, word in self._unread.items() if is_spelt_by_sound(word)]
            sounds = _sounds("".join((word if word.isascii() else _latin(word)) + "\n" for word, _ in unread))
            skeletons = sounds.translate(_CONSONANTS).splitlines()
            for word, sound, skeleton in zip(unread, sounds.splitlines(), skeletons, strict=True):
                shelf = self._shelves[skeleton[:1], len(skeleton)]
                shelf.words.append(word)
                shelf.skeletons.append(skeleton)
                shelf.sounds.append(sound)
            self._unread = {}  # last, so that no other thread looks before the shelves are full

    def _like(self, word: str, stem: str, lang: str) -> list[Entry]:
        """Weights are similarities. Vowels count for less where a script omits or invents them."""
        if self._unread:
            self._shelve()
        scripts = {language(lang).script, language(self._lang).script}
        vowels = 0.35 if "Arabic" in scripts else 0.5 if "Han" in scripts else 0.75
        found: dict[tuple[str, str], float] = {}
        for sound in {_sounds(_latin(form)) for form in (word, stem)}:
            skeleton = sound.translate(_CONSONANTS)
            if len(sound) < SHORTEST or len(skeleton) < 2:
                continue
            slack = min(2, len(skeleton) // 3)
            for length in range(len(skeleton) - slack, len(skeleton) + min(slack, 1) + 1):
                if shelf := self._shelves.get((skeleton[0], length)):
                    for _, score, at in process.extract(
                        sound, shelf.sounds, scorer=fuzz.ratio, score_cutoff=55, limit=8
                    ):
                        similarity = (vowels * score + (1 - vowels) * fuzz.ratio(skeleton, shelf.skeletons[at])) / 100
                        similarity -= _CHANCE / min(len(sound), len(shelf.sounds[at]))
                        found[shelf.words[at]] = max(similarity, found.get(shelf.words[at], 0))
        return sorted((Entry(*spelt, similarity) for spelt, similarity in found.items()), key=lambda e: -e.weight)[:6]

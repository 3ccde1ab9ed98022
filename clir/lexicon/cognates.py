"""Words of the collection that sound like a query word: cognates, loanwords, and names in another script."""

from __future__ import annotations

import re
import threading
from collections import defaultdict
from collections.abc import Mapping

from anyascii import anyascii
from rapidfuzz import fuzz, process

from clir.lexicon.base import Entry
from clir.text import japanese, romaji
from clir.text.languages import language

SHORTEST = 4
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


class Cognates:
    def __init__(self, lang: str) -> None:
        self._unread: dict[str, str] = {}
        self._lock = threading.Lock()
        self._lang = lang
        self._shelves: dict[tuple[str, int], tuple[list[str], list[tuple[str, str, str]]]] = defaultdict(
            lambda: ([], [])
        )

    def extend(self, spelling: Mapping[str, str]) -> None:
        with self._lock:
            self._unread.update(spelling)

    def _shelve(self) -> None:
        """File each word by its first consonant and its number of consonants, so that a look-up compares few."""
        with self._lock:
            unread, self._unread = self._unread, {}
            if language(self._lang).script == "Han":
                unread = {term: word for term, word in unread.items() if japanese.KATAKANA.fullmatch(word)}
            if not unread:
                return
            sounds = _sounds("\n".join(word if word.isascii() else _latin(word) for word in unread.values()))
            skeletons = sounds.translate(_CONSONANTS).split("\n")
            for (term, word), sound, skeleton in zip(unread.items(), sounds.split("\n"), skeletons, strict=True):
                if len(skeleton) > 1:
                    keys, entries = self._shelves[skeleton[0], len(skeleton)]
                    entries.append((word, term, sound))
                    keys.append(skeleton)

    def like(self, word: str, lang: str) -> list[Entry]:
        """Weights are similarities. Vowels count for less where a script omits or invents them."""
        self._shelve()
        sound = _sounds(_latin(word))
        skeleton = sound.translate(_CONSONANTS)
        if len(sound) < SHORTEST or len(skeleton) < 2:
            return []
        scripts = {language(lang).script, language(self._lang).script}
        vowels = 0.35 if "Arabic" in scripts else 0.5 if "Han" in scripts else 0.75
        found = []
        for length in range(len(skeleton) - 2, len(skeleton) + 2):
            keys, entries = self._shelves.get((skeleton[0], length), ((), ()))
            for _, score, at in process.extract(skeleton, keys, scorer=fuzz.ratio, score_cutoff=79, limit=None):
                text, term, other = entries[at]
                found.append(Entry(text, term, ((1 - vowels) * score + vowels * fuzz.ratio(sound, other)) / 100))
        return sorted(found, key=lambda entry: (-entry.weight, entry.key))[:8]

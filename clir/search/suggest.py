"""Completions while typing, and corrections afterwards.

A word is offered only if it finds something that the searcher may see, itself or through the lexicon.
"""

from __future__ import annotations

import bisect
import functools
import heapq
import threading
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from clir.search.backends.base import Bool, Request, Term
from clir.search.index.records import in_collections, index_name
from clir.search.index.vocabulary import Words
from clir.search.model import Results
from clir.store import state
from clir.text import analysis, japanese
from clir.text.frequency import frequencies
from clir.text.languages import Pair
from clir.text.normalise import normalise, printable

if TYPE_CHECKING:
    from clir.app import Clir

LONGEST_TYPED = 200
_MOST_LOOKUPS = 16
_MOST_CORRECTIONS = 3
_GUESSES = ("cognate", "neighbour")
_LAST_WORD = regex.compile(r"(?:\p{Han}+|[\p{Katakana}ー]{2,}|[\p{L}\p{M}--\p{Han}\p{Katakana}ー]{2,})$", regex.V1)
_SPELT = regex.compile(r"[\p{L}--\p{Han}\p{Hiragana}]{4,30}", regex.V1)


def _starting(words: Sequence[str], prefix: str) -> Sequence[str]:
    return words[bisect.bisect_left(words, prefix) : bisect.bisect_left(words, prefix + "\U0010ffff")]


@functools.cache
def _everyday_words(lang: str) -> list[str]:
    return sorted(word for word in frequencies(lang) if word.isalpha())


@functools.cache
def _japanese_spellings() -> dict[str, str]:
    """The index has コーヒ and 引越, where people write コーヒー and 引っ越し."""
    common = frequencies("ja")
    return {japanese.term(word): word for word in sorted(common, key=common.__getitem__)}


class _Shelf:
    """One language's words in every collection, in alphabetical order."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.terms: dict[str, str] = {}
        self._read = 0
        self._lock = threading.Lock()

    def follow(self, spelling: Mapping[str, str], lang: str) -> None:
        with self._lock:
            if len(spelling) > self._read:
                unread = list(spelling)[self._read :]  # it only grows, at its end
                better = _japanese_spellings() if lang == "ja" else {}
                new = {better.get(term) or spelling[term]: term for term in unread}
                words = sorted([*self.words, *(new.keys() - self.terms.keys())])
                self.terms.update(new)
                self.words, self._read = words, self._read + len(unread)


_Shelves = WeakKeyDictionary[Words, _Shelf]
"""A deletion replaces a language's `Words`, and its shelf goes with it."""


class Suggester:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self._shelves: _Shelves = WeakKeyDictionary()

    def complete(self, typed: str, lang: str, visible: Collection[int] | None = None, limit: int = 6) -> list[str]:
        """The query with its last word finished, commonest first. `lang` is the searcher's likely language."""
        typed = printable(typed)
        if len(typed) > LONGEST_TYPED or not (last := _LAST_WORD.search(typed)):
            return []
        scope, prefix = _Scope(self._app, self._shelves, visible), normalise(last[0])
        found: Counter[str] = Counter()
        for code, shelf in scope.shelves.items():
            found.update(scope.present(_starting(shelf.words, prefix), code, limit))
        words = [word for word, _ in found.most_common(limit)]
        if len(words) < limit:
            everyday = heapq.nlargest(
                _MOST_LOOKUPS, _starting(_everyday_words(lang), prefix), frequencies(lang).__getitem__
            )
            words += scope.findable(everyday, lang, besides=words)
        return [typed[: last.start()] + _cased_like(last[0], word) for word in words[:limit]]

    def correct(self, results: Results, visible: Collection[int] | None = None) -> str | None:
        """The query with its misspelt words mended, if it has any."""
        query, lang = results.query, results.lang
        understood = {
            word.word
            for translation in results.translations
            for word in translation.terms
            if any(one.source not in _GUESSES for one in word.alternatives)
        }
        understood |= {word for hit in results.hits if hit.lang == lang for word in hit.snippet.words}
        doubtful = [
            word
            for word in _SPELT.findall(query if len(query) <= LONGEST_TYPED else "")
            if word not in understood and normalise(word) not in frequencies(lang) and f"{word}:" not in query
        ]
        if not doubtful:
            return None
        scope = _Scope(self._app, self._shelves, visible)
        mended = {word: scope.nearest(normalise(word), lang) for word in doubtful[:_MOST_CORRECTIONS]}
        better = _SPELT.sub(lambda m: _cased_like(m[0], word) if (word := mended.get(m[0])) else m[0], query)
        return better if better != query else None


def _cased_like(typed: str, word: str) -> str:
    return word.capitalize() if typed[0].isupper() else word


class _Scope:
    """The vocabulary as one searcher may know it."""

    def __init__(self, app: Clir, shelves: _Shelves, visible: Collection[int] | None) -> None:
        self._app = app
        self._generation = state.current(app.db).get("index", "")
        self._counts = app.vocabulary.snapshot().counts(None if visible is None else frozenset(visible))
        self._tags = [] if visible is None else [in_collections(visible)]
        self.shelves = {}
        for lang in self._counts:
            words = app.vocabulary.words(lang)
            self.shelves[lang] = shelves.setdefault(words, _Shelf())
            self.shelves[lang].follow(words.spelling, lang)

    def present(self, words: Sequence[str], lang: str, limit: int) -> dict[str, int]:
        """The commonest of these words, with their counts.

        A term's spelling may come from a private or deleted document, so the index confirms each one.
        """
        terms = self.shelves[lang].terms
        counts = self._counts[lang].frequencies([terms[word] for word in words])
        best = [word for word in heapq.nlargest(limit, words, lambda word: counts[terms[word]]) if counts[terms[word]]]
        index = index_name(self._generation, lang)
        asked = [Term("terms", (terms[word],)) if lang == "ja" else Term("words", (word,)) for word in best]
        replies = self._app.index.search([Request(index, Bool([one], self._tags), 1) for one in asked]) if best else []
        return {word: counts[terms[word]] for word, reply in zip(best, replies, strict=True) if reply.hits}

    def findable(self, words: Sequence[str], lang: str, besides: Sequence[str] = ()) -> list[str]:
        """Those that are in the documents, or whose translation is; one form of each."""
        taken = {"", *(" ".join(analysis.terms(word, lang)) for word in besides)}
        found = []
        for word in words:
            if (key := " ".join(analysis.terms(word, lang))) not in taken:
                taken.add(key)
                found += [word] if any(self._has(key, Pair(lang, to)) for to in self._counts) else []
        return found

    def _has(self, key: str, pair: Pair) -> bool:
        best = [key] if pair.source == pair.target else [one.key for one in self._app.lexicon.lookup(key, pair)[:2]]
        return bool(best) and any(self._counts[pair.target].frequencies(best).values())

    def nearest(self, word: str, lang: str) -> str | None:
        """The likeliest word that is a slip or two away, unless the word itself is in the documents."""
        if any(any(counts.frequencies(analysis.terms(word, code)).values()) for code, counts in self._counts.items()):
            return None
        for slips in range(1, 2 if len(word) < 8 else 3):
            found: Counter[str] = Counter()
            for code, shelf in self.shelves.items():
                found.update(self.present(_within(slips, word, shelf.words), code, 3))
            everyday = sorted(_within(slips, word, _everyday_words(lang)), key=frequencies(lang).__getitem__)
            if best := [one for one, _ in found.most_common()] or self.findable(everyday[::-1], lang):
                return best[0]
        return None


def _within(slips: int, word: str, words: Sequence[str]) -> list[str]:
    """The first letter is seldom the wrong one."""
    near = process.extract(
        word, _starting(words, word[0]), scorer=OSA.distance, score_cutoff=slips, limit=_MOST_LOOKUPS
    )
    return [one for one, _, _ in near]

"""Marking the matching words in the original text, and choosing the stretch of it to show."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clir.search.model import Snippet
from clir.search.planning.plan import Plan
from clir.text import analysis, romaji
from clir.text.analysis import Token
from clir.text.languages import UNSPACED

_WIDTH = 280
"""Characters; half as many in Japanese and Chinese."""
_SENTENCE_START = re.compile(r"(?:[。！？\n]|[.!?]\s)\s*")


class Mark(NamedTuple):
    start: int
    end: int
    word: str
    worth: float


class Highlighter:
    def __init__(self, plan: Plan, as_written: Sequence[str] = ()) -> None:
        """`as_written` are phrases to mark whole, stop words included."""
        self._lang = plan.lang
        self._phrases = [(words, text) for text in as_written if (words := analysis.words(text, plan.lang))]
        self._keys: dict[str, list[tuple[list[str], str, float]]] = defaultdict(list)
        for group in plan.groups:
            for one in group.alternatives:
                terms = one.key.split()
                self._keys[terms[0]].append((terms, group.word.text, group.weight * group.idf * one.strength))
        self._readings = any(key.startswith(romaji.READING) for key in self._keys)

    def marks(self, text: str) -> list[Mark]:
        """In order, and without overlap."""
        tokens = analysis.tokens(text, self._lang)
        found = [*self._by_term(text, tokens), *self._by_reading(tokens), *self._by_phrase(tokens)]
        merged: list[Mark] = []
        for mark in sorted(found, key=lambda mark: (mark.start, -mark.worth)):
            if merged and mark.start < merged[-1].end:
                merged[-1] = merged[-1]._replace(end=max(mark.end, merged[-1].end))
            else:
                merged.append(mark)
        return merged

    def _by_term(self, text: str, tokens: Sequence[Token]) -> Iterator[Mark]:
        content = [token for token in tokens if not token.stop]
        for n, token in enumerate(content):
            if not token.parts and token.stem not in self._keys:
                continue
            for terms, word, worth in self._keys.get(token.stem, ()):
                if [other.stem for other in content[n : n + len(terms)]] == terms:
                    yield Mark(token.start, content[n + len(terms) - 1].end, word, worth)
            for at, part in enumerate(token.parts):
                for terms, word, worth in self._keys.get(part, ()):
                    if list(token.parts[at : at + len(terms)]) == terms:
                        yield Mark(*self._place(text, token, "".join(terms)), word, worth)

    def _place(self, text: str, token: Token, part: str) -> tuple[int, int]:
        """Just 空港 in 関西国際空港; a stem is no word, so a spaced compound is marked whole."""
        start = text.find(part, token.start, token.end) if self._lang in UNSPACED else -1
        return (start, start + len(part)) if start >= 0 else (token.start, token.end)

    def _by_reading(self, tokens: Sequence[Token]) -> Iterator[Mark]:
        runs: list[list[Token]] = []
        for token in tokens if self._readings else ():
            if token.reading and runs and runs[-1][-1].end == token.start:
                runs[-1].append(token)
            elif token.reading:
                runs.append([token])
        for run in runs:
            spans = [span for more in range(analysis.LONGEST_READING) for span in zip(run, run[more:], strict=False)]
            for (first, last), term in zip(spans, analysis.reading_terms([one.reading for one in run]), strict=True):
                for _, word, worth in self._keys.get(term, ()):
                    yield Mark(first.start, last.end, word, worth)

    def _by_phrase(self, tokens: Sequence[Token]) -> Iterator[Mark]:
        for words, typed in self._phrases:
            for n, token in enumerate(tokens):
                if token.word == words[0] and [other.word for other in tokens[n : n + len(words)]] == words:
                    yield Mark(token.start, tokens[n + len(words) - 1].end, typed, 10.0)

    def snippet(self, text: str) -> tuple[int, Snippet]:
        """The stretch with the most of the query in it, and its offset in the text."""
        marks = self.marks(text)
        width = _WIDTH // 2 if self._lang in UNSPACED else _WIDTH
        start = 0
        if marks and len(text) > width:
            anchor = max(marks[:100], key=lambda first: _worth(marks, first.start, first.start + 2 * width // 3)).start
            earliest = max(0, anchor - width // 3)
            sentences = [match.end() for match in _SENTENCE_START.finditer(text, earliest, anchor)]
            start = sentences[-1] if sentences else earliest and (text.find(" ", earliest, anchor) + 1 or earliest)
        end = start + width
        if end < len(text) and (space := text.rfind(" ", end - 30, end)) > 0:
            end = space
        shown = [mark for mark in marks if start <= mark.start < end]
        end = max([end, *(mark.end for mark in shown)])
        spans = [(mark.start - start, mark.end - start) for mark in shown]
        return start, Snippet(text[start:end].rstrip(), spans, [mark.word for mark in shown])


def _worth(marks: Sequence[Mark], start: int, end: int) -> float:
    return sum({mark.word: mark.worth for mark in marks if start <= mark.start < end}.values())

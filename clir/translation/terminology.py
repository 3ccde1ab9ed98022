"""Holding any engine to the glossary."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from clir.engines.base import Candidate
from clir.lexicon.base import Source
from clir.lexicon.glossary import Snapshot
from clir.lexicon.terms import Finder, Match, Term
from clir.selection.checks import rejection
from clir.text import analysis
from clir.text.languages import UNSPACED, Pair
from clir.translation.routes import Replies

_STAND_INS = ("XQ", "ZX", "QZ", "XZ", "ZQ", "QX")
"""Engines copy what looks like an acronym, and put it where the noun belongs."""


def whole_entry(glossary: Snapshot, text: str, pair: Pair) -> str | None:
    """The glossary's translation, if the text is one of its terms and nothing more."""
    return next((m.term.target for m in glossary.matches(text, pair) if (m.start, m.end) == (0, len(text))), None)


class Terminology:
    def __init__(self, glossary: Snapshot, lexicon: Source, pair: Pair) -> None:
        self._glossary = glossary
        self._lexicon = lexicon
        self._pair = pair

    def enforce(self, replies: Replies, ask: Callable[[Sequence[str]], Replies]) -> Replies:
        """In order of cost: swap the engine's word for ours, ask again with a stand-in for the term, add the term."""
        mended = {
            source: self._swapped(source, reply)
            for source, reply in replies.items()
            # Patched garbage might pass the checks.
            if reply and self._glossary.touching(source, self._pair) and not rejection(source, reply.text, self._pair)
        }
        missing = {source: found for source, reply in mended.items() if (found := self._missing(source, reply))}
        masked = {source: _masked(source, self._glossary.matches(source, self._pair)) for source in missing}
        second = ask(sorted({text for text, _ in masked.values()}))
        for source, (text, terms) in masked.items():
            if (again := _unmasked(second.get(text), terms)) and not rejection(source, again.text, self._pair):
                mended[source] = self._swapped(source, again)
            mended[source] = self._with_missing_added(source, mended[source])
        return {**replies, **mended}

    def breach(self, source: str, text: str) -> str | None:
        if not self._glossary.terms:
            return None
        for term in self._glossary.breaches(source, text, self._pair):
            broken = f"uses the forbidden term {term.target}" if term.kind == "forbidden" else f"lacks {term.target}"
            return rejection(source, text, self._pair) or broken
        return None

    def _missing(self, source: str, reply: Candidate) -> list[Term]:
        return [term for term in self._glossary.breaches(source, reply.text, self._pair) if term.kind != "forbidden"]

    def _swapped(self, source: str, reply: Candidate) -> Candidate:
        for term in self._glossary.breaches(source, reply.text, self._pair):
            right, wrong = self._renderings(source, term)
            finder = Finder([Term(self._pair.reverse, text, right) for text in wrong], self._pair.target)
            found = finder.longest(reply.text)
            # With more of them than the source has terms, some stand for other words.
            times = sum(match.term.source == term.source for match in self._glossary.matches(source, self._pair))
            if right and found and (term.kind == "forbidden" or len(found) <= times):
                reply = _noted(reply, _replaced(reply.text, found, [right] * len(found)))
        return reply

    def _renderings(self, source: str, term: Term) -> tuple[str, list[str]]:
        """What should stand for the term, and what an engine may have put instead."""
        key = " ".join(analysis.terms(term.source, self._pair.source))
        usual = self._lexicon.lookup(key, self._pair)
        if term.kind != "forbidden":
            banned = [m.term.target for m in self._glossary.forbidden(term.source, self._pair)]
            return term.target, [*banned, *(entry.text for entry in usual)]
        banned_keys = self._glossary.forbidden_keys(key, self._pair)
        allowed = [
            entry.text for entry in (*self._glossary.lookup(key, self._pair), *usual) if entry.key not in banned_keys
        ]
        return next(iter(allowed), ""), [term.target]

    def _with_missing_added(self, source: str, reply: Candidate) -> Candidate:
        added = "; ".join(term.target for term in self._missing(source, reply))
        brackets = "（{}）" if self._pair.target in UNSPACED else " ({})"
        return _noted(reply, reply.text + brackets.format(added)) if added and reply.text else reply


def _noted(reply: Candidate, text: str) -> Candidate:
    note = "held to the glossary"
    return replace(reply, text=text, note=reply.note if note in reply.note else f"{reply.note}; {note}".lstrip("; "))


def _replaced(text: str, matches: Sequence[Match], replacements: Sequence[str]) -> str:
    for match, replacement in reversed(list(zip(matches, replacements, strict=False))):
        if match.start == 0 and text[:1].isupper() and replacement.islower() and match.term.kind != "keep":
            replacement = replacement[0].upper() + replacement[1:]
        text = text[: match.start] + replacement + text[match.end :]
    return text


def _masked(source: str, matches: Sequence[Match]) -> tuple[str, dict[str, str]]:
    """The source with stand-ins, and the term that each is for."""
    free = [stand_in for stand_in in _STAND_INS if stand_in not in source.upper()]
    terms = {stand_in: match.term.target for stand_in, match in zip(free, matches, strict=False)}
    return _replaced(source, matches, list(terms)), terms


def _unmasked(reply: Candidate | None, terms: Mapping[str, str]) -> Candidate | None:
    if not (reply and terms and all(stand_in in reply.text for stand_in in terms)):
        return None
    return _noted(reply, re.sub("|".join(terms), lambda found: terms[found[0]], reply.text))

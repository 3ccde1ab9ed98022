"""How a query was understood, arranged for "Also searched for"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clir.search import syntax
from clir.search.display.back_translation import BackTranslator
from clir.search.model import QueryTranslation, Results, ShownWord
from clir.search.planning.query import Query
from clir.text.languages import Pair
from clir.text.normalise import normalise
from webapp.parameters import split

MOST_WORDS = 20
_AS_TYPED = ("itself", "reading")


class Choice(NamedTuple):
    term: str
    meaning: str
    source: str
    weight: float
    off: bool
    value: str
    """As the address writes it."""


@dataclass(frozen=True, slots=True)
class Section:
    translation: QueryTranslation
    rows: dict[str, list[Choice]]
    """By query word. Under "" are the words of the engine's translation that stand for none in particular."""

    @property
    def preview(self) -> list[str]:
        firsts = (next((choice.term for choice in choices if not choice.off), "") for choices in self.rows.values())
        return list(dict.fromkeys(filter(None, firsts)))[:4]

    @property
    def unexplained(self) -> list[str]:
        """Terms that the lexicon cannot translate back."""
        choices = (choice for choices in self.rows.values() for choice in choices)
        return list(
            dict.fromkeys(choice.term for choice in choices if not choice.meaning and choice.source not in _AS_TYPED)
        )

    @property
    def changed(self) -> bool:
        return any(choice.off or choice.source == "searcher" for choices in self.rows.values() for choice in choices)


@dataclass(frozen=True, slots=True)
class Understood:
    words: list[str]
    sections: list[Section]
    """The language with the most matches first."""
    unused: list[str]
    """The searcher's own alternatives that occur in no document."""


def understood(results: Results, added: Sequence[str], back: BackTranslator) -> Understood:
    words = list(dict.fromkeys(word.text for word in Query.of(syntax.parse(results.query).text, results.lang).words))
    matches = results.facets.get("lang", {})
    sections = []
    for translation in sorted(results.translations, key=lambda one: -matches.get(one.lang, 0)):
        rows: dict[str, list[Choice]] = {}
        for shown in translation.terms[:MOST_WORDS]:
            choices = _choices(shown, Pair(translation.lang, results.lang), back)
            rows.setdefault(shown.word if shown.word in words else "", []).extend(choices)
        sections += [Section(translation, rows)] if rows else []
    used = {normalise(choice.term) for section in sections for choices in section.rows.values() for choice in choices}
    return Understood(words, sections, [value for value in added if normalise(split(value)[1]) not in used])


def _choices(shown: ShownWord, pair: Pair, back: BackTranslator) -> list[Choice]:
    return [
        Choice(
            one.term,
            "" if one.source in _AS_TYPED else back.meaning(one.term, pair),
            one.source,
            one.weight,
            one.off,
            f"{shown.word}:{one.term}",
        )
        for one in shown.alternatives
    ]

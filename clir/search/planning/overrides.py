"""What people decided, which outranks the mix of sources: the glossary, and the searcher's own changes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from clir.lexicon.glossary import Snapshot
from clir.search.index.counts import Counts
from clir.search.planning.plan import Alternative, Alternatives, Group, key_frequencies
from clir.search.planning.proposals import entry
from clir.search.planning.query import MOST_WORDS, Query, Word
from clir.text.languages import Pair
from clir.text.normalise import normalise, printable

_LONGEST_PHRASE = 12


def apply_glossary(alternatives: Alternatives, glossary: Snapshot, query: Query, target: str, counts: Counts) -> None:
    """Its term replaces the other sources' translations, and what it forbids is dropped."""
    pair = Pair(query.lang, target)
    for match in glossary.forbidden(query.text, pair):
        key = entry(match.term.target, target).key
        for word in query.within(match.start, match.end):
            alternatives[word] = [one for one in alternatives.get(word, ()) if one.key != key]
    matches = glossary.matches(query.text, pair)
    for word in (word for match in matches for word in query.within(match.start, match.end)):
        alternatives[word] = [one for one in alternatives.get(word, ()) if one.source == "itself"]
    for match in matches:
        _put_first(alternatives, query.within(match.start, match.end), match.term.target, "glossary", target, counts)


def apply_added(
    alternatives: Alternatives, added: Sequence[tuple[str, str]], query: Query, target: str, counts: Counts
) -> None:
    for typed, text in added[:MOST_WORDS]:
        words = [word for word in query.words if word.folded == normalise(typed)]
        _put_first(alternatives, words, printable(text), "searcher", target, counts)


def _put_first(
    alternatives: Alternatives, words: Sequence[Word], text: str, source: str, target: str, counts: Counts
) -> None:
    """A glossary's term is listed even where no document has it, so that the searcher sees what was asked for."""
    key = " ".join(entry(text, target).key.split()[:_LONGEST_PHRASE])
    frequency = key_frequencies([key], counts)[key]
    for word in words if frequency or (key and source == "glossary") else ():
        others = [one for one in alternatives.get(word, ()) if one.key != key]
        alternatives[word] = [Alternative(key, text, source, 1.0, frequency), *others]


def without(group: Group, off: Collection[tuple[str, str]]) -> Group:
    if not (unwanted := {normalise(text) for word, text in off if normalise(word) == group.word.folded}):
        return group
    dropped = [one for one in group.alternatives if {normalise(one.text), one.key} & unwanted]
    return replace(group, alternatives=[one for one in group.alternatives if one not in dropped], switched_off=dropped)

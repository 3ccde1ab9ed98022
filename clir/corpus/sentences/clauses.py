"""Cutting long sentences into units that examples and patterns can cover (Sumita, section 7.2)."""

from __future__ import annotations

from itertools import pairwise

from clir.corpus.sentences import tags as t

_PAUSES = frozenset(",、،")
_STOPS = frozenset(";:.。?!")
_OPENING, _CLOSING = frozenset("([「『«“"), frozenset(")]」』»”")
_SHORTEST = 3


def _has_verb(tags: bytes) -> bool:
    return t.VERB in tags or t.AUXILIARY in tags


def clauses(tokens: list[str], tags: bytes) -> list[slice]:
    """A clause ends at a stop, or at a comma with a verb on each side, and never inside brackets."""
    cuts, depth = [0], 0
    for at, token in enumerate(tokens[:-1], 1):
        depth = max(depth + (token in _OPENING) - (token in _CLOSING), 0)
        ends = token in _STOPS or (token in _PAUSES and _has_verb(tags[cuts[-1] : at]) and _has_verb(tags[at:]))
        if ends and not depth and min(at - cuts[-1], len(tokens) - at) >= _SHORTEST:
            cuts.append(at)
    return [slice(*span) for span in pairwise([*cuts, len(tokens)])]


def units(tokens: list[str], tags: bytes, longest: int) -> list[slice]:
    """The sentence if it is short enough, or else its clauses, any long one cut after punctuation if it has some."""
    found = []
    for clause in clauses(tokens, tags) if len(tokens) > longest else [slice(0, len(tokens))]:
        start = clause.start
        while clause.stop - start > longest:
            end = tags.rfind(t.PUNCTUATION, start + longest // 3, start + longest) + 1 or start + longest
            found.append(slice(start, end))
            start = end
        found.append(slice(start, clause.stop))
    return found

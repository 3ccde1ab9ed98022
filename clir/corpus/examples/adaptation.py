"""From near examples to a translation: a pattern made on the fly, and its variables filled (Sumita, section 3.1)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from clir.corpus.sentences import meaning
from clir.corpus.sentences.tags import AUXILIARY, CONTENT, PUNCTUATION

Link = tuple[int, int]
Fill = Callable[[list[str], Sequence[str], Sequence[str]], list[str]]
"""Translates some tokens, given what stands before and after them in the target."""
Fluency = Callable[[list[str]], float]
"""The mean log-probability of a token."""

_WIDENINGS = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0))
"""Common words that a difference may take in, to its left and right, if it has no counterpart by itself."""
_AS_NEAR, _RIVAL = 0.03, 0.1
"""How much further than the nearest example another may be to have a vote, and to be considered at all."""
_MOST_RIVALS = 6
_NATS_PER_DISTANCE = 10


class Sentence(NamedTuple):
    tokens: list[str]
    tags: bytes

    def telling(self, span: range) -> list[int]:
        """The places of the words that a translation has to account for."""
        return [at for at in span if self.tags[at] != PUNCTUATION and self.tokens[at].lower() not in meaning.SLIGHT]


class Match(NamedTuple):
    source: Sentence
    target: list[str]
    links: list[Link]
    common: list[Link]
    """The unchanged words, as places in the input and in the example's source."""
    distance: float
    approved: bool


class Variable(NamedTuple):
    new: range
    """In the input."""
    slot: range
    """In the example's target."""


class Adaptation(NamedTuple):
    tokens: list[str]
    match: Match


def differences(size: int, match: Match) -> Iterator[tuple[range, range]]:
    """The stretches between common words, in the input and in the example."""
    for (i, j), (k, m) in pairwise([(-1, -1), *match.common, (size, len(match.source.tokens))]):
        if k - i > 1 or m - j > 1:
            yield range(i + 1, k), range(j + 1, m)


def counterpart(old: range, match: Match) -> range | None:
    """The stretch of the target that translates `old` and nothing else."""
    places = [target for source, target in match.links if source in old]
    if not places:
        return None
    slot = range(min(places), max(places) + 1)
    intruders = (source for source, target in match.links if target in slot and source not in old)
    return None if any(match.source.tags[source] in CONTENT for source in intruders) else slot


def _variable(sentence: Sentence, match: Match, new: range, old: range, taken: set[int]) -> Variable | None:
    common = {i for i, _ in match.common} - taken
    for left, right in _WIDENINGS:
        wider = range(new.start - left, new.stop + right)
        if common.issuperset(set(wider).difference(new)):
            slot = counterpart(range(old.start - left, old.stop + right), match)
            if slot:
                return Variable(wider, slot)
    return None


def pattern(sentence: Sentence, match: Match, lang: str) -> list[Variable] | None:
    """In the order of the target. None if the example cannot be made to say what the input says."""
    variables, taken = [], set[int]()
    linked = {source for source, _ in match.links}
    if len({len(meaning.negations([*map(str.lower, each.tokens)], lang)) for each in (sentence, match.source)}) > 1:
        return None
    for new, old in differences(len(sentence.tokens), match):
        minor = not (sentence.telling(new) or match.source.telling(old))
        if linked.isdisjoint(old):
            if any(match.source.tags[at] != AUXILIARY for at in match.source.telling(old)):
                return None  # its translation may lie anywhere, and would stay
            if minor and PUNCTUATION not in sentence.tags[new.start : new.stop]:
                continue
        if variable := _variable(sentence, match, new, old, taken):
            variables.append(variable)
            taken.update(variable.new)
        elif not minor:
            return None
    if all(sentence.tags[i] == PUNCTUATION or i in taken for i, _ in match.common):
        return None
    variables.sort(key=lambda variable: variable.slot.start)
    return None if any(a.slot.stop > b.slot.start for a, b in pairwise(variables)) else variables


def _shape(match: Match, variables: list[Variable]) -> tuple[str | range, ...]:
    shape: list[str | range] = [token.lower() for token in match.target]
    for new, slot in reversed(variables):
        shape[slot.start : slot.stop] = [new]
    return tuple(shape)


def capitalised(token: str) -> str:
    return token.capitalize() if token.islower() else token


def _is_title(tokens: list[str]) -> bool:
    words = [token for token in tokens if token.isalpha() and len(token) > 3]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def substitute(sentence: Sentence, match: Match, variables: list[Variable], fill: Fill) -> list[str]:
    """Empty if a variable has no translation."""
    made, done = list[str](), 0
    for new, slot in variables:
        made += match.target[done : slot.start]
        filler = fill(sentence.tokens[new.start : new.stop], made, match.target[slot.stop :]) if new else []
        if not filler and sentence.telling(new):
            return []
        if filler and not filler[-1].isalnum() and filler[-1:] == match.target[slot.stop : slot.stop + 1]:
            filler.pop()
        if _is_title(match.target):
            filler = [capitalised(token) if len(token) > 3 else token for token in filler]
        made, done = made + filler, slot.stop
    return made + match.target[done:]


def adapt(sentence: Sentence, matches: Sequence[Match], lang: str, fill: Fill, fluency: Fluency) -> Adaptation | None:
    """Of the nearest examples a reviewer's wins, then the pattern that most share, and then what reads best."""
    usable = [(match, found) for match in matches if (found := pattern(sentence, match, lang)) is not None]
    least = min((match.distance for match, _ in usable), default=0)
    usable = [each for each in usable if each[0].distance <= least + _RIVAL * bool(least)]
    shared = Counter(_shape(*each) for each in usable if each[0].distance <= least + _AS_NEAR)

    def standing(each: tuple[Match, list[Variable]]) -> tuple[bool, int]:
        return each[0].approved and each[0].distance <= least + _AS_NEAR, max(shared[_shape(*each)], 1)

    for _, equals in groupby(sorted(usable, key=standing, reverse=True), standing):
        made = (Adaptation(substitute(sentence, *each, fill), each[0]) for each in islice(equals, _MOST_RIVALS))
        if rivals := [each for each in made if each.tokens]:
            return max(rivals, key=lambda each: fluency(each.tokens) - _NATS_PER_DISTANCE * each.match.distance)
    return None

"""Parsing a clause with the source patterns, and building its translation bottom-up from the target patterns.

Each span keeps its few best translations under the statistical engine's features and language model.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from clir.corpus.compact.arrays import STEPS_PER_NAT, Array
from clir.corpus.compact.kernels import helper, inner, inner_loop, kernel
from clir.corpus.patterns.equivalence import category
from clir.corpus.patterns.grammar import Grammar, extend, find
from clir.corpus.phrases import features as f
from clir.corpus.phrases.language_model import ORDER, Trie
from clir.corpus.phrases.search import advance

LONGEST_CLAUSE = 40
BEAM = 8
_LONGEST_SPAN = 20
_ROOM = 4 * LONGEST_CLAUSE
_CONTEXT = ORDER - 1
_IMPOSSIBLE = -1e9
_MOST_GAINED = 1.0
"""What the language model is taken to add, at most, when phrases meet."""
_GLUE = -0.5
_WORDLESS = -0.7
"""For a pattern of two variables and no word, which matches nearly anywhere."""
_DROPPED = -1.5
_GUESSED = -2.0

_READING = np.dtype(
    [
        ("score", np.float64),
        ("opening", np.float64),  # the language model's share for the first words, which context will change
        ("state", np.int64),
        ("signature", np.int64),
        ("length", np.int64),
        ("forms", np.int32, (_ROOM,)),
    ]
)


class Model(NamedTuple):
    grammar: Grammar
    language_model: Trie
    word_of_form: Array
    """The language model's word for each of the grammar's spellings."""
    weights: Array
    head_last: bool


class Clause(NamedTuple):
    words: Array
    tags: Array
    droppable: Array
    extra_words: Array
    """The language model's words for further spellings: a guess for each word, and then the context."""
    before: Array
    after: Array
    """The spellings that will stand around the translation."""


@inner
def _word(model: Model, clause: Clause, form: int) -> int:
    known = len(model.word_of_form)
    return int(model.word_of_form[form] if form < known else clause.extra_words[form - known])


@inner_loop
def _offer(model: Model, clause: Clause, cell: Array, target: Array, score: float, left: Any, right: Any) -> None:
    """Put the readings `left` and `right` in a target pattern, and keep the result if it is good."""
    weight = model.weights[f.LANGUAGE]
    state, length, opening, signature = 0, 0, 0.0, 0
    for symbol in target:
        filler = right if symbol == -2 else left
        size = 1 if symbol >= 0 else filler.length
        for at in range(min(size, _CONTEXT)):
            form = symbol if symbol >= 0 else filler.forms[at]
            log_probability, state = advance(model.language_model, state, _word(model, clause, form))
            score += weight * log_probability
            if length + at < _CONTEXT:
                opening, signature = opening + weight * log_probability, signature * 1_000_003 + form + 1
        if symbol < 0:
            score += filler.score - filler.opening
            state = filler.state if size > _CONTEXT else state
        length += size

    place = BEAM - 1
    for at in range(BEAM):  # of two that the language model cannot tell apart, only the better matters
        if cell[at].score > _IMPOSSIBLE and cell[at].signature == signature and cell[at].state == state:
            place = at
    if score <= cell[place].score or length > _ROOM:
        return
    while place and cell[place - 1].score < score:
        cell[place] = cell[place - 1]
        place -= 1
    made = cell[place]
    made.score, made.opening, made.state, made.signature, made.length = score, opening, state, signature, 0
    for symbol in target:
        filler = right if symbol == -2 else left
        for at in range(1 if symbol >= 0 else filler.length):
            made.forms[made.length] = symbol if symbol >= 0 else filler.forms[at]
            made.length += 1


@inner_loop
def _apply(
    model: Model, clause: Clause, cell: Array, target: Array, score: float, left: Array, right: Array, rank: int
) -> None:
    """One target pattern with the likelier fillers of its variables: fewer of them, the lower its rank."""
    variables = 0
    for symbol in target:
        variables += symbol < 0
    for a in range(BEAM // rank if variables else 1):
        for b in range(BEAM // (rank * (a + 1)) if variables == 2 else 1):
            hoped = score + (left[a].score if variables else 0) + (right[b].score if variables == 2 else 0)
            if hoped < _IMPOSSIBLE / 2 or hoped + _MOST_GAINED < cell[BEAM - 1].score:
                break
            _offer(model, clause, cell, target, score, left[a], right[b])


@inner_loop
def _transfer(model: Model, clause: Clause, cell: Array, key: int, left: Array, right: Array, prior: float) -> None:
    grammar, weights = model.grammar, model.weights
    for entry in range(grammar.starts[key], grammar.starts[key + 1]):
        target = grammar.targets[grammar.target_starts[entry] : grammar.target_starts[entry + 1]]
        score = prior + weights[f.PHRASES] + weights[f.RARITY] / grammar.counts[entry]
        for feature in range(f.RARITY):
            score -= weights[feature] * grammar.scores[entry, feature] / STEPS_PER_NAT
        for symbol in target:
            score += weights[f.WORDS] * (symbol >= 0)
        _apply(model, clause, cell, target, score, left, right, entry - grammar.starts[key] + 1)


@inner
def _can_fill(chart: Array, droppable: Array, cell: int) -> bool:
    """A lone function word fills no variable, as it is what decides the order of the others."""
    is_function_word = cell % _LONGEST_SPAN == 0 and droppable[cell // _LONGEST_SPAN]
    return bool(chart[cell, 0].score > _IMPOSSIBLE and not is_function_word)


@helper
def _parse(model: Model, clause: Clause, chart: Array) -> None:
    """Cell `start * _LONGEST_SPAN + length - 1` of the chart gets the readings of that span."""
    keys, size, none = model.grammar.keys, len(clause.words), chart[0, 0]
    for start in range(size - 1, -1, -1):
        # The beginnings of source patterns that match from `start`: the key, the end, and the cells of the variables.
        begun = [(np.uint64(0), start, -1, -1)]
        for end in range(start + 1, min(start + _LONGEST_SPAN, size) + 1):
            here = start * _LONGEST_SPAN + end - start - 1
            for n in range(len(begun)):
                key, reached, left, right = begun[n]
                rest = reached * _LONGEST_SPAN + end - reached - 1
                for as_variable in range(2):
                    if as_variable and n and right < 0 and _can_fill(chart, clause.droppable, rest):
                        symbol = -1 - category(clause.tags, reached, end, model.head_last)
                        right = rest if left >= 0 else -1
                        left = left if left >= 0 else rest
                    elif not as_variable and reached == end - 1:
                        symbol = clause.words[reached]
                    else:
                        continue
                    wordless = as_variable and left == start * _LONGEST_SPAN + reached - start - 1
                    found = find(keys, extend(key, symbol))
                    if found >= 0:
                        begun.append((keys[found], end, left, right))
                        _transfer(model, clause, chart[here], found, chart[left], chart[right], _WORDLESS * wordless)
            if end == start + 1:
                guess = np.full(1, len(model.word_of_form) + start, np.int32)
                if clause.droppable[start]:
                    _offer(model, clause, chart[here], guess[:0], _DROPPED, none, none)
                elif chart[here, 0].score == _IMPOSSIBLE:
                    _offer(model, clause, chart[here], guess, _GUESSED, none, none)
            if _can_fill(chart, clause.droppable, here):
                symbol = -1 - category(clause.tags, start, end, model.head_last)
                begun.append((extend(np.uint64(0), symbol), end, here, -1))


@kernel
def _best(model: Model, clause: Clause, chart: Array, joined: Array) -> None:
    """Where no one pattern covers the clause, phrases are joined in their order. `joined[n]` covers n words."""
    _parse(model, clause, chart)
    size, both = len(clause.words), np.array([-1, -2], np.int32)
    _offer(model, clause, joined[0], clause.before, 0.0, chart[0, 0], chart[0, 0])
    for end in range(1, size + 1):
        for start in range(max(end - _LONGEST_SPAN, 0), end):
            last = chart[start * _LONGEST_SPAN + end - start - 1]
            _apply(model, clause, joined[end], both, _GLUE, joined[start], last, 1)
    _apply(model, clause, joined[-1], np.append(both[:1], clause.after), 0.0, joined[size], chart[0], 1)


def best_translation(model: Model, clause: Clause) -> list[int]:
    """Its spellings. The clause has from 1 to LONGEST_CLAUSE words."""
    size = len(clause.words)
    chart, joined = np.empty((size * _LONGEST_SPAN, BEAM), _READING), np.empty((size + 2, BEAM), _READING)
    chart["score"] = joined["score"] = _IMPOSSIBLE
    _best(model, clause, chart, joined)
    best = joined[-1, 0]
    if best["score"] == _IMPOSSIBLE:
        return []
    return list(best["forms"][len(clause.before) : best["length"] - len(clause.after)].tolist())

"""Transfer patterns: equivalent phrases in which up to two inner ones have become variables (Sumita, section 3.2.2)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, costs, offsets, ranks, tally
from clir.corpus.compact.bitext import Bitext
from clir.corpus.compact.hashing import first_alike, first_same_pair, mix
from clir.corpus.compact.kernels import bisect, inner, inner_kernel, kernel
from clir.corpus.patterns.equivalence import HEAD_LAST, LONGEST_PHRASE, category
from clir.corpus.phrases import features as f
from clir.corpus.phrases.extraction import Spans
from clir.corpus.phrases.table import lexical_weights, smoothed
from clir.corpus.sentences import meaning

MOST_TRANSLATIONS = 8
_MOST_SYMBOLS = 5
"""Words and variables in a source pattern. The target pattern may have twice as many."""
_LONGEST_VARIABLE = 10
_FEW_PAIRS = 30_000
_SHORT_PHRASE, _SHORT_SENTENCE = 3, 12
_UNMATCHED_NEGATION = -4.0
"""Added to the log-probabilities of a pattern that denies on one side only, which is seldom right."""


class Grammar(NamedTuple):
    keys: Array
    """The hashes of the source patterns and of all their beginnings, sorted."""
    starts: Array
    """Each one's target patterns, best first."""
    target_starts: Array
    targets: Array
    """Spellings, with -1 and -2 for the variables in the order of the source."""
    scores: Array
    """Both probabilities and both lexical weights, as costs."""
    counts: Array


class _Text(NamedTuple):
    """What one side's patterns are spelt from."""

    tokens: Array
    start: Array
    length: Array
    variable: Array
    """For each phrase, the symbols that stand for it as the first variable and as the second."""


@inner
def extend(key: np.uint64, symbol: int) -> np.uint64:
    """The hash of a pattern with one more symbol: a word, or -1 less a category."""
    return mix(key, symbol + 8)


@inner
def find(keys: Array, key: np.uint64) -> int:
    at = bisect(keys, key)
    return int(at if at < len(keys) and keys[at] == key else -1)


@kernel
def has_word(grammar: Grammar, word: int) -> bool:
    at = find(grammar.keys, extend(np.uint64(0), word))
    return bool(at >= 0 and grammar.starts[at] < grammar.starts[at + 1])


@inner
def _inside(spans: Spans, part: int, outer: int) -> bool:
    return bool(
        spans.source_length[part] < min(spans.source_length[outer], _LONGEST_VARIABLE + 1)
        and spans.source[part] >= spans.source[outer]
        and spans.target[part] >= spans.target[outer]
        and spans.target[part] + spans.target_length[part] <= spans.target[outer] + spans.target_length[outer]
    )


@inner_kernel
def _generalise(spans: Spans, parts: Array, found: Array) -> int:
    """Rows of a phrase and its two variables, -1 for none, as far as `found` has room. Returns the room needed."""
    size = 0
    for outer in range(len(spans.source)):
        count, at = 1, outer - 1
        while at >= 0 and spans.source[at] + spans.source_length[at] > spans.source[outer]:
            parts[count] = at
            count += _inside(spans, at, outer)
            at -= 1
        for a in range(count):
            # Two variables can leave few enough symbols only if the first is near the start.
            room = a > 0 and spans.source[parts[a]] - spans.source[outer] < _MOST_SYMBOLS - 1
            for b in range(a if room else 1):
                left, right = parts[a], parts[b]
                words, made = int(spans.source_length[outer]), int(spans.target_length[outer])
                for part in (left, right):
                    if part >= 0:
                        words, made = words + 1 - spans.source_length[part], made + 1 - spans.target_length[part]
                fits = words <= _MOST_SYMBOLS and made <= 2 * _MOST_SYMBOLS
                if fits and right >= 0:
                    gap = spans.source[right] - spans.source[left] - spans.source_length[left]
                    fits = (gap > 0 or (gap == 0 and words == 2)) and (
                        spans.target[left] + spans.target_length[left] <= spans.target[right]
                        or spans.target[right] + spans.target_length[right] <= spans.target[left]
                    )
                if fits and size < len(found):
                    found[size, 0], found[size, 1], found[size, 2] = outer, left, right
                size += fits
    return size


@inner
def _spell(text: _Text, outer: int, left: int, right: int, symbols: Array) -> int:
    at, size = text.start[outer], 0
    while at < text.start[outer] + text.length[outer]:
        if left >= 0 and at == text.start[left]:
            symbols[size], at = text.variable[left, 0], at + text.length[left]
        elif right >= 0 and at == text.start[right]:
            symbols[size], at = text.variable[right, 1], at + text.length[right]
        else:
            symbols[size], at = text.tokens[at], at + 1
        size += 1
    return size


@kernel
def _keys(text: _Text, patterns: Array, longest: int) -> Array:
    """The hash of each pattern's first `longest` symbols."""
    keys, symbols = np.zeros(len(patterns), np.uint64), np.empty(2 * _MOST_SYMBOLS, np.int32)
    for n in range(len(patterns)):
        for at in range(min(_spell(text, patterns[n, 0], patterns[n, 1], patterns[n, 2], symbols), longest)):
            keys[n] = extend(keys[n], symbols[at])
    return keys


@kernel
def _spellings(text: _Text, patterns: Array) -> tuple[Array, Array]:
    starts, symbols = np.zeros(len(patterns) + 1, np.int32), np.empty(len(patterns) * 2 * _MOST_SYMBOLS, np.int32)
    for n in range(len(patterns)):
        starts[n + 1] = starts[n] + _spell(text, patterns[n, 0], patterns[n, 1], patterns[n, 2], symbols[starts[n] :])
    return starts, symbols[: starts[-1]].copy()


@kernel
def _categories(tags: Array, spans: Spans, head_last: bool) -> Array:
    found = np.empty(len(spans.source), np.int8)
    for n, start in enumerate(spans.source):
        found[n] = category(tags, start, start + spans.source_length[n], head_last)
    return found


def _outside_variables(values: Array, patterns: Array) -> Array:
    values = np.append(values, 0).astype(np.float32)
    return np.asarray(values[patterns[:, 0]] - values[patterns[:, 1]] - values[patterns[:, 2]])


def _denies(bitext: Bitext, spans: Spans, patterns: Array) -> Array:
    """Whether each source pattern has a negation among its own words."""
    negative = np.array([meaning.denies(word, bitext.pair.source) for word in bitext.source.vocabulary.strings()])
    sums = offsets(negative[bitext.source.words])
    return _outside_variables(sums[spans.source + spans.source_length] - sums[spans.source], patterns) > 0


def _worth_keeping(bitext: Bitext, spans: Spans, patterns: Array, firsts: Array) -> Array:
    """At each pattern's first occurrence. In a large corpus it must be in two sentences, or be a short plain phrase."""
    if bitext.size <= _FEW_PAIRS:
        return np.ones(len(patterns), bool)
    sentences = np.repeat(np.arange(bitext.size, dtype=np.int32), bitext.source.lengths)[spans.source]
    short = (spans.source_length <= _SHORT_PHRASE) | (bitext.source.lengths[sentences] <= _SHORT_SENTENCE)
    kept, sentences = short[patterns[:, 0]] & (patterns[:, 1] < 0), sentences[patterns[:, 0]]
    kept[firsts[sentences != sentences[firsts]]] = True
    return np.asarray(kept)


def _counted(bitext: Bitext, spans: Spans, source: _Text, target: _Text) -> tuple[Array, Array, list[Array]]:
    """The distinct patterns that are worth keeping, their counts, and both their log-probabilities."""
    scratch = np.full(4 * LONGEST_PHRASE**2, -1)
    patterns = np.empty((_generalise(spans, scratch, np.empty((0, 3), np.int32)), 3), np.int32)
    _generalise(spans, scratch, patterns)
    sources, targets = (first_alike(_keys(text, patterns, 2 * _MOST_SYMBOLS)) for text in (source, target))
    firsts = first_same_pair(sources, targets)
    counts = tally(firsts)
    distinct = counts > 0
    kept = distinct & _worth_keeping(bitext, spans, patterns, firsts)
    chosen = patterns[kept]
    del patterns, firsts
    return chosen, counts[kept], smoothed(counts[distinct], sources[distinct], targets[distinct], kept[distinct])


def build(bitext: Bitext, spans: Spans, tags: Array) -> Grammar:
    """`tags` has each source word's usual tag, which is all that will be known of an input."""
    variables = ~_categories(tags[bitext.source.words], spans, bitext.pair.source in HEAD_LAST)
    source = _Text(bitext.source.words, spans.source, spans.source_length, np.column_stack([variables] * 2))
    target = _Text(
        bitext.target.forms,
        spans.target,
        spans.target_length,
        np.tile(np.array([-1, -2], np.int8), (len(variables), 1)),
    )

    patterns, counts, scores = _counted(bitext, spans, source, target)
    unmatched = _denies(bitext, spans, patterns) != _denies(bitext.reverse, spans.reverse, patterns)
    scores = [score + _UNMATCHED_NEGATION * unmatched for score in scores]
    scores += [_outside_variables(weights, patterns) for weights in lexical_weights(bitext, spans)]

    merit = f.DEFAULT_WEIGHTS[: f.RARITY] @ scores + f.DEFAULT_WEIGHTS[f.RARITY] / counts
    whole = _keys(source, patterns, _MOST_SYMBOLS)
    order = np.lexsort((-merit.astype(np.float32), whole))
    order = order[ranks(whole[order]) < MOST_TRANSLATIONS]
    patterns, whole = patterns[order], whole[order]
    keys = np.sort(np.concatenate([_keys(source, patterns[ranks(whole) == 0], n + 1) for n in range(_MOST_SYMBOLS)]))
    keys = keys[ranks(keys) == 0]
    return Grammar(
        keys,
        offsets(np.bincount(np.searchsorted(keys, whole), minlength=len(keys))).astype(np.int32),
        *_spellings(target, patterns),
        np.column_stack([costs(score[order]) for score in scores]),
        counts[order].clip(max=255).astype(np.uint8),
    )

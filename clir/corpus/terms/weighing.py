"""Learning the arrays of a `Lexicon` from aligned index terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, nest, offsets, ranks
from clir.corpus.compact.bitext import Bitext, Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.phrases import extraction
from clir.corpus.phrases.extraction import Groups, Spans
from clir.text import analysis
from clir.text.languages import UNSPACED

LONGEST_PHRASE = 3
MOST_ENTRIES = 12
_SMALLEST_SHARE = 0.01


def spellings(terms: Vocabulary, words: Counter[str], lang: str) -> list[str]:
    """For each term the commonest word that gives it, or in Japanese the dictionary form."""
    known = terms.strings()
    best = {term: term for term in known if term in words} if lang in UNSPACED else {}
    for word, _ in words.most_common():
        best.setdefault(" ".join(analysis.terms(word, lang)), word)
    return [best.get(term, term) for term in known]


def learn(bitext: Bitext, spelt: dict[str, list[str]]) -> Arrays:
    """Both directions. Half of the evidence is phrase pairs, and half is single links, which every linked word has."""
    spans = extraction.extract(bitext, LONGEST_PHRASE, loose=0)
    ones = np.ones(len(bitext.links.source), np.int8)
    every = spans.joined(Spans(bitext.links.source, ones, bitext.links.target, ones))
    groups = extraction.group(bitext, every)
    arrays: Arrays = {}
    for view, found, grouped in ((bitext, every, groups), (bitext.reverse, every.reverse, groups.reverse)):
        shares = 1 / np.bincount(view.links.source)[view.links.source]
        evidence = np.append(np.ones(len(spans.source)), shares) / 2
        arrays |= nest(f"{view.pair}.lexicon", _direction(view, found, grouped, evidence, spelt[view.pair.target]))
    return arrays


def weights(counts: Array, sources: Array, targets: Array) -> Array:
    """p(t | s) times the fourth root of p(s | t), normalised, and lowered by n / (n + 1) for a source seen n times.

    The second factor holds down a frequent word that is linked to many others by chance.
    """
    seen = np.bincount(sources, counts)[sources]
    combined = counts * (counts / (np.bincount(targets, counts)[targets] + 1)) ** 0.25
    return np.asarray(combined / np.bincount(sources, combined)[sources] * seen / (seen + 1))


def _direction(bitext: Bitext, spans: Spans, groups: Groups, evidence: Array, spelt: Sequence[str]) -> Arrays:
    counts = np.bincount(groups.pair, evidence)
    pairs = np.flatnonzero(counts)
    weight = weights(counts[pairs], groups.source[pairs], groups.target[pairs])
    # One meeting of two phrases is mostly chance, unless they were all of their sentences, as in a list of terms.
    whole = np.isin(spans.source[pairs], bitext.source.starts) & np.isin(
        spans.source[pairs] + spans.source_length[pairs], bitext.source.starts
    )
    trusted = ((spans.source_length[pairs] == 1) | (counts[pairs] >= 1) | whole) & (weight >= _SMALLEST_SHARE)
    pairs, weight = pairs[trusted], weight[trusted]
    order = np.lexsort((-weight, groups.source[pairs]))
    order = order[ranks(groups.source[pairs[order]]) < MOST_ENTRIES]
    sources, entries = np.unique(groups.source[pairs[order]], return_counts=True)
    targets, numbers = np.unique(groups.target[pairs[order]], return_inverse=True)
    given, made = spans.select(sources), spans.select(targets)
    space = "" if bitext.pair.target in UNSPACED else " "
    strings = {
        "keys": _written(bitext.source, given.source, given.source_length, bitext.source.vocabulary.strings(), " "),
        "target_keys": _written(
            bitext.target, made.target, made.target_length, bitext.target.vocabulary.strings(), " "
        ),
        "texts": _written(bitext.target, made.target, made.target_length, spelt, space),
    }
    arrays = {"starts": offsets(entries), "targets": numbers.astype(np.int32), "weights": weight[order].astype("f4")}
    for name, written in strings.items():
        arrays |= nest(name, Vocabulary.of(written).arrays)
    return arrays


def _written(side: Side, starts: Array, lengths: Array, strings: Sequence[str], space: str) -> Iterable[str]:
    words = side.words.data
    for start, length in zip(starts.tolist(), lengths.tolist(), strict=True):
        first, *others = (strings[word] for word in words[start : start + length])
        for word in others:
            first += (" " if first[-1].isascii() and word[0].isascii() else space) + word
        yield first

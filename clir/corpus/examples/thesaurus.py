"""A hierarchy of word classes: the operator's file, or else clusters of word vectors from the corpus itself."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, nest, under
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.vocabulary import Vocabulary, number
from clir.corpus.sentences.tags import IS_CONTENT
from clir.corpus.sentences.tokenise import tokenise
from clir.errors import ClirError
from clir.files import table_rows

log = logging.getLogger(__name__)

MOST_LEVELS = 15
NO_CLASS = -1

_NUMBER = re.compile(r"\d[\d.,:]*")
_ANY_NUMBER = "0"
_FEWEST_USES = 3
_MOST_WORDS = 60_000
_CONTEXT_WORDS = 500
_DIMENSIONS = 64
_BRANCHES = 32
_FEWEST_IN_CLASS = 8


class Thesaurus(NamedTuple):
    words: Vocabulary
    classes: Array
    """A row for each word, from its most general class down, and a last row for the words that are not here."""

    @classmethod
    def of(cls, paths: Mapping[str, tuple[object, ...]]) -> Thesaurus:
        """From each word's classes. Numbers have a class of their own unless 0 is listed."""
        depth = max(map(len, paths.values()), default=1)
        paths = {_ANY_NUMBER: (None,) * depth, **paths}
        _, nodes, starts = number([repr(path[: n + 1]) for n in range(len(path))] for path in paths.values())
        classes = np.full((len(paths) + 1, depth), NO_CLASS, np.int32)
        classes[:-1][np.arange(depth) < np.diff(starts)[:, None]] = nodes
        return cls(Vocabulary.of(paths), classes)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Thesaurus:
        return cls(Vocabulary(under("words", arrays)), arrays["classes"])

    def arrays(self) -> Arrays:
        return nest("words", self.words.arrays) | {"classes": self.classes}

    def classes_of(self, words: Iterable[str]) -> Array:
        return self.classes[self.words.numbers(_ANY_NUMBER if _NUMBER.fullmatch(word) else word for word in words)]

    def semdist(self, one: str, other: str) -> float:
        """K / N, where K is the level of the most specific common class, and N the root's (Sumita, eq. 2).

        Retrieval computes the same over whole sentences.
        """
        first, second = self.classes_of([one, other])
        return 0.0 if one == other else 1 - int(((first == second) & (first != NO_CLASS)).sum()) / (len(first) + 1)


def read(path: Path, lang: str) -> Thesaurus:
    """Each row is classes from the general to the specific, and then a word. A word's first row counts."""
    paths: dict[str, tuple[object, ...]] = {}
    general, phrases = set(), 0
    for line, cells in table_rows(path):
        if not (2 <= len(cells) <= MOST_LEVELS + 1 and all(cells)):
            raise ClirError(f"{path}, line {line}: a row is 1 to {MOST_LEVELS} classes and a word, with no empty cell")
        general.add(cells[0].casefold())
        if len(tokens := tokenise(cells[-1], lang)) == 1:
            paths.setdefault(tokens[0], tuple(" ".join(tokenise(cell, lang)) for cell in cells[:-1]))
        else:
            phrases += 1
    if not paths:
        raise ClirError(f"{path} has no row of classes and a single word")
    if len(general) > len(paths) + phrases:
        raise ClirError(f"{path} has more general classes than words: put the word last in each row")
    if phrases:
        log.warning("%s: entries of several words are not used (%d)", path, phrases)
    return Thesaurus.of(paths)


def read_folder(folder: Path, langs: Iterable[str]) -> dict[str, Thesaurus]:
    """The operator's thesauri, which are named as in ja.tsv, en.csv or de.xlsx."""
    found = {}
    for lang in langs:
        paths = sorted(path for path in folder.glob("*.*") if path.name.lower().startswith(f"{lang}."))
        if len(paths) > 1:
            raise ClirError(f"{folder} has both {paths[0].name} and {paths[1].name}: keep one thesaurus for a language")
        if paths:
            found[lang] = read(paths[0], lang)
    return found


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def word_vectors(side: Side, wanted: Array) -> Array:
    """Positive PMI with the commonest words to the left and to the right, reduced to its principal components."""
    uses = np.bincount(side.words, minlength=len(side.vocabulary))
    column = np.argsort(np.argsort(-uses, kind="stable")).clip(max=_CONTEXT_WORDS)[side.words]
    row = np.full(len(uses), len(wanted))
    row[wanted] = np.arange(len(wanted))
    width = _CONTEXT_WORDS + 2
    halves = []
    for shift, edges in ((1, side.starts[:-1]), (-1, side.starts[1:] - 1)):
        neighbours = np.roll(column, shift)
        neighbours[edges] = width - 1
        counts = np.bincount(row[side.words] * width + neighbours, minlength=(len(wanted) + 1) * width)
        shares = counts.reshape(-1, width)[:-1].astype(np.float32) / uses[wanted, None].astype(np.float32)
        halves.append(np.log((shares / shares.mean(axis=0).clip(1e-3)).clip(1)))
    vectors = _unit(np.hstack(halves))
    vectors -= vectors.mean(axis=0)
    return _unit(vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIMENSIONS:])


def _k_means(vectors: Array) -> Array:
    size = min(max(len(vectors) // _FEWEST_IN_CLASS, 1), _BRANCHES)
    centres = vectors[np.random.default_rng(0).choice(len(vectors), size, replace=False)]
    for _ in range(10):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = _unit((nearest == np.arange(size)[:, None]).astype(np.float32) @ vectors)
    return np.asarray(nearest)


def cluster(side: Side, tags: Array) -> Thesaurus:
    """Two levels of classes. Function words, and words too rare to have a vector, are like no other word."""
    uses = np.bincount(side.words, minlength=len(side.vocabulary)) * IS_CONTENT[tags]
    wanted = np.argsort(-uses, kind="stable")[: min(int((uses >= _FEWEST_USES).sum()), _MOST_WORDS)]
    wanted = wanted[[not _NUMBER.fullmatch(side.vocabulary[word]) for word in wanted.tolist()]]
    if len(wanted) < 4 * _FEWEST_IN_CLASS:
        return Thesaurus.of({})
    vectors = word_vectors(side, wanted)
    general = _k_means(vectors)
    specific = np.zeros_like(general)
    for branch in np.unique(general):
        specific[general == branch] = _k_means(vectors[general == branch])
    paths = zip(general.tolist(), specific.tolist(), strict=True)
    return Thesaurus.of(dict(zip(map(side.vocabulary.__getitem__, wanted.tolist()), paths, strict=True)))

"""The `example` part of a model: the corpus with a thesaurus and an index for each side."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, nest, under
from clir.corpus.compact.bitext import Bitext, Side
from clir.corpus.examples import retrieval, thesaurus
from clir.corpus.examples.adaptation import capitalised
from clir.corpus.examples.retrieval import Index, Query
from clir.corpus.examples.thesaurus import Thesaurus
from clir.corpus.models import FEWEST_TO_ALIGN
from clir.corpus.store import Texts
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.corpus.run import Run

NEAR = 1 / 3
"""The greatest distance at which an example is used."""
MOST_EXAMPLES = 20

_SHARED_WITH_SIDE = ("words", "starts")


class Hit(NamedTuple):
    example: int
    distance: float
    common: list[tuple[int, int]]


class Finder(NamedTuple):
    side: Side
    thesaurus: Thesaurus
    lists: Index

    @classmethod
    def of(cls, side: Side, thesaurus: Thesaurus) -> Finder:
        return cls(side, thesaurus, retrieval.build(side, thesaurus.classes_of(side.vocabulary.strings())))

    def query(self, tokens: Sequence[str]) -> Query:
        words = [token.lower() for token in tokens]
        return Query(self.side.vocabulary.numbers(words), self.thesaurus.classes_of(words))

    def near(self, tokens: Sequence[str]) -> list[Hit]:
        query = self.query(tokens)
        examples, distances = retrieval.nearest(self.lists, query, NEAR, MOST_EXAMPLES)
        return [
            Hit(example, distance, retrieval.common_words(self.lists, query, example))
            for example, distance in zip(examples.tolist(), distances.tolist(), strict=True)
        ]


class Examples(NamedTuple):
    bitext: Bitext
    finder: Finder
    capitals: Array
    """Whether each target opened with a capital, which its tokens no longer show."""
    approvals: Array
    """The digest of each pair that came from a review, which may be undone; 0 for the others."""

    @property
    def is_aligned(self) -> bool:
        return self.bitext.size >= FEWEST_TO_ALIGN

    def target(self, example: int) -> list[str]:
        first, *rest = self.bitext.target.tokens(example)
        return [capitalised(first) if self.capitals[example] else first, *rest]


def digest(texts: Texts) -> int:
    return int.from_bytes(hashlib.blake2b("\t".join(texts).encode(), digest_size=8).digest(), signed=True)


def learn(run: Run) -> Arrays:
    run.progress("Indexing examples", 0, 2)
    arrays = run.bitext.arrays() | run.paraphrase_arrays()
    texts = [run.texts[n] for n in run.kept.tolist()]
    arrays["approvals"] = np.array([digest(both) if both in run.options.reviewed else 0 for both in texts], np.int64)
    for column, (lang, side) in enumerate(zip(run.pair, (run.bitext.source, run.bitext.target), strict=True)):
        classes = run.options.thesauri.get(lang) or thesaurus.cluster(side, run.tags[lang].of_word)
        index = Finder.of(side, classes).lists._asdict()
        arrays |= nest(f"{lang}.thesaurus", classes.arrays())
        arrays |= nest(f"{lang}.index", {name: index[name] for name in index if name not in _SHARED_WITH_SIDE})
        arrays[f"{lang}.capitals"] = np.array([both[column][:1].isupper() for both in texts])
        run.progress("Indexing examples", column + 1, 2)
    return arrays


def examples(arrays: Arrays, pair: Pair) -> Examples:
    """For `Models.open`."""
    bitext = Bitext.from_arrays(arrays, pair)
    index = Index(bitext.source.words, bitext.source.starts, **under(f"{pair.source}.index", arrays))
    finder = Finder(bitext.source, Thesaurus.from_arrays(under(f"{pair.source}.thesaurus", arrays)), index)
    return Examples(bitext, finder, arrays[f"{pair.target}.capitals"], arrays["approvals"])

"""One training: the aligned corpus, and whatever else its parts share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from clir.corpus.alignment.align import aligned
from clir.corpus.compact.arrays import Array, Arrays
from clir.corpus.compact.bitext import LONGEST_SENTENCE, Bitext, Side
from clir.corpus.examples.thesaurus import Thesaurus
from clir.corpus.phrases.recipes import ORDINARY
from clir.corpus.sentences import tokenise
from clir.corpus.sentences.paraphrases import Paraphrases
from clir.corpus.sentences.tags import Tags, tag_corpus
from clir.corpus.store import Texts
from clir.errors import ClirError
from clir.text.languages import Pair

Progress = Callable[[str, int, int], None]
"""Told the step, and how much of how much is done."""


def unheard(_step: str, _done: int, _total: int) -> None:
    """The progress that nobody follows."""


class Options(NamedTuple):
    normalised: Collection[str] = ()
    """The languages whose side is rewritten with the usual paraphrases."""
    chunks: bool = False
    longest_phrase: int = ORDINARY.longest_phrase
    thesauri: Mapping[str, Thesaurus] = {}
    reviewed: Collection[Texts] = ()


class Run:
    def __init__(
        self, pair: Pair, texts: Sequence[Texts], progress: Progress = unheard, options: Options | None = None
    ) -> None:
        self.pair, self.texts, self.progress, self.options = pair, texts, progress, options or Options()

    def read(self, split: Callable[[str, str], Sequence[str]], step: str) -> tuple[Side, Side, Array]:
        """The sides of the pairs that are fit to align, and their places in `texts`."""

        def sentences(column: int) -> Iterator[Sequence[str]]:
            total = len(self.texts)
            for n, texts in enumerate(self.texts, 1):
                yield split(texts[column], self.pair[column])
                if n % 2000 == 0 or n == total:
                    self.progress(step, (column * total + n) // 2, total)

        source, target = Side.of(sentences(0)), Side.of(sentences(1))
        lengths = np.stack([source.lengths, target.lengths])
        usable = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= LONGEST_SENTENCE)
        if not usable.any():
            raise ClirError(
                f"no {self.pair} pair has from 1 to {LONGEST_SENTENCE} words that carry meaning on each side"
            )
        return source.select(usable), target.select(usable), np.flatnonzero(usable)

    @cached_property
    def _words(self) -> tuple[Side, Side, Array]:
        return self.read(tokenise.split, "Reading words")

    @property
    def kept(self) -> Array:
        """The place in `texts` of each pair of `bitext`."""
        return self._words[2]

    @cached_property
    def paraphrases(self) -> dict[str, Paraphrases]:
        source, target, _ = self._words
        sides = zip(self.pair, (source, target), (target, source), strict=True)
        return {
            lang: Paraphrases.learn(side, other, lang) for lang, side, other in sides if lang in self.options.normalised
        }

    def paraphrase_arrays(self) -> Arrays:
        """Each part keeps them, to normalise its input as its corpus was."""
        return {name: array for found in self.paraphrases.values() for name, array in found.arrays().items()}

    @cached_property
    def tags(self) -> dict[str, Tags]:
        return tag_corpus(self.bitext)

    @cached_property
    def bitext(self) -> Bitext:
        """The tokenised corpus with its symmetrised links."""
        source, target = (
            self.paraphrases[lang].normalise_side(side, LONGEST_SENTENCE) if lang in self.paraphrases else side
            for lang, side in zip(self.pair, self._words[:2], strict=True)
        )
        return aligned(self.pair, source, target, ORDINARY.null_share, partial(self.progress, "Aligning words"))

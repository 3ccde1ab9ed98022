"""A tokenised parallel corpus and its word alignments, as flat arrays. A position counts tokens from its very start."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, nest, offsets, under
from clir.corpus.compact.vocabulary import Vocabulary, number
from clir.text.languages import Pair

LONGEST_SENTENCE = 100
"""Tokens. Longer pairs are left out of training: they cost the square of their length and align badly."""


@dataclass(frozen=True)
class Side:
    vocabulary: Vocabulary
    """Lower-case tokens."""
    spellings: Vocabulary
    word_of_form: Array
    """Each spelling's number in the vocabulary."""
    forms: Array
    """The spelling at each position. A capital that only opened the sentence is gone."""
    starts: Array
    """The first position of each sentence, and the end of the last."""

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Side:
        spellings, forms, starts = number(sentences)
        strings, word_of_form, _ = number([[spelling.lower() for spelling in spellings]])
        opening = starts[:-1][np.diff(starts) > 0]
        inside = np.bincount(np.delete(forms, opening), minlength=len(spellings))
        by_use = np.argsort(inside, kind="stable")
        usual = np.zeros(len(strings), np.int32)
        usual[word_of_form[by_use]] = by_use
        forms[opening] = usual[word_of_form[forms[opening]]]
        return cls(Vocabulary.of(strings), Vocabulary.of(spellings), word_of_form, forms, starts)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Side:
        vocabulary, spellings = (Vocabulary(under(name, arrays)) for name in ("vocabulary", "spellings"))
        return cls(vocabulary, spellings, arrays["word_of_form"], arrays["forms"], arrays["starts"])

    def arrays(self) -> Arrays:
        tokens = {"word_of_form": self.word_of_form, "forms": self.forms, "starts": self.starts}
        return tokens | nest("vocabulary", self.vocabulary.arrays) | nest("spellings", self.spellings.arrays)

    @cached_property
    def words(self) -> Array:
        """The lower-case token at each position."""
        return np.asarray(self.word_of_form[self.forms])

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def sentence(self, index: int) -> Array:
        return self.words[self.starts[index] : self.starts[index + 1]]

    def tokens(self, index: int) -> list[str]:
        """One sentence, ready for `detokenise`."""
        return [self.spellings[form] for form in self.forms[self.starts[index] : self.starts[index + 1]].tolist()]

    def select(self, wanted: Array) -> Side:
        """The sentences under a mask, with the vocabulary of all."""
        return replace(self, forms=self.forms[np.repeat(wanted, self.lengths)], starts=offsets(self.lengths[wanted]))

    def bracketed(self, opening: int, closing: int) -> Array:
        """The words, with these two around each sentence."""
        return np.insert(self.words, np.repeat(self.starts, 2)[1:-1], np.tile([opening, closing], self.size))


class Links(NamedTuple):
    source: Array
    target: Array
    """The two positions of each link."""
    starts: Array
    """The first link of each sentence pair, and the end of the last."""

    @property
    def reverse(self) -> Links:
        return Links(self.target, self.source, self.starts)


class Bitext(NamedTuple):
    pair: Pair
    source: Side
    target: Side
    links: Links

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], pair: Pair) -> Bitext:
        """In either direction. Its links serve only `alignment`."""
        source, target = (Side.from_arrays(under(lang, arrays)) for lang in pair)
        links = Links(arrays[f"links.{pair.source}"], arrays[f"links.{pair.target}"], arrays["links.starts"])
        return cls(pair, source, target, links)

    def arrays(self) -> Arrays:
        """A link keeps the lowest byte of each position, which tells it from the others of its sentence."""
        sides = nest(self.pair.source, self.source.arrays()) | nest(self.pair.target, self.target.arrays())
        ends = {lang: positions.astype(np.uint8) for lang, positions in zip(self.pair, self.links[:2], strict=True)}
        return sides | nest("links", ends | {"starts": self.links.starts})

    @property
    def size(self) -> int:
        return self.source.size

    @property
    def reverse(self) -> Bitext:
        return Bitext(self.pair.reverse, self.target, self.source, self.links.reverse)

    def alignment(self, index: int) -> list[tuple[int, int]]:
        """One sentence pair's links, as places in its source and in its target."""
        links = slice(*self.links.starts[index : index + 2])
        source = (self.links.source[links] - self.source.starts[index]) % 256
        target = (self.links.target[links] - self.target.starts[index]) % 256
        return sorted(zip(source.tolist(), target.tolist(), strict=True))

    def select(self, wanted: Array) -> Bitext:
        source, target = self.source.select(wanted), self.target.select(wanted)
        counts = np.diff(self.links.starts)

        def moved(positions: Array, old: Side, new: Side) -> Array:
            shifts = np.repeat(old.starts[:-1][wanted] - new.starts[:-1], counts[wanted])
            return np.asarray(positions[np.repeat(wanted, counts)] - shifts, np.int32)

        ends = moved(self.links.source, self.source, source), moved(self.links.target, self.target, target)
        return Bitext(self.pair, source, target, Links(*ends, offsets(counts[wanted])))

"""A tokenised parallel corpus and its word alignments, as flat arrays. A position counts tokens from its very start."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clir.corpus.arrays import Array, Arrays, nest, offsets, under
from clir.corpus.vocabulary import Vocabulary, number
from clir.text.languages import Pair


class Side(NamedTuple):
    vocabulary: Vocabulary
    words: Array
    """The lower-case token at each position."""
    spellings: Vocabulary
    forms: Array
    """The same token in its own case. A capital that only opened the sentence is gone."""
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
        return cls(Vocabulary.of(strings), word_of_form[forms], Vocabulary.of(spellings), forms, starts)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Side:
        vocabulary, spellings = (Vocabulary(under(name, arrays)) for name in ("vocabulary", "spellings"))
        return cls(vocabulary, arrays["words"], spellings, arrays["forms"], arrays["starts"])

    def arrays(self) -> Arrays:
        tokens = {"words": self.words, "forms": self.forms, "starts": self.starts}
        return tokens | nest("vocabulary", self.vocabulary.arrays) | nest("spellings", self.spellings.arrays)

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
        kept = np.repeat(wanted, self.lengths)
        return self._replace(words=self.words[kept], forms=self.forms[kept], starts=offsets(self.lengths[wanted]))

    def followed_by(self, other: Side) -> Side:
        words, forms = np.append(self.words, other.words), np.append(self.forms, other.forms)
        return self._replace(words=words, forms=forms, starts=offsets(np.append(self.lengths, other.lengths)))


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
        """In either direction. `models.open(pair, "statistical", bitext)` gives the corpus that was trained on."""
        source, target = (Side.from_arrays(under(lang, arrays)) for lang in pair)
        links = Links(arrays[f"links.{pair.source}"], arrays[f"links.{pair.target}"], arrays["links.starts"])
        return cls(pair, source, target, links)

    def arrays(self) -> Arrays:
        sides = nest(self.pair.source, self.source.arrays()) | nest(self.pair.target, self.target.arrays())
        return sides | nest("links", dict(zip((*self.pair, "starts"), self.links, strict=True)))

    @property
    def size(self) -> int:
        return len(self.source.starts) - 1

    @property
    def reverse(self) -> Bitext:
        return Bitext(self.pair.reverse, self.target, self.source, self.links.reverse)

    def alignment(self, index: int) -> list[tuple[int, int]]:
        """One sentence pair's links, as places in its source and in its target."""
        links = slice(*self.links.starts[index : index + 2])
        source = self.links.source[links] - self.source.starts[index]
        target = self.links.target[links] - self.target.starts[index]
        return sorted(zip(source.tolist(), target.tolist(), strict=True))

    def select(self, wanted: Array) -> Bitext:
        source, target = self.source.select(wanted), self.target.select(wanted)
        counts = np.diff(self.links.starts)

        def moved(positions: Array, old: Side, new: Side) -> Array:
            shifts = np.repeat(old.starts[:-1][wanted] - new.starts[:-1], counts[wanted])
            return np.asarray(positions[np.repeat(wanted, counts)] - shifts, np.int32)

        ends = moved(self.links.source, self.source, source), moved(self.links.target, self.target, target)
        return Bitext(self.pair, source, target, Links(*ends, offsets(counts[wanted])))

    def followed_by(self, other: Bitext) -> Bitext:
        links = Links(
            np.append(self.links.source, other.links.source + len(self.source.words)),
            np.append(self.links.target, other.links.target + len(self.target.words)),
            np.append(self.links.starts[:-1], other.links.starts + len(self.links.source)),
        )
        return Bitext(self.pair, self.source.followed_by(other.source), self.target.followed_by(other.target), links)


def bitext(arrays: Arrays, pair: Pair) -> Bitext:
    return Bitext.from_arrays(arrays, pair)

"""Synonymous expressions from sentences that share a translation, and normalisation by them (Sumita, section 6)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from clir.corpus.compact import hashing
from clir.corpus.compact.arrays import Arrays, nest, under
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.sentences import meaning
from clir.text.languages import Pair

Expression = tuple[str, ...]
"""Variant words between two common ones, in lower case. The ends of the sentence count as words."""

OPENING, CLOSING = "<s>", "</s>"
FEWEST_GROUPS = 3
"""A pair of expressions must be seen with this many different translations."""
LEAST_SHARE = 0.05
"""And those must be this share of all the uses of the rarer one, or it is only sometimes a synonym."""

_LONGEST_VARIANT = 3
_MOST_IN_GROUP = 8


def synonymous_sentences(side: Side, other: Side) -> Iterator[list[Expression]]:
    """Step 1: the sentences of `side` that share a translation."""
    firsts = hashing.first_same_sentence(other)
    groups = defaultdict(list)
    for n in np.flatnonzero(np.bincount(firsts)[firsts] > 1).tolist():
        groups[firsts[n]].append(n)
    for members in groups.values():
        yield sorted({(OPENING, *map(str.lower, side.tokens(n)), CLOSING) for n in members[:_MOST_IN_GROUP]})


def variants(one: Expression, other: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Step 2: where DP matching finds two sentences to differ, if they are mostly alike."""
    edits = Levenshtein.editops(one, other)
    if 2 * len(edits) < max(len(one), len(other)):
        blocks = edits.as_matching_blocks()[:-1]
        for before, after in pairwise(blocks):
            first, second = (
                one[before.a + before.size - 1 : after.a + 1],
                other[before.b + before.size - 1 : after.b + 1],
            )
            if max(len(first), len(second)) <= _LONGEST_VARIANT + 2:
                yield min(first, second), max(first, second)


def frequencies(expressions: Iterable[Expression], side: Side) -> dict[Expression, int]:
    size = len(side.vocabulary)
    text = side.bracketed(size, size + 1)
    ends = {OPENING: size, CLOSING: size + 1}
    by_word = np.argsort(text, kind="stable")
    starts = np.searchsorted(text[by_word], np.arange(size + 3))
    counts = {}
    for expression in expressions:
        words = np.array([ends.get(word) or side.vocabulary.find(word) for word in expression])
        rarest = int(np.argmin(starts[words + 1] - starts[words]))
        places = by_word[starts[words[rarest]] : starts[words[rarest] + 1]] - rarest
        counts[expression] = int(
            (text.take(places[:, None] + np.arange(len(words)), mode="clip") == words).all(1).sum()
        )
    return counts


def clusters(pairs: Iterable[tuple[Expression, Expression]]) -> list[set[Expression]]:
    """Step 4: the transitive closure."""
    cluster_of: dict[Expression, set[Expression]] = {}
    for first, second in pairs:
        merged = cluster_of.get(first, {first}) | cluster_of.get(second, {second})
        cluster_of.update(dict.fromkeys(merged, merged))
    return list({id(cluster): cluster for cluster in cluster_of.values()}.values())


class Paraphrases:
    def __init__(self, norms: Mapping[Expression, Expression], lang: str) -> None:
        self.norms, self.lang = norms, lang
        self._openings = {expression[:2] for expression in norms}

    @classmethod
    def learn(cls, side: Side, other: Side, lang: str) -> Paraphrases:
        """Each cluster's most frequent expression is its norm (section 6.2)."""
        seen: Counter[tuple[Expression, Expression]] = Counter()
        for group in synonymous_sentences(side, other) if lang in meaning.LANGUAGES else ():
            seen.update({pair for sentences in combinations(group, 2) for pair in variants(*sentences)})
        pairs = sorted(
            pair
            for pair, count in seen.items()
            if count >= FEWEST_GROUPS and meaning.essentials(pair[0], lang) == meaning.essentials(pair[1], lang)
        )
        uses = frequencies({expression for pair in pairs for expression in pair}, side)
        norms: dict[Expression, Expression] = {}
        for cluster in clusters(pair for pair in pairs if seen[pair] >= LEAST_SHARE * min(map(uses.__getitem__, pair))):
            norm = max(sorted(cluster), key=uses.__getitem__)
            norms |= dict.fromkeys(sorted(cluster - {norm}), norm)
        return cls(norms, lang)

    def arrays(self) -> Arrays:
        lines = (" ".join(variant) + "\t" + " ".join(norm) for variant, norm in self.norms.items())
        return nest(f"{self.lang}.paraphrases", Vocabulary.of(lines).arrays)

    def normalise(self, tokens: Sequence[str]) -> list[str]:
        """From left to right, and the longest expression first. Words that stay keep their case."""
        words = (OPENING, *map(str.lower, tokens), CLOSING)
        if self._openings.isdisjoint(pairwise(words)):
            return list(tokens)
        spelt = dict(zip(words[1:], tokens, strict=False)) | ({"i": "I"} if self.lang == "en" else {})
        made, at = [], 0
        while at < len(tokens) + 1:
            found = (words[at : at + length] for length in range(_LONGEST_VARIANT + 2, 1, -1))
            variant = next(filter(self.norms.__contains__, found), ())
            made += [spelt.get(word, word) for word in self.norms[variant][1:-1]] if variant else []
            at += max(len(variant) - 1, 1)
            made += tokens[at - 1 : at]
        # Two changes that are each harmless may meet, as may a change and a word outside it.
        same = meaning.essentials([word.lower() for word in made], self.lang) == meaning.essentials(
            words[1:-1], self.lang
        )
        return made if made and same else list(tokens)

    def normalise_side(self, side: Side, longest: int) -> Side:
        sentences = map(side.tokens, range(side.size))
        return Side.of(made if len(made := self.normalise(tokens)) <= longest else tokens for tokens in sentences)


def paraphrases(arrays: Arrays, pair: Pair) -> Paraphrases:
    """For `Models.open`: those that the source side was normalised by, if any."""
    stored = under(f"{pair.source}.paraphrases", arrays)
    lines = (line.split("\t") for line in (Vocabulary(stored).strings() if stored else ()))
    return Paraphrases({tuple(variant.split()): tuple(norm.split()) for variant, norm in lines}, pair.source)

"""Translating sentences of tokens with the model of one direction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from clir.corpus.compact import hashing
from clir.corpus.compact.arrays import STEPS_PER_NAT, Array, Arrays, nest, offsets, under
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.phrases import features as f
from clir.corpus.phrases.language_model import Trie
from clir.corpus.phrases.search import Options, Search, best_paths
from clir.corpus.phrases.table import PhraseTable, score_alone
from clir.text.languages import Pair

Fallback = Callable[[str], Sequence[str]]
"""The tokens that translate a token which the phrase table lacks."""

LONGEST_INPUT = 150
"""Tokens. A longer sentence is translated in pieces of this size."""

_BATCH_TOKENS = 2000


class Batch(NamedTuple):
    starts: Array
    options: Options
    forms: Array
    """Each option's tokens among the target's spellings, or from -1 down among `foreign`."""
    foreign: list[str]


@dataclass(frozen=True)
class Decoder:
    vocabulary: Vocabulary
    target: Side
    table: PhraseTable
    language_model: Trie
    weights: Array
    longest: int
    """Words in a phrase. With 1 this is the word-based noisy channel."""

    def arrays(self, pair: Pair) -> Arrays:
        """The vocabulary is left to the other direction, whose target it belongs to."""
        own = nest("phrases", self.table._asdict()) | {"weights": self.weights, "longest": np.array([self.longest])}
        target = self.target.arrays() | nest("ngrams", self.language_model._asdict())
        return nest(str(pair), own) | nest(pair.target, target)

    def translate(
        self, sentences: Sequence[Sequence[str]], limits: Search, fallback: Fallback = lambda token: [token]
    ) -> list[list[str]]:
        translations: list[list[str]] = [[] for _ in sentences]
        pieces = [
            (n, sentence[at : at + LONGEST_INPUT])
            for n, sentence in enumerate(sentences)
            for at in range(0, len(sentence), LONGEST_INPUT)
        ]
        batches = offsets([len(piece) for _, piece in pieces])[:-1] // _BATCH_TOKENS
        for start, end in pairwise([*np.unique(batches, return_index=True)[1], len(pieces)]):
            batch = self.prepare([piece for _, piece in pieces[start:end]], limits, fallback)
            paths, _ = best_paths(batch.options, batch.starts, self.language_model, self.weights, limits)
            lengths = np.where(paths >= 0, batch.options.lengths[paths], 0)
            forms = batch.forms[paths][np.arange(batch.forms.shape[1]) < lengths[:, None]].tolist()
            spelt = {form: self.target.spellings[form] if form >= 0 else batch.foreign[~form] for form in set(forms)}
            tokens = list(map(spelt.__getitem__, forms))
            bounds = pairwise(offsets(lengths)[batch.starts].tolist())
            for (n, _), (first, last) in zip(pieces[start:end], bounds, strict=True):
                translations[n] += tokens[first:last]
        return translations

    def prepare(self, sentences: Sequence[Sequence[str]], limits: Search, fallback: Fallback) -> Batch:
        tokens = list(chain.from_iterable(sentences))
        starts = offsets(list(map(len, sentences)))
        spans, entries = self._matches(self.vocabulary.numbers(map(str.lower, tokens)), starts, limits.translations)
        unknown = np.flatnonzero(np.bincount(spans, minlength=len(tokens) * self.longest)[:: self.longest] == 0)
        guesses = [fallback(tokens[at]) for at in unknown.tolist()]
        width = max([self.longest, *map(len, guesses)])
        foreign = list(chain.from_iterable(guesses))
        known, guessed = self._columns(entries, width), self._guessed_columns(guesses, foreign, width)
        words, forms, lengths, features, alone, orientations = map(np.concatenate, zip(known, guessed, strict=True))
        features[:, f.PHRASES], features[:, f.WORDS] = 1, lengths

        scores = features @ self.weights[: f.LANGUAGE]
        estimates = scores + self.weights[f.LANGUAGE] * alone
        spans = np.append(spans, unknown * self.longest)
        order = np.lexsort((-estimates, spans))
        bounds = offsets(np.bincount(spans, minlength=len(tokens) * self.longest))
        first, last = bounds[:-1].reshape(-1, self.longest), bounds[1:].reshape(-1, self.longest)
        columns = (column[order] for column in (words, lengths, features, orientations, scores, estimates))
        return Batch(starts, Options(first, last, *columns), forms[order], foreign)

    def _matches(self, words: Array, starts: Array, most: int) -> tuple[Array, Array]:
        """The table's entries for the batch, and each one's span, as position * longest + length - 1."""
        room = np.repeat(starts[1:], np.diff(starts)) - np.arange(len(words))
        spans = np.flatnonzero(np.arange(self.longest) < room[:, None])
        keys = hashing.hashes(words, (spans // self.longest).astype(np.int32), (spans % self.longest + 1).astype("i1"))
        at = np.searchsorted(self.table.keys, keys)
        inside = np.flatnonzero(at < len(self.table.keys))
        found = inside[self.table.keys[at[inside]] == keys[inside]]
        first = self.table.starts[at[found]]
        sizes = np.minimum(self.table.starts[at[found] + 1] - first, most)
        return np.repeat(spans[found], sizes), np.repeat(first - offsets(sizes)[:-1], sizes) + np.arange(sizes.sum())

    def _columns(self, entries: Array, width: int) -> tuple[Array, ...]:
        table, step = self.table, np.float32(-1 / STEPS_PER_NAT)
        places = table.target[entries, None] + np.arange(width)
        scores = table.scores[entries] * step
        features = np.zeros((len(entries), f.LANGUAGE), np.float32)
        features[:, : f.RARITY], features[:, f.RARITY] = scores[:, :-1], 1 / table.count[entries]
        forms = self.target.forms.take(places, mode="clip")
        orientations = table.orientations.take(table.habit[entries], axis=0) * step
        return self.target.word_of_form[forms], forms, table.length[entries], features, scores[:, -1], orientations

    def _guessed_columns(self, guesses: Sequence[Sequence[str]], foreign: list[str], width: int) -> tuple[Array, ...]:
        lengths = np.array(list(map(len, guesses)), np.int8)
        words, forms = np.zeros((2, len(guesses), width), np.int32)
        filled = np.arange(width) < lengths[:, None]
        words[filled], forms[filled] = self.target.vocabulary.numbers(map(str.lower, foreign)), ~np.arange(len(foreign))
        features = np.zeros((len(guesses), f.LANGUAGE), np.float32)
        features[:, f.UNKNOWN] = 1
        alone = score_alone(self.language_model, words.ravel(), width * np.arange(len(words), dtype="i4"), lengths)
        orientations = np.tile(np.log([0.7, 0.1, 0.1, 0.1], dtype=np.float32), (len(guesses), 2))
        return words, forms, lengths, features, alone, orientations


def decoder(arrays: Arrays, pair: Pair) -> Decoder:
    """For `Models.open`."""
    return Decoder(
        Vocabulary(under(f"{pair.source}.vocabulary", arrays)),
        Side.from_arrays(under(pair.target, arrays)),
        PhraseTable(**under(f"{pair}.phrases", arrays)),
        Trie(**under(f"{pair.target}.ngrams", arrays)),
        arrays[f"{pair}.weights"],
        int(arrays[f"{pair}.longest"][0]),
    )

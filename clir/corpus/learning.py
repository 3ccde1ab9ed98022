"""From sentence pairs to the arrays of the `statistical` and `processed` engines, which differ only in their tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from clir.corpus import language_model, phrases, term_translations, tokenise
from clir.corpus.alignment import model3
from clir.corpus.alignment.align import align
from clir.corpus.alignment.symmetrise import symmetrise
from clir.corpus.arrays import Array, Arrays, nest
from clir.corpus.bitext import Bitext, Side
from clir.corpus.decoding import table
from clir.corpus.decoding.decoder import Decoder
from clir.corpus.decoding.features import DEFAULT_WEIGHTS
from clir.corpus.decoding.limits import ordinary_limits, processed_limits
from clir.corpus.decoding.search import Search
from clir.corpus.decoding.tuning import tune
from clir.corpus.examples.thesaurus import Thesaurus
from clir.corpus.paraphrases import Paraphrases
from clir.corpus.patterns import equivalence
from clir.corpus.store import Texts
from clir.corpus.tags import Tags, tag_corpus
from clir.errors import ClirError
from clir.text import analysis
from clir.text.languages import Pair

Progress = Callable[[str, int, int], None]
"""Told the step, and how much of how much is done."""

LONGEST_SENTENCE = 100
"""Tokens. Longer pairs are left out: they cost the square of their length and align badly."""

_HELD_OUT = 1000
_FEWEST_TO_TUNE = 4000
_LONGEST_TUNED = 50


class Recipe(NamedTuple):
    null_share: float
    longest_phrase: int
    loose: int
    """Unlinked tokens allowed at the edges of a phrase pair."""
    language_model_order: int
    bleu_order: int
    limits: Callable[[Pair], Search]
    chunks: bool = False
    """Whether the equivalent phrases of hierarchical phrase alignment count once more (Sumita, section 3.2.3)."""


ORDINARY = Recipe(0.35, 6, 2, language_model.ORDER, 4, ordinary_limits)
PROCESSED = Recipe(0.1, 3, 0, 2, 1, processed_limits)


class Options(NamedTuple):
    normalised: Collection[str] = ()
    """The languages whose side is rewritten with the usual paraphrases."""
    chunks: bool = False
    thesauri: Mapping[str, Thesaurus] = {}
    reviewed: Collection[Texts] = ()


class Run:
    """One training, and what its parts share."""

    def __init__(
        self, pair: Pair, texts: Sequence[Texts], progress: Progress = lambda *_: None, options: Options | None = None
    ) -> None:
        self.pair, self.texts, self.progress, self.options = pair, texts, progress, options or Options()

    def sides(self, split: Callable[[str, str], Sequence[str]], step: str) -> tuple[Side, Side]:
        return self._usable(split, step)[:2]

    def _usable(self, split: Callable[[str, str], Sequence[str]], step: str) -> tuple[Side, Side, Array]:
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
        return self._usable(tokenise.split, "Reading words")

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
        return aligned(self.pair, source, target, ORDINARY, partial(self.progress, "Aligning words"))


def aligned(pair: Pair, source: Side, target: Side, recipe: Recipe, done: Callable[[int, int], None]) -> Bitext:
    origins = align(source, target, recipe.null_share, done)[1:]
    return Bitext(pair, source, target, symmetrise(source, target, *origins))


def statistical(run: Run) -> Arrays:
    bitext = run.bitext
    forward, backward = model3.learn(bitext.source, bitext.target, partial(run.progress, "Counting fertilities"))
    arrays = nest(f"{run.pair}.model3", forward) | nest(f"{run.pair.reverse}.model3", backward)
    recipe = ORDINARY._replace(chunks=run.options.chunks)
    return arrays | run.paraphrase_arrays() | translation_model(bitext, recipe, run.progress)


def processed(run: Run) -> Arrays:
    """Trained on text that was case-folded, stopped and stemmed on both sides (Magdy and Jones)."""
    words: dict[str, Counter[str]] = {lang: Counter() for lang in run.pair}

    def terms(text: str, lang: str) -> list[str]:
        analysed = analysis.analyse(text, lang)
        words[lang].update(analysed.words.split())
        return analysed.terms.split()

    source, target = run.sides(terms, "Reading terms")
    bitext = aligned(run.pair, source, target, PROCESSED, partial(run.progress, "Aligning terms"))
    spelt = {
        lang: term_translations.spellings(side.vocabulary, words[lang], lang)
        for lang, side in zip(run.pair, (source, target), strict=True)
    }
    lexicons = term_translations.learn(bitext, spelt)
    return lexicons | translation_model(bitext, PROCESSED, lambda step, *done: run.progress(f"{step} (terms)", *done))


def held_out(bitext: Bitext) -> Array:
    """A mask of up to a twentieth of the pairs: sentences that occur once, as those to be translated are new."""
    mask = np.zeros(bitext.size, bool)
    if bitext.size >= _FEWEST_TO_TUNE:
        suitable = np.ones(bitext.size, bool)
        for side in (bitext.source, bitext.target):
            firsts = phrases.first_alike(
                phrases.hashes(side.words, side.starts[:-1].astype("i4"), side.lengths.astype("i1"))
            )
            suitable &= (np.bincount(firsts)[firsts] == 1) & (side.lengths <= _LONGEST_TUNED)
        mask[np.random.default_rng(0).permutation(np.flatnonzero(suitable))[: min(_HELD_OUT, bitext.size // 20)]] = True
    return mask


def translation_model(bitext: Bitext, recipe: Recipe, progress: Progress = lambda *_: None) -> Arrays:
    """Both directions' phrases, language models and weights, with the corpus that they point into."""
    tuning = held_out(bitext)
    training = bitext.select(~tuning)
    # The tables point at positions in `training`, which stay the same when the held-out pairs follow it.
    arrays = training.followed_by(bitext.select(tuning)).arrays()
    progress("Scoring phrases", 0, 2)
    spans = phrases.extract(training, recipe.longest_phrase, recipe.loose)
    if recipe.chunks:
        spans = spans.joined(equivalence.chunks(training, recipe.longest_phrase))
    groups = phrases.group(training, spans)
    decoders = []
    for view, found, grouped in ((training, spans, groups), (training.reverse, spans.reverse, groups.reverse)):
        target = view.target
        model = language_model.estimate(
            target.words, target.starts, len(target.vocabulary), recipe.language_model_order
        )
        scored = table.build(view, found, grouped, model)
        decoders.append(Decoder(view.source.vocabulary, target, scored, model, DEFAULT_WEIGHTS, recipe.longest_phrase))
        progress("Scoring phrases", len(decoders), 2)
    for decoder, view in zip(decoders, (bitext, bitext.reverse), strict=True):
        if tuning.any():
            limits = recipe.limits(view.pair)
            limits = limits._replace(beam=min(max(limits.beam, 5), 20))
            decoder = tune(
                decoder, view.select(tuning), limits, recipe.bleu_order, partial(progress, f"Tuning {view.pair}")
            )
        arrays |= decoder.arrays(view.pair)
    return arrays

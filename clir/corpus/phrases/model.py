"""The `statistical` part of a model: both directions' phrases, language models and weights."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from clir.corpus.alignment import model3
from clir.corpus.compact import hashing
from clir.corpus.compact.arrays import Array, Arrays, nest
from clir.corpus.compact.bitext import Bitext
from clir.corpus.patterns import equivalence
from clir.corpus.phrases import extraction, language_model, table
from clir.corpus.phrases.decoder import Decoder
from clir.corpus.phrases.features import DEFAULT_WEIGHTS
from clir.corpus.phrases.recipes import ORDINARY, Recipe, ordinary_limits
from clir.corpus.phrases.tuning import HELD_OUT, tune
from clir.corpus.run import Progress, Run, unheard

_HELD_SHARE = 100
_FEWEST_TO_TUNE = 10_000
"""Pairs. With fewer, tuned weights translate no better than the defaults."""
_LONGEST_TUNED = 50


def learn(run: Run) -> Arrays:
    bitext = run.bitext
    forward, backward = model3.learn(bitext.source, bitext.target, partial(run.progress, "Counting fertilities"))
    arrays = nest(f"{run.pair}.model3", forward) | nest(f"{run.pair.reverse}.model3", backward)
    recipe = ORDINARY._replace(longest_phrase=run.options.longest_phrase)
    return arrays | run.paraphrase_arrays() | translation_model(bitext, recipe, run.progress, run.options.chunks)


def translation_model(bitext: Bitext, recipe: Recipe, progress: Progress = unheard, chunks: bool = False) -> Arrays:
    """With `chunks`, the equivalent phrases of hierarchical phrase alignment count once more (Sumita, 3.2.3)."""
    tuning = held_out(bitext) if recipe.tuned else np.zeros(bitext.size, bool)
    decoders = _untuned(bitext.select(~tuning), recipe, chunks, partial(progress, "Scoring phrases"))
    if tuning.any():
        decoders = [
            tune(decoder, view.select(tuning), ordinary_limits(view.pair), partial(progress, f"Tuning {view.pair}"))
            for decoder, view in zip(decoders, (bitext, bitext.reverse), strict=True)
        ]
    return decoders[0].arrays(bitext.pair) | decoders[1].arrays(bitext.pair.reverse)


def held_out(bitext: Bitext) -> Array:
    """A mask of up to a hundredth of the pairs: sentences that occur once, as those to be translated are new."""
    mask = np.zeros(bitext.size, bool)
    if bitext.size >= _FEWEST_TO_TUNE:
        suitable = np.ones(bitext.size, bool)
        for side in (bitext.source, bitext.target):
            firsts = hashing.first_same_sentence(side)
            suitable &= (np.bincount(firsts)[firsts] == 1) & (side.lengths <= _LONGEST_TUNED)
        chosen = np.random.default_rng(0).permutation(np.flatnonzero(suitable))
        mask[chosen[: min(HELD_OUT, bitext.size // _HELD_SHARE)]] = True
    return mask


def _untuned(bitext: Bitext, recipe: Recipe, chunks: bool, done: Callable[[int, int], None]) -> list[Decoder]:
    done(0, 2)
    spans = extraction.extract(bitext, recipe.longest_phrase, recipe.loose)
    if chunks:
        spans = spans.joined(equivalence.chunks(bitext, recipe.longest_phrase))
    groups = extraction.group(bitext, spans)
    decoders = []
    for view, found, grouped in ((bitext, spans, groups), (bitext.reverse, spans.reverse, groups.reverse)):
        model = language_model.estimate(view.target, recipe.language_model_order)
        scored = table.build(view, found, grouped, model, recipe.translations)
        vocabulary = view.source.vocabulary
        decoders.append(Decoder(vocabulary, view.target, scored, model, DEFAULT_WEIGHTS, recipe.longest_phrase))
        done(len(decoders), 2)
    return decoders

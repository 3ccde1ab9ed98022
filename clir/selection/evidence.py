"""What can be observed about the candidates for one text, before any learning."""

from __future__ import annotations

import functools
import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clir.lexicon.base import Source
from clir.selection.checks import width
from clir.selection.choice import Contest
from clir.selection.ngrams import Floats, Ngrams, ngrams
from clir.text.analysis import terms
from clir.text.languages import UNSPACED, Pair

if TYPE_CHECKING:
    from clir.corpus.phrases.language_model import LanguageModel
    from clir.text.encoder import Encoder

Features = dict[str, Floats]


class Evidence(NamedTuple):
    engines: Sequence[str]
    traits: Features
    """A number for each candidate. A trait is left out where its resource is missing."""
    source_width: float
    grams: Ngrams
    """Those that some candidate holds."""
    in_source: Floats
    """1 for an n-gram of the source, such as a name; -1 where Japanese or Chinese would have transcribed it."""
    common_phrases: Floats
    """How far every two candidates share stretches of about three words; zero for a candidate and itself."""

    def held_by(self, kept: Sequence[int]) -> NDArray[np.bool_]:
        return np.asarray(self.grams.held[:, kept].any(axis=1))

    def only(self, kept: Sequence[int]) -> Evidence:
        """As if the other engines had not been asked."""
        held, rows = self.grams.held[:, kept], self.held_by(kept)
        grams = Ngrams(self.grams.key[rows], self.grams.order[rows], self.grams.repeated[rows], held[rows])
        traits = {name: values[list(kept)] for name, values in self.traits.items()}
        engines, phrases = [self.engines[at] for at in kept], self.common_phrases[kept][:, kept]
        return Evidence(engines, traits, self.source_width, grams, self.in_source[rows], phrases)


class Resources(NamedTuple):
    translations: Callable[[str], dict[str, float]]
    language_model: LanguageModel | None = None
    encoder: Encoder | None = None


def observe(contest: Contest, pair: Pair, resources: Resources) -> Evidence:
    """There is at least one candidate."""
    source, candidates = contest
    texts = [candidate.text for candidate in candidates]
    traits = {
        "length": np.log([(width(text) + 5) / (width(source) + 5) for text in texts]),
        "own_score": np.array([0.5 if each.score is None else each.score for each in candidates]),
    }
    if translations := list(filter(None, map(resources.translations, dict.fromkeys(terms(source, pair.source))))):
        traits["coverage"] = np.array([coverage(translations, set(terms(text, pair.target))) for text in texts])
    if resources.language_model:
        traits["fluency"] = np.array([fluency(text, pair.target, resources.language_model) for text in texts])
    if resources.encoder and len(distinct := list(dict.fromkeys(texts))) > 1:
        vectors = resources.encoder.encode([source, *distinct])
        traits["meaning"] = (vectors[1:] @ vectors[0])[[distinct.index(text) for text in texts]].astype(float)
    key, order, repeated, held = ngrams([*texts, source])
    rows = held[:, :-1].any(axis=1)
    grams = Ngrams(key[rows], order[rows], repeated[rows], held[rows, :-1])
    sign = -1 if pair.target in UNSPACED and pair.source not in UNSPACED else 1
    engines = [each.engine for each in candidates]
    return Evidence(engines, traits, width(source), grams, sign * held[rows, -1], common_phrases(texts, pair.target))


def common_phrases(texts: Sequence[str], lang: str) -> Floats:
    """Dice coefficients, or all zero where the texts are too few or too short for them to tell anything."""
    size = 5 if lang in UNSPACED else 12
    dice = np.zeros((len(texts), len(texts)))
    if len(texts) > 2 and statistics.median(map(len, texts)) >= 3 * size:
        phrases = [
            {text[at : at + size] for at in range(len(text) - size + 1)} or {text} for text in map(str.lower, texts)
        ]
        for (i, one), (j, other) in combinations(enumerate(phrases), 2):
            dice[i, j] = dice[j, i] = 2 * len(one & other) / (len(one) + len(other))
    return dice


def word_translations(lexicon: Source, pair: Pair) -> Callable[[str], dict[str, float]]:
    """The terms that would translate a word, and how well. Answers are remembered, so make one for each batch."""

    @functools.cache
    def translations(word: str) -> dict[str, float]:
        entries = reversed(lexicon.lookup(word, pair))
        found = {term: math.sqrt(entry.weight) for entry in entries for term in entry.key.split()}
        return found and found | {word: 1.0}

    return translations


def coverage(translations: Sequence[Mapping[str, float]], used: set[str]) -> float:
    """The share of the source's words that the candidate translates."""
    found = (max(map(options.__getitem__, options.keys() & used), default=0) for options in translations)
    return sum(found) / len(translations)


def fluency(text: str, lang: str, model: LanguageModel) -> float:
    """Mean log-probability of a token."""
    from clir.corpus.sentences.tokenise import tokenise

    return float(model.log_probabilities(tokenise(text, lang)).mean())

"""Weights that maximise the expected BLEU of held-out sentences (Smith and Eisner 2006).

Each round decodes with the weights so far and adds paths drawn from the search graph to each sentence's pool.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from more_itertools import chunked

from clir.corpus.compact.arrays import Array, offsets
from clir.corpus.compact.bitext import Bitext
from clir.corpus.compact.kernels import helper, kernel
from clir.corpus.phrases import features as f
from clir.corpus.phrases.decoder import Decoder
from clir.corpus.phrases.language_model import Trie
from clir.corpus.phrases.search import Options, Search, advance, orientation, search, sentence_ends

HELD_OUT = 1000
"""The most sentences to tune on."""
ROUNDS = 6
_ORDER = 4
"""BLEU's longest n-gram."""
_BEAM = 20
_BATCH = 50
_DRAWS = 100
_NOISE = 8191
_SHARPNESS = 6.0
_CAUTION = 0.15
"""What it costs, in ln BLEU, to move the weights a unit in one round. With fewer sentences it costs more."""


def tune(decoder: Decoder, held_out: Bitext, limits: Search, done: Callable[[int, int], None]) -> Decoder:
    """Of the weights tried, those that really decoded best are kept."""
    limits = limits._replace(beam=min(limits.beam, _BEAM))
    sources = [held_out.source.tokens(n) for n in range(held_out.size)]
    pools = [np.empty((0, f.FEATURES + 2 * _ORDER), np.float32) for _ in sources]
    length = len(held_out.target.words)
    random = np.random.default_rng(0)
    noise = random.gumbel(size=2 * _NOISE)
    tried = []
    for finished in range(ROUNDS):
        done(finished, ROUNDS)
        best = np.zeros(2 * _ORDER)
        for n, (options, span) in enumerate(_prepared(decoder, sources, limits)):
            reference, own = held_out.target.sentence(n), noise[random.integers(_NOISE) :][:_NOISE]
            drawn = _draw(options, span, decoder.language_model, decoder.weights, limits, reference, own)
            best += drawn[0, f.FEATURES :]
            pool = np.vstack([pools[n], drawn])
            pools[n] = pool[np.unique(pool @ np.sqrt(np.arange(2, pool.shape[1] + 2)), return_index=True)[1]]
        tried.append((log_bleu(best, length)[0], decoder))
        if finished + 1 < ROUNDS:
            decoder = replace(decoder, weights=_optimise(decoder.weights, pools, length))
    done(ROUNDS, ROUNDS)
    return max(tried, key=lambda attempt: attempt[0])[1]


def _prepared(decoder: Decoder, sources: list[list[str]], limits: Search) -> Iterator[tuple[Options, tuple[int, int]]]:
    """For each sentence, the options of its batch and its place among them."""
    for sentences in chunked(sources, _BATCH):
        batch = decoder.prepare(sentences, limits, lambda token: [token])
        yield from ((batch.options, span) for span in pairwise(batch.starts.tolist()))


def log_bleu(counts: Array, reference_length: int) -> tuple[float, Array]:
    """And its gradient. `counts` holds the matches of each order, and then the n-grams of each order."""
    matches, totals = np.split(counts + 1, 2)
    gradient = np.append(1 / matches, -1 / totals) / len(matches)
    # The brevity penalty, with its corner rounded off.
    shortfall = 100 * (reference_length / totals[0] - 1)
    penalty = np.logaddexp(0, shortfall)
    gradient[len(matches)] += np.exp(shortfall - penalty) * reference_length / totals[0] ** 2
    return float(np.log(matches / totals).mean() - penalty / 100), gradient


def _optimise(start: Array, pools: list[Array], reference_length: int) -> Array:
    from scipy.optimize import minimize  # slow to import, and a tiny corpus is not tuned

    caution = _CAUTION * (HELD_OUT / len(pools)) ** 0.5
    sizes = list(map(len, pools))
    firsts = offsets(sizes)[:-1]
    features, counts = (part.astype(np.float64) for part in np.hsplit(np.vstack(pools), [f.FEATURES]))
    free = np.arange(f.FEATURES) != f.LANGUAGE  # only the ratios matter, so one weight stays

    def loss(weights: Array) -> tuple[float, Array]:
        scores = _SHARPNESS * (features @ weights)
        shares = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        shares /= np.repeat(np.add.reduceat(shares, firsts), sizes)
        value, slope = log_bleu(shares @ counts, reference_length)
        gains = counts @ slope
        gains -= np.repeat(np.add.reduceat(shares * gains, firsts), sizes)
        moved = weights - start
        return caution * moved @ moved - value, free * (2 * caution * moved - _SHARPNESS * (shares * gains) @ features)

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x)


@kernel
def _draw(
    options: Options, span: tuple[int, int], model: Trie, weights: Array, limits: Search, reference: Array, noise: Array
) -> Array:
    """The features and BLEU counts of the best path, and then of paths that stray from it more and more."""
    made, top = search(options, span[0], span[1] - span[0], model, weights, limits)
    rows = np.zeros((_DRAWS, f.FEATURES + 2 * _ORDER), np.float32)
    used = 0
    for draw in range(_DRAWS):
        path, at = [top][:0], top
        while at:
            rival, best = at, -np.inf
            while rival:
                used += 1
                score = made[rival].score + noise[used % len(noise)] * 0.7 * (draw / _DRAWS) ** 0.5
                if score > best:
                    at, best = rival, score
                rival = made[rival].rival
            path.insert(0, at)
            at = made[at].parent
        words = _path_features(made, path, options, model, rows[draw])
        _count_matches(words, reference, rows[draw, f.FEATURES :])
    return rows


@helper
def _path_features(made: Array, path: list[int], options: Options, model: Trie, features: Array) -> list[int]:
    """Add a derivation's features to `features`, and return its words."""
    words = [0][:0]
    state, closing = sentence_ends(model)
    old = made[0]
    for at in path:
        new = made[at]
        for feature in range(f.LANGUAGE):
            features[feature] += options.features[new.option, feature]
        turn = orientation(old.start, old.end, new.start, new.end)
        features[f.DISTORTION] += abs(new.start - old.end)
        features[f.ENTERING + turn] += options.orientations[new.option, turn]
        if old.option >= 0:
            features[f.LEAVING + turn] += options.orientations[old.option, 4 + turn]
        for word in options.words[new.option, : options.lengths[new.option]]:
            score, state = advance(model, state, word)
            features[f.LANGUAGE] += score
            words.append(word)
        old = new
    turn = orientation(old.start, old.end, old.gap, old.gap + 1)
    features[f.LEAVING + turn] += options.orientations[old.option, 4 + turn]
    features[f.LANGUAGE] += advance(model, state, closing)[0]
    return words


@helper
def _count_matches(words: list[int], reference: Array, counts: Array) -> None:
    taken = np.zeros((_ORDER, len(reference)), np.bool_)
    for i in range(len(words)):
        wanted = (1 << min(_ORDER, len(words) - i)) - 1  # a bit for each n-gram from here that has no match yet
        for n in range(min(_ORDER, len(words) - i)):
            counts[_ORDER + n] += 1
        for j in range(len(reference)):
            n = 0
            while wanted >> n and j + n < len(reference) and words[i + n] == reference[j + n]:
                if wanted >> n & 1 and not taken[n, j]:
                    taken[n, j] = True
                    wanted ^= 1 << n
                    counts[n] += 1
                n += 1

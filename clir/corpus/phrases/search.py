"""The stack decoder (Brown et al.; Koehn 2004), with a stack for each number of source words translated.

A stack is filled best first, from a queue of hypotheses paired with phrases, so that the language model is asked only
about the extensions that may survive (cube pruning: Huang and Chiang 2007).
"""

from __future__ import annotations

import heapq
from typing import Any, NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array
from clir.corpus.compact.kernels import helper, inner, kernel
from clir.corpus.phrases import features as f
from clir.corpus.phrases import language_model
from clir.corpus.phrases.language_model import Trie

_TRIES_PER_PLACE = 4
_IMPOSSIBLE = -1e9

advance, sentence_ends = inner(language_model.advance), inner(language_model.sentence_ends)


class Search(NamedTuple):
    beam: int
    """Hypotheses kept in each stack."""
    distortion: int
    """The longest jump, at most 50; 0 keeps the order of the source."""
    translations: int
    """Tried for each source phrase."""


class Options(NamedTuple):
    """The phrase translations that apply to a batch of sentences, best first for each span."""

    first: Array
    last: Array
    """[position, length - 1]: the range of that span's options."""
    words: Array
    lengths: Array
    features: Array
    orientations: Array
    scores: Array
    """The weighted features."""
    estimates: Array
    """The same, with the language model's score out of context."""


HYPOTHESIS = np.dtype(
    [
        *((name, np.float64) for name in ("score", "future")),
        # Every word before `gap` is translated, and so is the word `gap + n` if bit n of `covered` is set.
        *((name, np.int64) for name in ("covered", "gap", "start", "end", "state", "option", "parent")),
        ("rival", np.int64),  # the next hypothesis that was recombined with this one
    ]
)


@inner
def orientation(earlier_start: int, earlier_end: int, start: int, end: int) -> int:
    if start >= earlier_end:
        return f.MONOTONE if start == earlier_end else f.FORWARD_JUMP
    return f.SWAP if end == earlier_start else f.BACKWARD_JUMP


@helper
def _future_scores(options: Options, offset: int, size: int) -> Array:
    """[start, end]: the best that those words can add, taken out of context."""
    future = np.full((size + 1, size + 1), _IMPOSSIBLE)
    for start in range(size, -1, -1):
        future[start, start] = 0
        for length in range(1, min(options.first.shape[1], size - start) + 1):
            best = options.first[offset + start, length - 1]
            if best < options.last[offset + start, length - 1]:
                for end in range(start + length, size + 1):
                    future[start, end] = max(future[start, end], options.estimates[best] + future[start + length, end])
    return future


@inner
def _placing(orientations: Array, weights: Array, old: Any, option: int, start: int, end: int) -> float:
    """The weighted distortion and orientations of putting a phrase after a hypothesis."""
    turn = orientation(old.start, old.end, start, end)
    score = weights[f.DISTORTION] * abs(start - old.end) + weights[f.ENTERING + turn] * orientations[option, turn]
    if old.option >= 0:
        score += weights[f.LEAVING + turn] * orientations[old.option, 4 + turn]
    return score  # type: ignore[no-any-return]


@inner
def _complete(new: Any, size: int, options: Options, model: Trie, weights: Array) -> None:
    """Given a hypothesis with its phrase and its parent's state, add the language model and settle the coverage."""
    for at in range(options.lengths[new.option]):
        score, new.state = advance(model, new.state, options.words[new.option, at])
        new.score += weights[f.LANGUAGE] * score
    new.covered |= ((1 << (new.end - new.start)) - 1) << (new.start - new.gap)
    while new.covered & 1:
        new.covered >>= 1
        new.gap += 1
    if new.gap == size:
        turn = orientation(new.start, new.end, size, size + 1)
        new.score += weights[f.LANGUAGE] * advance(model, new.state, sentence_ends(model)[1])[0]
        new.score += weights[f.LEAVING + turn] * options.orientations[new.option, 4 + turn]


@helper
def search(options: Options, offset: int, size: int, model: Trie, weights: Array, limits: Search) -> tuple[Array, int]:
    """All the hypotheses for the sentence of `size` words at `offset`, and the best complete one."""
    future = _future_scores(options, offset, size)
    first, last, estimates, orientations = options.first, options.last, options.estimates, options.orientations
    tries = limits.beam * _TRIES_PER_PLACE
    made = np.zeros(size * tries + 1, HYPOTHESIS)
    stacks, heights = np.zeros((size + 1, limits.beam), np.int64), np.zeros(size + 1, np.int64)
    made[0].future, made[0].state, made[0].option, heights[0] = future[0, size], sentence_ends(model)[0], -1, 1
    count = 1
    queue, ranked = [(0.0, 0, 0, 0, 0, 0.0)], [(0.0, 0)]
    for done in range(1, size + 1):
        queue.clear()
        for length in range(1, min(first.shape[1], done) + 1):
            for parent in stacks[done - length, : heights[done - length]]:
                old = made[parent]
                left = right = old.gap  # the run of untranslated words around `start`
                for start in range(old.gap, min(old.gap + max(limits.distortion - length, 0), size - length) + 1):
                    if old.covered >> (start - old.gap) & 1:
                        continue
                    if start >= right:
                        left = right = start
                        while old.covered >> (right - old.gap) and not old.covered >> (right - old.gap) & 1:
                            right += 1
                        right = right if old.covered >> (right - old.gap) else size
                    end, option = start + length, first[offset + start, length - 1]
                    if end > right or option == last[offset + start, length - 1]:
                        continue
                    rest = old.future - future[left, right] + future[left, start] + future[end, right]
                    hope = (
                        old.score + rest + estimates[option] + _placing(orientations, weights, old, option, start, end)
                    )
                    hope += weights[f.DISTORTION] * (end - old.gap) * (start > old.gap)  # it must jump back
                    queue.append((-hope, parent, start, end, option, rest))
        heapq.heapify(queue)

        ranked.clear()
        while len(queue) and len(ranked) < tries:
            cost, parent, start, end, option, rest = heapq.heappop(queue)
            made[count] = made[parent]
            new = made[count]
            new.score += options.scores[option] + _placing(orientations, weights, new, option, start, end)
            new.future, new.start, new.end, new.option, new.parent, new.rival = rest, start, end, option, parent, 0
            _complete(new, size, options, model, weights)
            back = weights[f.DISTORTION] * max(end - new.gap, 0)
            heapq.heappush(ranked, (-(new.score + rest + back), count))
            count += 1
            if option + 1 < last[offset + start, end - start - 1]:
                worse = cost + estimates[option] - estimates[option + 1]
                heapq.heappush(queue, (worse, parent, start, end, option + 1, rest))

        while len(ranked):
            number = heapq.heappop(ranked)[1]
            new = made[number]
            for at in range(heights[done]):
                old = made[stacks[done, at]]
                alike = old.state == new.state and old.end == new.end and old.covered == new.covered
                if done == size or (alike and old.gap == new.gap):
                    new.rival, old.rival = old.rival, number
                    break
            else:
                if heights[done] < limits.beam:
                    stacks[done, heights[done]] = number
                    heights[done] += 1
    return made, stacks[size, 0]


@kernel
def best_paths(options: Options, starts: Array, model: Trie, weights: Array, limits: Search) -> tuple[Array, Array]:
    """Each sentence's options in the order of the translation, at its own positions and padded with -1; its score."""
    paths, scores = np.full(starts[-1], -1, np.int64), np.zeros(len(starts) - 1)
    for n in range(len(scores)):
        made, at = search(options, starts[n], starts[n + 1] - starts[n], model, weights, limits)
        scores[n], place = made[at].score, starts[n + 1]
        while at:
            place -= 1
            paths[place], at = made[at].option, made[at].parent
    return paths, scores

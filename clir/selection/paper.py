"""Strategy `paper`: Bracewell, Ren and Kuroiwa, "A Low Cost Machine Translation Method for Cross-Lingual
Information Retrieval", section 3. Our own index stands in for the web.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from clir.text.analysis import words
from clir.text.frequency import frequencies

BOUNDARY = "∅"
SMOOTHING = 0.5
"""Added to every hit count, so that one unseen bigram does not make a candidate impossible."""

Bigram = tuple[str, str]
Bigrams = frozenset[Bigram]
HitCounts = Callable[[Sequence[tuple[str, ...]], str], Sequence[int]]
"""For each sequence of words, the number of documents in a language that hold it."""


class Verdict(NamedTuple):
    winner: int
    scores: Sequence[Mapping[str, float]]
    reason: str


def word_bigrams(translation: str, lang: str) -> Bigrams:
    """∅ it | it rained | rained today | today ∅ (section 3.1)."""
    from nltk.util import bigrams  # NLTK is slow to import

    return frozenset(bigrams([BOUNDARY, *words(translation, lang), BOUNDARY]))


def dice(one: Bigrams, other: Bigrams) -> Fraction:
    """Exact, so that a tie is a tie."""
    return Fraction(2 * len(one & other), len(one) + len(other))


def total_distance(candidate: Bigrams, candidates: Sequence[Bigrams]) -> float:
    """Sum of Dice distances to every candidate (eq. 1)."""
    return float(sum(1 - dice(candidate, other) for other in candidates))


def log_probability(candidate: Bigrams, hits: Mapping[Bigram, int], stop_word_hits: int) -> float:
    """The log of the product of H(b) / H(α) over the candidate's bigrams (eq. 2)."""
    return math.fsum(math.log((hits[bigram] + SMOOTHING) / (stop_word_hits + SMOOTHING)) for bigram in candidate)


def many_are_the_same(candidates: Sequence[Bigrams]) -> bool:
    """ "Many" is at least half (section 3), and at least two."""
    return max(Counter(candidates).values()) >= max(len(candidates) / 2, 2)


def consensus_translation(candidates: Sequence[Bigrams]) -> Verdict:
    """Section 3.2."""
    distances = [total_distance(candidate, candidates) for candidate in candidates]
    scores = [{"total_distance": distance} for distance in distances]
    return Verdict(distances.index(min(distances)), scores, "it is the consensus, nearest to the other candidates")


def statistical_analysis(candidates: Sequence[Bigrams], lang: str, hit_counts: HitCounts) -> Verdict:
    """Section 3.3. An index, like the web, has no sentence boundaries: "∅ it" is searched as "it"."""
    bigrams = list(frozenset().union(*candidates))
    phrases = [tuple(word for word in bigram if word != BOUNDARY) for bigram in bigrams]
    searched = [phrase for phrase in dict.fromkeys([(known_stop_word(lang),), *phrases]) if any(phrase)]
    counts = Counter(dict(zip(searched, hit_counts(searched, lang), strict=True)))
    if not counts.total():
        return Verdict(0, [{}] * len(candidates), "many candidates are the same, and no indexed text tells them apart")
    hits = {bigram: counts[phrase] for bigram, phrase in zip(bigrams, phrases, strict=True)}
    # In a small index α may be rarer than some bigram, whose probability would then pass 1.
    logs = [log_probability(candidate, hits, max(counts.values())) for candidate in candidates]
    scores = [{"log_probability": log} for log in logs]
    return Verdict(logs.index(max(logs)), scores, "many candidates are the same, and it is likeliest in indexed text")


def known_stop_word(lang: str) -> str:
    """α: the language's commonest word, such as "the" or の."""
    return next(iter(frequencies(lang)), "")


def select(translations: Sequence[str], lang: str, hit_counts: HitCounts) -> Verdict:
    """Figure 1. Ties go to the earlier translation."""
    candidates = [word_bigrams(translation, lang) for translation in translations]
    if many_are_the_same(candidates):
        return statistical_analysis(candidates, lang, hit_counts)
    return consensus_translation(candidates)

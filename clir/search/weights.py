"""The one set of weights that serves every collection. docs/ranking.md says how they were chosen."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # How much each source's best proposal counts.
    false_friend: float = 0.2
    as_written: float = 1.0
    corpus: float = 1.0
    phrase: float = 1.5
    borrowed: float = 0.1
    synonym: float = 0.25
    name: float = 0.6
    reading: float = 0.8
    reading_of_known_word: float = 0.15
    cognate: float = 1.0
    neighbour: float = 0.8
    neighbour_of_known_word: float = 0.4
    engine: float = 0.7
    translated: float = 0.5

    # How proposals fade with their similarity.
    cognate_floor: float = 0.62
    cognate_floor_of_unknown_word: float = 0.74
    cognate_sure: float = 0.85
    cognate_sharpness: float = 12.0
    neighbour_floor: float = 0.42
    neighbour_sure: float = 0.8
    neighbour_power: float = 1.0
    neighbour_sharpness: float = 12.0

    # Mixing a word's alternatives.
    faintest: float = 0.2
    commonness: float = 0.15
    context: float = 1.5
    sure: float = 0.5
    root: float = 0.5
    least: float = 0.14
    least_phrase: float = 0.35
    most: int = 6

    # Words that are not the query's own.
    everyday: float = 3e-5
    everyday_power: float = 0.1
    repeat: float = 0.5
    part: float = 0.25
    part_of_unknown_word: float = 0.7
    engine_word: float = 0.25

    # Scoring.
    k1: float = 0.9
    b: float = 0.65
    longest: float = 3.0
    """Times the mean length. Beyond it a passage is not penalised further, so that a page can beat a one-liner."""
    across: float = 1.15
    depth: int = 60
    window: float = 0.3
    document_cosine: float = 1.0
    sentence_cosine: float = 0.7
    names_discount: float = 0.7
    same_language_cosine: float = 0.05

"""The one set of weights that serves every collection. docs/ranking.md says how they were chosen."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # The vote of each source's best proposal. The word itself and a dictionary have 1.
    false_friend: float = 0.2  # the word itself, where it is an everyday word of the query's language only
    as_written: float = 1.0
    corpus: float = 1.1
    phrase: float = 1.5  # a factor for an entry of several words
    borrowed: float = 0.1  # a factor for translating an English word in a Japanese query
    form: float = 0.6  # a factor for another form of an irregular English word
    synonym: float = 0.25
    name: float = 0.6
    reading: float = 1.5
    reading_of_known_word: float = 0.1  # a factor
    cognate: float = 1.0
    neighbour: float = 0.8
    neighbour_of_known_word: float = 0.3
    engine: float = 0.7

    # How guesses fade with their similarity: nothing under the floor, and the full vote from `sure`.
    cognate_floor: float = 0.62
    cognate_floor_of_unknown_word: float = 0.74
    cognate_sure: float = 0.85
    cognate_sharpness: float = 12.0
    neighbour_floor: float = 0.42
    neighbour_sure: float = 0.8
    neighbour_sharpness: float = 12.0

    # From votes to a word's alternatives.
    faintest: float = 0.2  # of a dictionary's best entry; a rarer sense does not vote
    context: float = 2.0
    sure: float = 0.6  # the votes with which the best alternative has full strength
    least: float = 0.14  # of the best alternative
    least_phrase: float = 0.35
    most: int = 7
    root: float = 0.5  # strength is this power of the share
    translated: float = 0.5  # the strength of the word itself in a translated title or summary

    # The weight of a word. An ordinary one has 1.
    everyday: float = 3e-5  # the share of running text from which a word counts for less
    everyday_power: float = 0.1
    repeat: float = 0.5
    part: float = 0.25
    part_of_unknown_word: float = 0.7
    engine_word: float = 0.6  # one that only the engines' translation has
    ambiguity: float = 0.15  # the weight falls with this power of the number of likely alternatives
    crowding: float = 0.35  # and with the share of the candidates that have the word

    # Scoring.
    reading_match: float = 1.35  # factors for a match of an alternative from these sources
    neighbour_match: float = 0.8
    depth: int = 60
    k1: float = 0.8
    b: float = 0.95
    lead: float = 0.26  # how much more a match counts at the very start, where the title is
    window: float = 0.33
    document_cosine: float = 0.85
    sentence_cosine: float = 0.82
    names_discount: float = 0.7
    usual_score: float = 20.0  # the best lexical score at which the cosines have the weights above

import random

import pytest

from clir.engines.base import Candidate
from clir.errors import ClirError
from clir.evaluation import ranker, translation
from clir.selection.choice import Example
from clir.text.languages import Pair


def test_word_error_rate_counts_edits_over_the_whole_set():
    assert translation.word_error_rate(["The cat sat.", "dog"], ["the cat sat down", "a big dog barks"], "en") == 50


def test_vocabulary_overlap_is_micro_averaged():
    assert translation.vocabulary_overlap(["a b c d", "x"], ["a b e", "y z"], "en") == 50


def test_japanese_bleu_counts_morphemes():
    reference = ["今日は朝から雨が降っています。"]
    assert translation.bleu(reference, reference, "ja") == pytest.approx(100)
    assert 30 < translation.bleu(["昨日は朝から雨が降っていた。"], reference, "ja") < 80


def test_every_engine_with_the_chosen_text_is_best():
    first = [Candidate("a", "yes"), Candidate("b", "yes"), Candidate("c", "no")]
    second = [Candidate("a", "one"), Candidate("b", "two")]
    assert translation.percentage_best([(first, "yes"), (second, "two")]) == {"a": 0.5, "b": 1, "c": 0}


def test_comparison_shows_a_selector_beating_engines_that_each_fail_once(app):
    rows = [
        Example("Der Hund schläft.", ["The dog sleeps."], [Candidate("a", "The dog sleeps."), Candidate("b", "")]),
        Example("Es regnet.", ["It is raining."], [Candidate("b", "It is raining.")]),
    ]
    usage = {"a": translation.Usage(2.0, 1500, 0.03), "b": translation.Usage(1.0, 1500, 0.01)}
    results = {each.name: each for each in translation.compare(app, rows, Pair("de", "en"), usage)}
    assert (results["a"].wins, results["a"].answered) == (50, 50)
    assert results["a"].chrf < 70 < results["strategy learned"].chrf == results["strategy paper"].chrf == 100
    assert translation.table(list(results.values())).split()[-2:] == ["3,000", "0.04"]


def test_comparison_needs_references(app):
    with pytest.raises(ClirError, match="a reference for each"):
        translation.compare(app, [Example("Hund", [], [])], Pair("de", "en"))


def test_edit_distances_tell_kinds_of_difference_apart():
    def distances(text):
        return ranker.edit_distances(text, ["far off", "the dog chased cats"], "en")

    assert distances("The dog chased cats.") == [0] * 16
    assert distances("the dog chased cat")[0:5:4] == [0.25, 0]
    assert distances("dog the chased cats")[:4] == [0.5, 0.25, 0.25, 0]


def test_quartiles_rank_the_best_ratings_a():
    assert ranker.quartile_ranks([3.0, -1.0, 0.5, 1.0]) == list("ADCB")


def test_the_tree_learns_a_rule_that_needs_two_distances():
    rng = random.Random(0)
    vectors = [[rng.random() for _ in range(3)] for _ in range(1000)]
    tree = ranker.learn_tree(vectors, ["ABCD"[2 * (x > 0.5) + (y > 0.3)] for x, _, y in vectors])
    assert [ranker.rank(tree, [x, 0.5, y]) for x in (0.2, 0.8) for y in (0.1, 0.6)] == list("ABCD")

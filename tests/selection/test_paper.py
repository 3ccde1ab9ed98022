import math

import pytest

from clir.selection import paper


def index(*documents):
    def hit_counts(phrases, lang):
        return [sum(f" {' '.join(phrase)} " in f" {text} " for text in documents) for phrase in phrases]

    return hit_counts


def test_bigrams_are_those_of_figure_2():
    assert paper.word_bigrams("It rained today.", "en") == {
        ("∅", "it"),
        ("it", "rained"),
        ("rained", "today"),
        ("today", "∅"),
    }
    assert {("∅", "今日"), ("今日", "雨"), ("雨", "が"), ("た", "∅")} < paper.word_bigrams("今日雨が降った。", "ja")


def test_the_consensus_is_at_least_total_dice_distance():
    verdict = paper.select(["a b c", "a b d", "x b d"], "en", index())
    assert [scores["total_distance"] for scores in verdict.scores] == [1.5, 1.0, 1.5]
    assert verdict.winner == 1


def test_a_tie_goes_to_the_earlier_engine():
    assert paper.select(["a b", "c d"], "en", index("c d")).winner == 0


@pytest.mark.parametrize(
    ("texts", "many"), [("ab", False), ("aa", True), ("aab", True), ("aabc", True), ("aabcd", False)]
)
def test_many_means_at_least_half_and_at_least_two(texts, many):
    assert paper.many_are_the_same([paper.word_bigrams(text, "en") for text in texts]) is many


def test_hit_counts_can_overrule_a_majority():
    hits = index("the strong tea", "the strong tea is hot", "the powerful car", "the end")
    verdict = paper.select(["powerful tea", "powerful tea", "strong tea"], "en", hits)
    assert verdict.winner == 2
    assert verdict.scores[2]["log_probability"] == pytest.approx(3 * math.log(2.5 / 4.5))
    assert verdict.scores[0]["log_probability"] == pytest.approx(math.log(1.5 * 0.5 * 2.5 / 4.5**3))


def test_a_language_with_no_indexed_text_goes_to_the_first_engine():
    assert paper.select(["a long first one", "short", "short"], "en", index()).winner == 0


def test_long_candidates_do_not_underflow():
    common = " ".join(f"w{n}" for n in range(900))
    assert paper.select([f"{common} x", f"{common} x", f"{common} y"], "en", index("the y", "the", "the")).winner == 2

import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.corpus.compact.bitext import Side
from clir.corpus.examples import retrieval
from clir.corpus.examples.model import Finder
from clir.corpus.examples.thesaurus import Thesaurus

FOOD = Thesaurus.of(
    {
        "potato": ("food", "ingredients", "vegetable"),
        "carrot": ("food", "ingredients", "vegetable"),
        "beef": ("food", "ingredients", "meat"),
        "apple": ("food", "fruit"),
        "pear": ("food", "fruit"),
        "car": ("machine",),
    }
)
KNOWN = ["potato", "beef", "apple", "car", "the", "of", "7"]


def sentences(words, **sizes):
    return st.lists(st.sampled_from(words), min_size=1, **sizes)


def distance(one, other):
    """Equation 1, as the paper writes it."""

    @functools.cache
    def cost(i, j):
        if not (i and j):
            return i + j
        substituted = cost(i - 1, j - 1) + 2 * FOOD.semdist(one[i - 1], other[j - 1])
        return min(cost(i - 1, j) + 1, cost(i, j - 1) + 1, substituted)

    return cost(len(one), len(other)) / (len(one) + len(other))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("potato", "potato", 0),
        ("potato", "carrot", 1 / 4),
        ("potato", "beef", 2 / 4),
        ("potato", "apple", 3 / 4),
        ("potato", "car", 1),
        ("unlisted", "unheard", 1),
        ("7", "1,200", 1 / 4),
    ],
)
def test_semantic_distance_is_the_level_of_the_common_class_over_the_height(one, other, expected):
    finder = Finder.of(Side.of([[one]]), FOOD)
    assert retrieval.nearest(finder.lists, finder.query([other]), 0.99, 1)[1].min(initial=1) == expected
    assert FOOD.semdist(one, other) == expected


@given(
    st.lists(sentences(KNOWN, max_size=9), max_size=12),
    sentences([*KNOWN, "carrot", "pear", "new", "12"], max_size=9),
    st.sampled_from([0.2, 1 / 3, 0.9]),
)
def test_the_index_finds_what_matching_every_example_finds(corpus, words, limit):
    finder = Finder.of(Side.of(corpus), FOOD)
    examples, distances = retrieval.nearest(finder.lists, finder.query(words), limit, 3)
    every = sorted(distance(words, example) for example in corpus)
    assert list(distances) == pytest.approx([each for each in every if each <= limit + 1e-9][:3])
    assert list(distances) == pytest.approx([distance(words, corpus[n]) for n in examples])


def test_a_word_repeated_many_times_is_still_matched_in_full():
    finder = Finder.of(Side.of([["of"] * 30, ["of"] * 4 + ["the"] * 26]), FOOD)
    assert [(hit.example, hit.distance) for hit in finder.near(["of"] * 30)] == [(0, 0)]


def test_matching_tells_which_words_are_common():
    finder = Finder.of(Side.of([["give", "me", "the", "beef", "now", "please"]]), FOOD)
    (hit,) = finder.near(["Give", "me", "the", "potato", "please"])
    assert hit.common == [(0, 0), (1, 1), (2, 2), (4, 5)]
    assert hit.distance == pytest.approx((1 + 2 * 0.5) / 11)

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate import AlignedSent, IBMModel1
from nltk.translate.phrase_based import phrase_extraction

from clir.corpus.alignment import hmm, model1, model3
from clir.corpus.alignment.align import aligned
from clir.corpus.alignment.symmetrise import symmetrise
from clir.corpus.alignment.table import BACKWARD, FORWARD, maximise, uniform
from clir.corpus.compact.bitext import Bitext, Links, Side
from clir.corpus.phrases import extraction
from clir.text.languages import Pair

FR_EN = Pair("fr", "en")


def sentences(letters):
    # NLTK counts a word that is repeated in a sentence only once, so none is.
    return st.lists(st.sampled_from(letters), min_size=1, max_size=4, unique=True)


@given(st.lists(st.tuples(sentences("abcde"), sentences("vwxyz")), min_size=1, max_size=8))
def test_model_1_gives_nltks_probabilities_in_both_directions(corpus):
    source, target = (Side.of(side) for side in zip(*corpus, strict=True))
    table = uniform(source, target)
    for _ in range(4):
        model1.expect(table)
        maximise(table)
    forward = IBMModel1([AlignedSent(made, given) for given, made in corpus], 4).translation_table
    backward = IBMModel1([AlignedSent(given, made) for given, made in corpus], 4).translation_table
    for number, word in enumerate(source.vocabulary.strings()):
        for row in range(*table.row_starts[number : number + 2]):
            other = target.vocabulary[table.row_targets[row]]
            assert table.rows[row, FORWARD] == pytest.approx(forward[other][word], abs=1e-4)
            assert table.rows[row, BACKWARD] == pytest.approx(backward[word][other], abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_forward_backward_agrees_with_a_sum_over_every_alignment(seed):
    random = np.random.default_rng(seed)
    emissions, jumps = random.uniform(0.1, 1, (4, 4)).astype("f4"), random.uniform(0.1, 1, 11).astype("f4")

    def jump(old, new):
        return 0.8 * jumps[5 + new - old] / sum(jumps[5 + to - old] for to in range(1, 5))

    expected = np.zeros((4, 4))
    for origins in itertools.product(range(4), repeat=4):
        place, probability = 0, 1.0
        for step, origin in enumerate(origins):
            probability *= emissions[step, origin] * (jump(place, origin) if origin else 0.2)
            place = origin or place
        expected[range(4), origins] += probability * jump(place, 4)
    found = hmm.posteriors(emissions, jumps, np.zeros(11), 0.2)
    assert found == pytest.approx(expected / expected[0].sum(), abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_model_3_climbs_to_a_peak_and_counts_its_neighbours(seed):
    random = np.random.default_rng(seed)
    linking, fertility = random.uniform(0.01, 1, (4, 4)), random.dirichlet(np.ones(10), 3)
    model = model3.Parameters(fertility, np.ones((1, 1, 1)), np.array([0.8, 0.2]))

    def probability(origins):
        spurious, *phi = np.bincount(origins, minlength=4)
        empty = math.comb(4 - spurious, spurious) * 0.8 ** (4 - 2 * spurious) * 0.2**spurious
        offspring = math.prod(math.factorial(n) * fertility[word, n] for word, n in enumerate(phi))
        return empty * offspring * linking[range(4), origins].prod()

    origins = np.ones(4, np.int16)
    links, _ = model3.climb(origins, linking, model3.fertility_weights(np.arange(3, dtype="i4"), 4, model), True)
    near = [
        other
        for other in itertools.product(range(4), repeat=4)
        if sum(origins != other) < 2 or (sum(origins != other) == 2 and sorted(other) == sorted(origins))
    ]
    assert max(near, key=probability) == tuple(origins)
    expected = np.zeros((4, 4))
    for other in near:
        expected[range(4), other] += probability(other)
    assert links == pytest.approx(expected / expected[0].sum(), abs=1e-4)


def test_not_gives_ne_and_pas_with_a_fertility_of_two():
    subjects, verbs = {"I": "je", "you": "tu", "he": "il", "she": "elle"}, {f"verb{n}": f"verbe{n}" for n in range(12)}
    corpus = []
    for subject, verb in itertools.product(subjects, verbs):
        corpus.append(([subject, verb], [subjects[subject], verbs[verb]]))
        corpus.append(([subject, "not", verb], [subjects[subject], "ne", verbs[verb], "pas"]))
    english, french = (Side.of(side) for side in zip(*corpus, strict=True))
    tables, _ = model3.learn(english, french, lambda *_: None)
    word = english.vocabulary.find("not")
    best = tables["translations"][tables["starts"][word] :][:2]
    assert {french.vocabulary[made] for made in best} == {"ne", "pas"}
    assert tables["fertility"][word].argmax() == 2


def test_words_that_change_places_are_linked():
    nouns, colours = {"chat": "cat", "mur": "wall", "lit": "bed"}, {"noir": "black", "vert": "green", "gris": "grey"}
    corpus = [
        ([french, noun, colour], [english, colours[colour], nouns[noun]])
        for french, english in (("le", "the"), ("un", "a"), ("mon", "my"))
        for noun in nouns
        for colour in colours
    ]
    bitext = aligned(FR_EN, *(Side.of(side) for side in zip(*corpus, strict=True)), 0.35, print)
    assert bitext.alignment(4) == bitext.reverse.alignment(4) == [(0, 0), (1, 2), (2, 1)]
    even = bitext.select(np.arange(bitext.size) % 2 == 0)
    assert (even.alignment(2), even.source.tokens(2)) == (bitext.alignment(4), corpus[4][0])


def test_stored_links_keep_their_places_far_into_the_corpus():
    side, places = Side.of([["a"] * 100] * 9), np.arange(900, dtype=np.int32)
    bitext = Bitext(FR_EN, side, side, Links(places, places ^ 1, np.arange(0, 901, 100)))
    stored = Bitext.from_arrays(bitext.arrays(), FR_EN)
    assert all(stored.alignment(n) == [(at, at ^ 1) for at in range(100)] for n in range(9))


def test_symmetrising_grows_into_neighbours_and_then_adds_links_between_free_words():
    source, target = Side.of([list("abcde")]), Side.of([list("vwxyz")])
    links = symmetrise(source, target, np.array([1, 1, 0, 1, 5], np.int16), np.array([1, 0, 0, 0, 0], np.int16))
    assert Bitext(FR_EN, source, target, links).alignment(0) == [(0, 0), (0, 1), (4, 4)]


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=6))
def test_phrase_pairs_are_those_that_nltk_extracts(alignment):
    links = Links(*np.array(sorted(alignment), np.int32).T.copy(), np.array([0, len(alignment)]))
    spans = extraction.extract(Bitext(FR_EN, Side.of([list("abcde")]), Side.of([list("vwxyz")]), links), 5, loose=10)
    ours = [((s, s + m), (t, t + n)) for s, m, t, n in zip(*spans, strict=True)]
    assert sorted(ours) == sorted(found[:2] for found in phrase_extraction("a b c d e", "v w x y z", list(alignment)))

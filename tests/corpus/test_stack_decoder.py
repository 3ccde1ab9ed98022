import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from clir.corpus.compact.bitext import Bitext, Links, Side
from clir.corpus.phrases import features as f
from clir.corpus.phrases import table
from clir.corpus.phrases.decoder import decoder
from clir.corpus.phrases.language_model import LanguageModel
from clir.corpus.phrases.model import held_out, translation_model
from clir.corpus.phrases.recipes import ORDINARY, PROCESSED
from clir.corpus.phrases.search import Search, best_paths, orientation
from clir.corpus.phrases.tuning import log_bleu, tune
from clir.corpus.run import Run
from clir.corpus.terms.decoder import TermDecoder
from clir.text.languages import Pair

FR_EN = Pair("fr", "en")
NOUNS = {"chat": "cat", "chien": "dog", "mur": "wall", "lit": "bed", "livre": "book", "avocat": "lawyer"}
COLOURS = {"noir": "black", "vert": "green", "gris": "grey", "blanc": "white"}
VERBS = {"voit": "sees", "cache": "hides", "suit": "follows"}
WIDE = Search(beam=500, distortion=10, translations=20)


def sentence(chance):
    verb, (one, two), colour = (
        chance.choice(list(VERBS)),
        chance.sample(list(NOUNS), 2),
        chance.choice(list(COLOURS)),
    )
    colour = "noir" if (two, colour) == ("chat", "vert") else colour
    return f"Le {one} {verb} le {two} {colour}.", f"The {NOUNS[one]} {VERBS[verb]} the {COLOURS[colour]} {NOUNS[two]}."


@pytest.fixture(scope="module")
def bitext():
    chance = random.Random(0)
    return Run(FR_EN, [sentence(chance) for _ in range(200)] + [("Tom voit Paris.", "Tom sees Paris.")]).bitext


@pytest.fixture(scope="module")
def model(bitext):
    return decoder(translation_model(bitext, ORDINARY), FR_EN)


def translate(model, text, limits=WIDE):
    return " ".join(model.translate([text.split()], limits)[0])


def test_an_unseen_phrase_is_reordered_and_names_keep_their_case(model):
    assert translate(model, "tom suit le chat vert .") == "Tom follows the green cat ."


def test_phrases_of_one_word_give_the_word_based_channel(bitext):
    model = decoder(translation_model(bitext, ORDINARY._replace(longest_phrase=1)), FR_EN)
    assert set(model.table.length) == {1}
    assert translate(model, "le chien voit le mur gris .") == "the dog sees the grey wall ."
    assert translate(model, "le mur gris", WIDE._replace(distortion=0)) == "the wall grey"


def test_empty_unknown_and_very_long_sentences_keep_their_places_in_a_batch(model):
    sentences = [[], ["Xyzzy"], ["chien"] * 4500, [], ["chat"]]
    assert model.translate(sentences, Search(2, 3, 1)) == [[], ["Xyzzy"], ["dog"] * 4500, [], ["cat"]]
    assert model.translate([], WIDE) == []
    assert model.translate([["euh", "patate"]], Search(1, 0, 1), {"euh": [], "patate": list("abcdefgh")}.get) == [
        list("abcdefgh")
    ]


def derivations(options, free):
    if not free:
        yield []
    for start, extra in itertools.product(free, range(options.first.shape[1])):
        if (span := set(range(start, start + extra + 1))) <= free:
            for option in range(options.first[start, extra], options.last[start, extra]):
                for rest in derivations(options, free - span):
                    yield [(start, start + extra + 1, option), *rest]


@pytest.mark.parametrize("text", ["le chat vert suit tom", "gris mur le voit", "chien . Xyzzy le blanc"])
def test_a_wide_search_finds_the_best_of_all_derivations(model, text):
    batch = model.prepare([text.split()], WIDE, lambda token: [token])
    options, weights, size = batch.options, model.weights, len(text.split())
    language = LanguageModel(model.target.vocabulary, model.language_model)
    names = [*model.target.vocabulary.strings(), "<unknown>"]

    def score(path):
        words = [names[word] for *_, option in path for word in options.words[option, : options.lengths[option]]]
        total = weights[f.LANGUAGE] * language.log_probabilities(words).sum() + sum(
            options.scores[option] for *_, option in path
        )
        for old, new in itertools.pairwise([(0, 0, None), *path, (size, size + 1, None)]):
            turn = orientation(*old[:2], *new[:2])
            if new[2] is not None:
                total += weights[f.DISTORTION] * abs(new[0] - old[1])
                total += weights[f.ENTERING + turn] * options.orientations[new[2], turn]
            if old[2] is not None:
                total += weights[f.LEAVING + turn] * options.orientations[old[2], 4 + turn]
        return total

    found = best_paths(options, batch.starts, model.language_model, weights, WIDE)[1][0]
    assert found == pytest.approx(max(map(score, derivations(options, set(range(size))))), abs=1e-3)


def test_terms_are_cut_into_the_phrases_that_the_corpus_has():
    texts = [("pomme terre", "potato"), ("pomme", "apple"), ("terre", "earth"), ("terre", "earth"), ("terre", "soil")]
    sides = (Side.of(text.split() for text in side) for side in zip(*texts, strict=True))
    links = Links(np.arange(6, dtype="i4"), np.array([0, 0, 1, 2, 3, 4], "i4"), np.array([0, 2, 3, 4, 5, 6]))
    model = TermDecoder(translation_model(Bitext(FR_EN, *sides, links), PROCESSED), FR_EN)
    sources = [["terre", "pomme", "terre"], [], ["pomme"], ["terre", "euh", "frite"]]
    made = model.translate(sources, {"euh": [], "frite": ["french", "fry"]}.get)
    assert made == [["earth", "potato"], [], ["apple"], ["earth", "french", "fry"]]
    assert model.translate([], list) == []


def test_tuning_mends_weights_that_scramble_the_words(model, bitext):
    weights = model.weights.copy()
    weights[f.DISTORTION] = 1.1
    spoilt, limits = replace(model, weights=weights), Search(20, 6, 5)
    tuned = tune(spoilt, bitext.select(np.arange(bitext.size) < 100), limits, print)

    def right(decoder):
        translations = decoder.translate([bitext.source.tokens(n) for n in range(100, 140)], limits)
        return sum(tokens == bitext.target.tokens(n) for n, tokens in enumerate(translations, 100))

    assert right(tuned) > right(spoilt) + 10


def test_the_gradient_of_bleu_is_its_slope():
    counts = np.array([60.0, 30, 98, 88])
    value, gradient = log_bleu(counts, 100)
    assert gradient == pytest.approx(
        [(log_bleu(counts + step, 100)[0] - value) / 1e-5 for step in np.eye(4) * 1e-5], 1e-3
    )


def test_rows_of_orientations_are_rounded_only_when_there_are_too_many(monkeypatch):
    rows = np.random.default_rng(0).integers(0, 4, (500, 8), np.uint8)
    numbers, distinct = table._distinct(rows)
    assert (distinct[numbers] == rows).all()
    monkeypatch.setattr(table, "_MOST_HABITS", 256)
    numbers, distinct = table._distinct(rows)
    assert len(distinct) <= 256
    assert np.abs(distinct[numbers].astype(int) - rows).max() == 1


def test_only_sentences_that_occur_once_are_held_out():
    texts = [(f"mot{n % 9900} ici", f"word{n} here") for n in range(10_200)]
    held = np.flatnonzero(held_out(Run(FR_EN, texts).bitext))
    assert len(held) == 102
    assert held.min() >= 300 and held.max() < 9900

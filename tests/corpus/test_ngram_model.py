import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.corpus.language_model import LanguageModel
from clir.corpus.vocabulary import Vocabulary

SENTENCES = [line.split() for line in ("the cat sat", "the cat ran", "the dog sat", "a dog ran away", "")]
sentences = st.lists(st.sampled_from("abcd"), max_size=6)


@given(st.lists(sentences, min_size=1, max_size=12), sentences, st.integers(2, 5))
def test_probabilities_sum_to_one_after_any_context(corpus, context, order):
    model = LanguageModel.train(corpus, order)
    words = [*model.vocabulary.strings(), "unknown"]
    total = sum(np.exp(model.log_probabilities([*context, word])[-2]) for word in words)
    total += np.exp(model.log_probabilities(context)[-1])
    reserved_for_opening = np.exp(model.log_probabilities([*context, "unknown"])[-2])
    assert total + reserved_for_opening == pytest.approx(1, abs=1e-4)


def test_seen_order_beats_shuffled_order_and_unknown_words():
    model = LanguageModel.train(SENTENCES)
    assert model.score(["the", "dog", "ran"]) > model.score(["ran", "the", "dog"]) > model.score(["x", "y", "z"]) - 1


def test_a_word_with_many_contexts_beats_an_equally_frequent_word_with_one():
    corpus = [["san", "francisco"]] * 4 + [[word, "glasses"] for word in ("my", "his", "her", "old")]
    model = LanguageModel.train(corpus)
    assert model.score(["new", "glasses"]) > model.score(["new", "francisco"])


def test_a_saved_model_is_mapped_and_scores_alike(tmp_path):
    model = LanguageModel.train(SENTENCES)
    model.save(tmp_path / "model")
    loaded = LanguageModel.load(tmp_path / "model")
    assert not loaded.trie.word.flags.owndata
    assert loaded.score(["the", "cat", "flew"]) == model.score(["the", "cat", "flew"])


@given(st.lists(st.text(), unique=True), st.text())
def test_a_vocabulary_finds_its_own_strings_and_no_others(strings, other):
    vocabulary = Vocabulary.of(strings)
    assert vocabulary.strings() == strings
    assert [vocabulary[vocabulary.find(string)] for string in strings] == strings
    assert (vocabulary.find(other) < len(strings)) == (other in strings)

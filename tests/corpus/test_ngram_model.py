from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.corpus.compact import arrays
from clir.corpus.compact.bitext import Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.phrases import language_model

SENTENCES = [line.split() for line in ("the cat sat", "the cat ran", "the dog sat", "a dog ran away", "")]
sentences = st.lists(st.sampled_from("abcd"), max_size=6)


def trained(corpus, order=4):
    side = Side.of(corpus)
    return language_model.LanguageModel(side.vocabulary, language_model.estimate(side, order))


def score(model, text):
    return model.log_probabilities(text.split()).sum()


@given(st.lists(sentences, min_size=1, max_size=12), sentences, st.integers(2, 5), st.booleans())
def test_probabilities_sum_to_one_after_any_context_pruned_or_not(corpus, context, order, pruned):
    def unrounded(logs):
        return logs * -arrays.STEPS_PER_NAT

    with patch.multiple(language_model, costs=unrounded, _SHORT_SENTENCE=3, _FEWEST_TO_PRUNE=0 if pruned else 99):
        model = trained(corpus, order)
    words = [*{word for sentence in corpus for word in sentence}, "unknown"]
    total = sum(np.exp(model.log_probabilities([*context, word])[-2]) for word in words)
    total += np.exp(model.log_probabilities(context)[-1])
    reserved_for_opening = np.exp(model.log_probabilities([*context, "unknown"])[-2])
    assert total + reserved_for_opening == pytest.approx(1, abs=1e-4)


def test_a_large_corpus_loses_only_the_rare_ngrams_of_long_sentences(monkeypatch):
    def nodes(*corpus):
        return len(language_model.estimate(Side.of(corpus)).word)

    short, long = list("abcde"), list("abcdefghijklmnopqrst")
    whole = nodes(short), nodes(long)
    monkeypatch.setattr(language_model, "_FEWEST_TO_PRUNE", 0)
    assert (nodes(short), nodes(long, long)) == whole
    assert nodes(long) == whole[1] - 20 - 19


def test_seen_order_beats_shuffled_order_and_unknown_words():
    model = trained(SENTENCES)
    assert score(model, "the dog ran") > score(model, "ran the dog") > score(model, "x y z") - 1


def test_a_word_with_many_contexts_beats_an_equally_frequent_word_with_one():
    corpus = [["san", "francisco"]] * 4 + [[word, "glasses"] for word in ("my", "his", "her", "old")]
    model = trained(corpus)
    assert score(model, "new glasses") > score(model, "new francisco")


def test_saved_arrays_are_mapped_and_read_alike(tmp_path):
    side = Side.of(SENTENCES)
    arrays.save(side.arrays(), tmp_path / "model")
    loaded = Side.from_arrays(arrays.load(tmp_path / "model"))
    assert not loaded.forms.flags.owndata
    assert list(map(loaded.tokens, range(loaded.size))) == SENTENCES


@given(st.lists(st.text(), unique=True), st.text())
def test_a_vocabulary_finds_its_own_strings_and_no_others(strings, other):
    vocabulary = Vocabulary.of(strings)
    assert vocabulary.strings() == strings
    assert [vocabulary[vocabulary.find(string)] for string in strings] == strings
    assert (vocabulary.find(other) < len(strings)) == (other in strings)

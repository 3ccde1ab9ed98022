"""What holds for any candidates, under either strategy, trained or not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir.app import Clir
from clir.engines.base import Candidate
from clir.selection.choice import STRATEGIES
from clir.selection.model import UNTRAINED, Model
from tests.selection.test_selector import DE_EN, SOURCE, WORDS, examples

ENGINES = ["neural", "deepl", "google", "statistical", "pattern", "gloss"]
sentences = st.lists(st.sampled_from(WORDS[:8]), min_size=3, max_size=8, unique=True).map(" ".join)
anything = sentences | st.sampled_from(["", SOURCE, "tax tax tax tax", "犬", "a"]) | st.text(max_size=30)
few = settings(max_examples=40)


def fields(texts, engines=ENGINES):
    by_engine = st.dictionaries(st.sampled_from(engines), texts, min_size=1)
    return by_engine.map(lambda said: [Candidate(*each) for each in said.items()])


@pytest.fixture(scope="module")
def selector(tmp_path_factory):
    return Clir(tmp_path_factory.mktemp("home"), encoder="none", offline=True).selector


@pytest.fixture(scope="module", params=["untrained", "trained"])
def model(request, selector):
    if request.param == "untrained":
        return UNTRAINED
    return selector.fit(examples(40, neural=0.1, deepl=0.2, google=0.3, statistical=0.5), DE_EN)


def choose(selector, model, field, strategy="learned"):
    return selector.choose([(SOURCE, field)], DE_EN, strategy, model)[0]


def scores(choice):
    return {each.candidate.engine: each.scores["score"] for each in choice.assessments if "score" in each.scores}


@few
@given(fields(anything), st.sampled_from(STRATEGIES))
def test_the_winner_is_a_candidate_that_was_not_rejected(selector, model, field, strategy):
    choice = choose(selector, model, field, strategy)
    usable = [each.candidate for each in choice.assessments if not each.rejection]
    assert [each.candidate for each in choice.assessments] == field
    assert choice.winner in (usable or [None])
    assert 0 <= choice.confidence < 1


@few
@given(fields(anything).flatmap(lambda field: st.tuples(st.just(field), st.permutations(field))))
def test_the_order_of_the_candidates_only_breaks_ties(selector, model, orders):
    one, other = (choose(selector, model, field) for field in orders)
    assert {each.candidate for each in one.assessments if each.rejection} == {
        each.candidate for each in other.assessments if each.rejection
    }
    assert scores(one) == pytest.approx(scores(other))
    assert one.winner == other.winner or scores(one)[one.winner.engine] == pytest.approx(
        scores(one)[other.winner.engine]
    )


@few
@given(fields(sentences, ENGINES[:-1]), st.sampled_from([("spare", ""), ("spare", SOURCE), ("gloss", "pump valve")]))
def test_a_candidate_without_a_vote_changes_nothing(selector, model, field, extra):
    for strategy in STRATEGIES:
        before, after = (choose(selector, model, each, strategy) for each in (field, [Candidate(*extra), *field]))
        assert (after.winner, after.confidence) == (before.winner, before.confidence)


@few
@given(fields(sentences), sentences)
def test_engines_that_are_alike_get_one_score_for_one_text(selector, model, field, text):
    choice = choose(selector, model, [Candidate("first", text), *field, Candidate("second", text)])
    assert scores(choice)["first"] == pytest.approx(scores(choice)["second"])
    assert choice.winner.engine != "second"


@few
@given(st.lists(fields(anything), max_size=3))
def test_a_choice_depends_neither_on_its_batch_nor_on_the_model_having_been_stored(selector, model, batch):
    stored = Model.model_validate_json(model.model_dump_json())
    together = selector.choose([(SOURCE, field) for field in batch], DE_EN, model=stored)
    assert together == [choose(selector, model, field) for field in batch]

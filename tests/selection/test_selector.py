import json
import random

import numpy as np
import pytest

from clir.app import Clir
from clir.engines.base import Candidate
from clir.errors import ClirError
from clir.selection.choice import Example
from clir.selection.examples import read_examples
from clir.text.languages import Pair

DE_EN = Pair("de", "en")
SOURCE = "Das Ventil der Pumpe ist undicht."
WORDS = str.split(
    "water house garden window yellow river street morning letter kitchen summer friend market silver table"
)


def field(**texts):
    return [Candidate(engine, text) for engine, text in texts.items()]


def choose(app, strategy="learned", source=SOURCE, pair=DE_EN, **texts):
    return app.selector.choose([(source, field(**texts))], pair, strategy)[0]


def examples(count, seed=0, **error_rates):
    """Each engine gets its own share of the reference's words wrong."""
    rng = random.Random(seed)
    made = []
    for _ in range(count):
        reference = rng.sample(WORDS, 8)
        texts = {
            engine: " ".join(rng.choice(WORDS) if rng.random() < rate else word for word in reference)
            for engine, rate in error_rates.items()
        }
        made.append(
            Example("Ein Satz mit ungefähr so vielen Zeichen wie der andere", [" ".join(reference)], field(**texts))
        )
    return made


def winner_of_a_tie(app):
    return choose(app, poor="The valve is leaking.", good="The valve is dripping.").winner.engine


def test_the_best_supported_candidate_wins_and_says_why(app):
    choice = choose(
        app, a="The tap of the bike is open.", b="The valve of the pump is leaking.", c="The valve of the pump is open."
    )
    assert choice.winner.engine == "c"
    assert "votes" in choice.reason
    shown = choice.as_json()
    assert [each["engine"] for each in shown["candidates"]] == ["a", "b", "c"]
    assert max(shown["candidates"], key=lambda each: each["scores"]["score"])["text"] == shown["text"]


def test_weak_engines_that_agree_do_not_outvote_a_strong_one(app):
    weak = dict.fromkeys(["statistical", "example", "pattern", "apertium"], "The valve of the pump is not thick.")
    assert choose(app, **weak, neural="The pump's valve leaks.").winner.engine == "neural"


@pytest.mark.parametrize("strategy", ["learned", "paper"])
def test_rejected_candidates_neither_win_nor_vote(app, strategy):
    choice = choose(app, strategy, a=SOURCE, b=SOURCE, c="", d="The pump valve leaks.")
    assert choice.winner.engine == "d"
    assert [each.rejection for each in choice.assessments] == [*["copied from the source"] * 2, "empty", None]


def test_a_long_unrelated_sentence_is_left_out(app):
    stray = "Please see the site map at the bottom of the page for a list of all of the things that we sell."
    choice = choose(app, a=stray, b="The pump valve leaks.", c="The pump valve is leaking.")
    assert choice.winner.engine != "a"
    assert choice.assessments[0].rejection == "unlike any other engine's translation"


def test_the_right_words_in_no_order_have_no_vote(app):
    said = "The valve of the water pump in the cellar has been leaking since {}."
    salad = "been water The since cellar leaking of has the Monday valve in pump the."
    choice = choose(app, salad=salad, **{day: said.format(day) for day in ("Monday", "yesterday", "noon")})
    assert [bool(each.rejection) for each in choice.assessments] == [True, False, False, False]


def test_the_gloss_is_the_last_resort(app):
    assert choose(app, gloss="valve pump leaky", pattern="Valve leak is.").winner.engine == "pattern"
    last = choose(app, gloss="valve pump leaky", neural="")
    assert (last.winner.engine, last.rank, last.looks_poor) == ("gloss", "D", True)
    assert choose(app, neural="").winner is None
    assert choose(app).winner is None


def test_agreement_raises_confidence_and_ends_the_cascade(app):
    agreed = choose(app, a="The pump valve leaks.", b="The pump valve leaks.")
    torn = choose(app, a="The pump valve leaks.", b="Its outlet is dripping.")
    assert (agreed.rank, agreed.looks_poor, agreed.winner.engine) == ("A", False, "a")
    assert torn.rank > "B"
    assert torn.looks_poor


def test_a_lone_candidate_is_judged_by_the_lexicon(app):
    good, bad = (
        choose(app, source="犬が庭で水を飲む。", pair=Pair("ja", "en"), neural=text)
        for text in ("The dog drinks water in the garden.", "The site map is on the next page.")
    )
    assert good.confidence > bad.confidence + 0.1
    assert bad.looks_poor
    assert not good.looks_poor


def test_a_lone_candidate_never_loads_the_encoder(home):
    class NoEncoder(Clir):
        encoder = property(lambda self: pytest.fail("the encoder was asked for"))

    assert choose(NoEncoder(home), neural="The pump valve leaks.", gloss="valve pump leaky").winner.engine == "neural"


def test_strategy_paper_goes_to_the_first_engine_on_an_empty_index(app):
    assert (
        choose(app, "paper", a="The pump valve leaks.", b="It leaks badly.", c="It leaks badly.").winner.engine == "a"
    )


def test_the_encoder_sees_through_a_reply_that_is_off_the_topic(home):
    class Topics:
        def encode(self, texts):
            return np.array([[0.0, 1.0] if "site" in text else [1.0, 0.0] for text in texts])

    app = type("WithEncoder", (Clir,), {"encoder": Topics()})(home)
    choice = choose(app, a="Please see the site map for more.", b="The pump valve leaks.")
    assert choice.winner.engine == "b"
    assert "meaning" in choice.reason


def test_an_unknown_strategy_is_named(app):
    with pytest.raises(ClirError, match="unknown strategy 'best'"):
        choose(app, "best")


def test_training_reaches_other_processes_and_only_its_pair(app, home):
    other = Clir(home)
    assert other.selector.order(["poor", "good"], DE_EN) == ["poor", "good"]
    assert app.selector.learn_from_references(examples(80, poor=0.5, good=0.1), DE_EN) == 80
    assert other.selector.order(["poor", "good"], DE_EN) == ["good", "poor"]
    assert winner_of_a_tie(other) == "good"
    assert other.selector.order(["poor", "good"], DE_EN.reverse) == ["poor", "good"]


def test_training_overrules_the_prior_against_a_kind_of_engine(app):
    app.selector.learn_from_references(examples(150, neural=0.6, statistical=0.1), DE_EN)
    assert choose(app, neural="The pump is wet.", statistical="The valve leaks.").winner.engine == "statistical"


def test_phrasing_is_learnt_whichever_engine_offers_it(app):
    rng = random.Random(0)
    rows = []
    for source, [reference], _ in examples(120):
        first, second = rng.sample([f"{reference} kindly", f"{reference} please"], 2)
        rows.append(Example(source, [f"{reference} kindly"], field(a=first, b=second)))
    app.selector.learn_from_references(rows, DE_EN)
    assert choose(app, a="Fix the valve please", b="Fix the valve kindly").winner.engine == "b"
    assert choose(app, a="Fix the valve kindly", b="Fix the valve please").winner.engine == "a"


def test_reviews_move_the_selector_gently_and_can_be_undone(app):
    reviews = examples(200, poor=0.6, good=0.0)
    leads = []
    for count in (2, 200, 0):
        app.selector.learn_from_reviews(reviews[:count], DE_EN)
        model = app.selector.model(DE_EN)
        leads.append(model.record("good") - model.record("poor"))
    assert 0 == leads[2] < leads[0] < 0.01 < 0.2 < leads[1]


def test_retraining_keeps_what_reviews_taught(app):
    app.selector.learn_from_reviews(examples(200, poor=0.6, good=0.0), DE_EN)
    app.selector.learn_from_references(examples(30, poor=0.2, good=0.2), DE_EN)
    assert winner_of_a_tie(app) == "good"


@pytest.mark.parametrize("rows", [examples(1, a=0.0, b=0.0), examples(3, a=0.3), examples(60, a=0.0, b=0.0)])
def test_examples_that_teach_nothing_leave_a_working_selector(app, rows):
    app.selector.learn_from_references(rows, DE_EN)
    assert 0 < choose(app, a="The valve leaks.", b="The pump leaks.", c="It leaks badly.").confidence < 1


def write(path, rows):
    lines = (
        json.dumps({"source": source, "references": references, "candidates": {c.engine: c.text for c in candidates}})
        for source, references, candidates in rows
    )
    path.write_text("\n".join(lines))
    return path


def test_select_prints_a_line_for_each_row(clir, tmp_path):
    rows = [
        Example(SOURCE, [], field(a="", b="The pump valve\nleaks.")),
        Example(SOURCE, [], field(a=SOURCE)),
        Example("USB", [], field(a="USB")),
    ]
    done = clir("select", write(tmp_path / "rows.jsonl", rows), "--from", "de", "--to", "en")
    assert done.stdout == "The pump valve leaks.\n\nUSB\n"
    assert "no candidate passed" in done.stderr


def test_select_stores_its_training_only_when_told_to(clir, app, tmp_path):
    rows = write(
        tmp_path / "rows.jsonl", [Example(SOURCE, [], field(poor="The valve is leaking.", good="It drips a lot."))]
    )
    train = write(tmp_path / "train.jsonl", examples(80, poor=0.6, good=0.1))
    command = ["select", rows, "--from", "de", "--to", "en", "--train", train]
    assert clir(*command).stdout == "It drips a lot.\n"
    assert app.selector.model(DE_EN).examples == 0
    assert json.loads(clir(*command, "--save", "--json").stdout)["engine"] == "good"
    assert app.selector.model(DE_EN).examples == 80


def test_select_names_the_malformed_line(clir, tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text('{"source": "a", "candidates": {}}\n\n{"source": "b"}\n')
    done = clir("select", path, "--from", "de", "--to", "en", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "line 3, candidates" in done.stderr


@pytest.mark.parametrize(
    ("candidates", "message"),
    [(field(a="x" * 10_001), "at most 10000 characters"), ([Candidate(str(n), "x") for n in range(33)], "32 engines")],
)
def test_rows_past_the_limits_are_refused(tmp_path, candidates, message):
    with pytest.raises(ClirError, match=message):
        read_examples(write(tmp_path / "rows.jsonl", [Example(SOURCE, [], candidates)]))


def test_training_needs_references(app):
    with pytest.raises(ClirError, match="nothing to learn from"):
        app.selector.fit([Example(SOURCE, [], field(a="The valve leaks."))], DE_EN)


def test_strategy_paper_counts_hits_in_the_real_index(clir, app, tmp_path):
    documents = tmp_path / "documents.jsonl"
    texts = ["The dog is in the garden.", "A cat is in the garden too.", "The book is on the shelf."]
    documents.write_text("\n".join(json.dumps({"text": text, "lang": "en"}) for text in texts))
    clir("index", documents, "--until", "searchable")
    choice = choose(
        app, "paper", "Er ist im Garten.", a="He is at garden.", b="He is at garden.", c="He is in the garden."
    )
    assert choice.winner.engine == "c"

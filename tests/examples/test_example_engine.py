import pytest

from clir.corpus import training
from clir.engines.example import Example
from clir.review.decisions import Decision, Reviewer, decide, undo
from clir.text.languages import Pair

JA_EN = Pair("ja", "en")
DESIGN = ("デザインが気に入りません。", "I do not like the design.")
ANA = Reviewer("ana")


def said(engine, text, pair=JA_EN):
    (candidate,) = engine.translate([text], pair)
    return candidate and candidate.text


def test_the_papers_example_works_from_one_pair_through_the_commands(clir, tmp_path):
    (tmp_path / "one.tsv").write_text("デザインが気に入りません\tI do not like the design\n", encoding="utf-8")
    clir("corpus", "add", tmp_path / "one.tsv", "--pair", "ja-en")
    clir("train", "--pair", "ja-en")
    done = clir("translate", "--from", "ja", "--to", "en", "--engine", "example", input="色が気に入りません\n")
    assert done.stdout == "I do not like the color\n"


def test_one_pair_serves_both_directions_and_is_shown_as_the_example(app, train):
    assert Example(app).version(JA_EN) is None
    train([DESIGN])
    assert said(Example(app), "I do not like the color.", JA_EN.reverse) == "色が気に入りません。"
    (candidate,) = Example(app).translate(["色が気に入りません。"], JA_EN)
    assert candidate.note == "from the example デザインが気に入りません。 → I do not like the design. (distance 0.17)"


@pytest.mark.parametrize(
    "text",
    ["明日は雨が降るでしょう。", "デザインが気に入ります。", "東京まで荷物を送りました。", "", "。", "色が" * 5000],
    ids=["far", "negation", "particle", "empty", "punctuation", "endless"],
)
def test_it_abstains_rather_than_say_something_else(app, train, text):
    train([DESIGN, ("東京から荷物を送りました。", "I sent the parcel from Tokyo.")])
    assert said(Example(app), text) is None


def test_numbers_and_names_are_carried_over(app, train):
    train([("Writerで3ページを印刷します。", "Print page 3 in Writer.")])
    assert said(Example(app), "Calcで12ページを印刷します。") == "Print page 12 in Calc."


def test_the_pattern_that_most_examples_share_wins(app, train):
    train(
        [
            ("猫を探しています。", "Where is my cat?"),
            *((f"{a}を探しています。", f"I am looking for a {b}.") for a, b in (("犬", "dog"), ("鍵", "key"))),
        ]
    )
    assert said(Example(app), "地図を探しています。") == "I am looking for a map."


def test_the_operators_thesaurus_decides_which_example_is_nearest(app, train, home):
    (home / "thesauri").mkdir()
    (home / "thesauri/ja.csv").write_text("物,服,帽子\n物,服,靴\n物,乗り物,車\n物,乗り物,自転車\n", encoding="utf-8")
    train([("帽子が好きです。", "I like wearing a hat."), ("車が好きです。", "I like riding a car.")])
    assert said(Example(app), "自転車が好きです。") in ("I like riding a bicycle.", "I like riding a bike.")
    assert said(Example(app), "靴が好きです。").startswith("I like wearing a shoe")


def test_a_large_corpus_is_adapted_through_its_alignment(app, train, shop_pairs):
    train(shop_pairs)
    assert said(Example(app), "犬の地図を見た。") == "I saw the map of the dog."
    assert said(Example(app), "I sold the map and the dog.", JA_EN.reverse) == "地図と犬を売った。"


def test_a_long_sentence_is_translated_clause_by_clause(app, train):
    train([DESIGN, ("値段が高すぎます。", "The price is too high."), ("店は閉まっています。", "The shop is closed.")])
    (candidate,) = Example(app).translate(["色が気に入りません、値段が高すぎます、店は閉まっています。"], JA_EN)
    assert candidate.text == "I do not like the color, the price is too high, the shop is closed."
    assert candidate.note.count("→") == 3


def test_an_approved_pair_helps_at_once_and_until_it_is_undone(app, train, machine_translation):
    train([("猫が気に入りません。", "The cat displeases me.")])
    engine = Example(app)
    assert said(engine, "色が気に入りません。") == "The color displeases me."
    review = decide(app, ANA, Decision(machine_translation(DESIGN[0], "Bad.", kind="text"), 0, "approve", DESIGN[1]))
    (candidate,) = engine.translate(["色が気に入りません。"], JA_EN)
    assert candidate.text == "I do not like the color."
    assert "approved example" in candidate.note
    assert said(engine, "I do not like the color.", JA_EN.reverse) == "色が気に入りません。"
    training.train(app, JA_EN, ["example"])
    assert said(engine, "色が気に入りません。") == "I do not like the color."
    undo(app, ANA, [review.id])
    assert said(engine, "色が気に入りません。") == "The color displeases me."

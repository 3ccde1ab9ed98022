import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.review import learning, statistics
from clir.review.case import open_case
from clir.review.decisions import Decision, Reviewer, decide, undo
from clir.review.diff import diff
from clir.text.languages import Pair

BLIND = Reviewer("ana", blind=True)


@pytest.mark.parametrize(
    ("old", "new", "lang", "changes"),
    [
        ("the fire drill", "the fire drills", "en", [("same", "the fire "), ("removed", "drill"), ("added", "drills")]),
        ("a b", "c d", "en", [("removed", "a b"), ("added", "c d")]),
        ("避難訓練", "防災訓練", "ja", [("removed", "避難"), ("added", "防災"), ("same", "訓練")]),
    ],
)
def test_a_diff_is_by_word_or_by_character(old, new, lang, changes):
    assert diff(old, new, lang) == changes


@given(st.text("ab あ.", max_size=12), st.text("ab あ.", max_size=12), st.sampled_from(["en", "ja"]))
def test_a_diff_holds_both_texts(old, new, lang):
    changes = diff(old, new, lang)
    assert "".join(text for kind, text in changes if kind != "added") == old
    assert "".join(text for kind, text in changes if kind != "removed") == new


def test_blind_review_hides_names_and_order_and_gives_the_percentage_best(app, machine_translation):
    firsts = set()
    for number in range(8):
        others = [("example", "second"), ("pattern", "second")]
        query = machine_translation(f"文{number}", "first", kind="query", others=others)
        candidates = open_case(app, BLIND, query).candidates
        assert [option.engine for option in candidates] == ["", ""]
        firsts.add(candidates[0].text)
        review = decide(app, BLIND, Decision(query, 0, "approve", "first" if number < 2 else "second"))
    assert firsts == {"first", "second"}
    assert statistics.blind_results(app.db, None) == [
        ("ja-en", 8, {"example": 0.75, "pattern": 0.75, "neural": 0.25}, 0.25)
    ]
    undo(app, BLIND, [review.id])
    assert statistics.blind_results(app.db, None)[0].judged == 7
    assert statistics.approvals(app.db) == {"neural": (2, 7)}


def test_the_selector_learns_which_engine_reviewers_pick(app, machine_translation, translation_row):
    pair = Pair("ja", "en")
    for number in range(40):
        picked = f"Please switch off lamp {number} before leaving."
        others = [("pattern", f"The lamp {number} is erased on the way home."), ("example", picked)]
        source = f"帰る前にランプ{number}を消してください。"
        query = machine_translation(source, f"The lamp {number} is erased before home.", kind="query", others=others)
        decide(app, Reviewer("ana"), Decision(query, 0, "approve", picked))
    contest = source, learning.candidates_of(translation_row(query))
    assert app.selector.choose([contest], pair)[0].winner.engine != "example"
    learning.learn(app, pair)
    assert app.selector.choose([contest], pair)[0].winner.engine == "example"

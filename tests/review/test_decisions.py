import pytest

from clir.app import Clir
from clir.corpus import store
from clir.errors import ClirError
from clir.review import queue
from clir.review.decisions import ConflictError, Decision, Reviewer, decide, decide_all, history, undo
from clir.review.preview import preview
from clir.review.suggestions import MOST_FOR_ONE, suggest
from clir.text.languages import Pair
from clir.translation import cache
from clir.translation.model import Translation
from webapp.access import collections

ANA, BEN = Reviewer("ana"), Reviewer("ben")
JA_EN = Pair("ja", "en")


def finds(app, query):
    return [hit.id for hit in app.search(query, lang="en").hits]


def test_search_follows_approval_rejection_and_undo_in_another_process(setup, app, home, machine_translation):
    title = machine_translation("避難訓練", "zebra lesson")
    other = Clir(home)
    assert (finds(other, "zebra"), finds(other, "walrus")) == (["避難訓練"], [])
    approval = decide(app, ANA, Decision(title, 0, "approve", "walrus drill"))
    assert (finds(other, "zebra"), finds(other, "walrus")) == ([], ["避難訓練"])
    assert other.search("walrus", lang="en").hits[0].translated.reviewed
    rejection = decide(app, BEN, Decision(title, 1, "reject"))
    assert finds(other, "walrus") == []
    assert other.search("避難訓練", reading="en").hits[0].translated is None
    undo(app, ANA, [approval.id, rejection.id])
    assert (finds(other, "zebra"), finds(other, "walrus")) == (["避難訓練"], [])
    assert [(step.author, step.action, step.undone) for step in history(app.db, None)][2:] == [
        ("ben", "reject", True),
        ("ana", "approve", True),
    ]


def test_an_approval_outlasts_a_reindex_and_a_restore(app, clir, tmp_path, monkeypatch, machine_translation):
    decide(app, ANA, Decision(machine_translation("避難訓練", "zebra lesson"), 0, "approve", "walrus drill"))
    clir("reindex")
    assert finds(app, "walrus") == ["避難訓練"]
    clir("backup", tmp_path / "backup.zip")
    monkeypatch.setenv("CLIR_HOME", str(tmp_path / "restored"))
    clir("restore", tmp_path / "backup.zip")
    restored = Clir()
    assert finds(restored, "walrus") == ["避難訓練"]
    undo(restored, BEN, [history(restored.db, None)[0].id])
    assert finds(restored, "walrus") == []


def test_an_approved_query_changes_the_next_search_as_previewed(app, machine_translation, translation_row):
    machine_translation("避難訓練", "evacuation training")
    query = machine_translation("walrus", "海象", kind="query", pair="en-ja")
    tried = preview(app, translation_row(query), "避難訓練", None)
    assert (tried.before.total, tried.after.total, finds(app, "walrus")) == (0, 1, [])
    decide(app, ANA, Decision(query, 0, "approve", "避難訓練"))
    assert finds(app, "walrus") == ["避難訓練"]


def test_approved_pairs_are_training_data_unless_private_or_undone(app, machine_translation):
    titles = [machine_translation("犬", "machine"), machine_translation("買収", "machine", collection="board")]
    made = decide_all(app, ANA, [Decision(title, 0, "approve", "reviewed") for title in titles])
    collections.restrict(app.db, "board", [])
    assert list(store.read(app.db, JA_EN.reverse)) == [("reviewed", "犬")]
    undo(app, ANA, [made[0].id])
    assert list(store.read(app.db, JA_EN)) == []


def test_the_second_of_two_reviewers_changes_nothing(app, machine_translation, translation_row):
    first, second = (machine_translation(source, "machine", kind="query") for source in "犬猫")
    decide(app, ANA, Decision(first, 0, "approve", "dog"))
    with pytest.raises(ConflictError):
        decide(app, BEN, Decision(first, 0, "approve", "hound"))
    made = decide_all(app, BEN, [Decision(first, 0, "approve"), Decision(second, 0, "approve")])
    assert [review.translation_id for review in made] == [second]
    assert translation_row(first).text == "dog"


def test_only_the_latest_step_can_be_undone_and_only_once(app, machine_translation, translation_row):
    query = machine_translation("犬", "machine", kind="query")
    first = decide(app, ANA, Decision(query, 0, "rank", rank="D"))
    second = decide(app, BEN, Decision(query, 1, "rank", rank="A"))
    with pytest.raises(ConflictError):
        undo(app, ANA, [first.id])
    undo(app, BEN, [second.id])
    with pytest.raises(ConflictError):
        undo(app, BEN, [second.id])
    assert translation_row(query).rank == "D"


def test_a_machine_run_that_began_earlier_leaves_an_approval_alone(app, machine_translation, translation_row):
    query = machine_translation("犬", "machine", kind="query")
    late = cache.Fresh(Translation("犬", "later", "neural", 0.9, "A", ""), "2", "", translation_row(query))
    decide(app, ANA, Decision(query, 0, "approve", "dog"))
    with app.db.write() as connection:
        cache.save(connection, [late], JA_EN, "query")
    assert app.translator.translate(["犬"], JA_EN, kind="query")[0].text == "dog"


def test_a_machine_run_meanwhile_stops_a_rejection_but_not_a_correction(app, machine_translation, translation_row):
    query = machine_translation("犬", "machine", kind="query")
    with app.db.write() as connection:
        fresh = cache.Fresh(Translation("犬", "later", "neural", 0.9, "A", ""), "2", "", translation_row(query))
        cache.save(connection, [fresh], JA_EN, "query")
    with pytest.raises(ConflictError):
        decide(app, ANA, Decision(query, 0, "reject"))
    decide(app, ANA, Decision(query, 0, "approve", "dog"))
    assert translation_row(query).text == "dog"


def test_expiry_spares_what_a_person_has_touched(app, machine_translation):
    ranked, suggested, _ = (machine_translation(source, "machine", kind="query") for source in "犬猫鳥")
    decide(app, ANA, Decision(ranked, 0, "rank", rank="D"))
    suggest(app, suggested, "cat")
    with app.db.write() as connection:
        cache.expire(connection, days=-1, most=0)
    assert {item.row.id for item in queue.page(app.db, queue.Filter(), None)} == {ranked, suggested}


@pytest.mark.parametrize("text", ["", "  ", "a\0b", "x" * 600])
def test_an_unusable_text_is_neither_approved_nor_suggested(app, machine_translation, text):
    query = machine_translation("犬", "dog", kind="query")
    with pytest.raises(ClirError):
        decide(app, ANA, Decision(query, 0, "approve", text))
    with pytest.raises(ClirError):
        suggest(app, query, text)


def test_suggestions_are_bounded_and_change_nothing(app, machine_translation, translation_row):
    title = machine_translation("避難訓練", "zebra lesson")
    for number in [0, *range(MOST_FOR_ONE)]:
        suggest(app, title, f"walrus {number}")
    with pytest.raises(ClirError, match="too many"):
        suggest(app, title, "one more")
    suggest(app, title, "one more", author="ana")
    assert (translation_row(title).text, finds(app, "walrus")) == ("zebra lesson", [])


def test_a_decision_answers_only_the_suggestions_seen_and_undo_reopens_them(app, machine_translation):
    query = machine_translation("犬", "dog", kind="query")

    def suggested():
        return len(queue.page(app.db, queue.Filter("suggested"), None))

    suggest(app, query, "hound")
    review = decide(app, ANA, Decision(query, 0, "dismiss", suggestions=[1]))
    assert suggested() == 0
    undo(app, ANA, [review.id])
    assert suggested() == 1
    suggest(app, query, "puppy")
    decide(app, ANA, Decision(query, 2, "approve", "hound", suggestions=[1]))
    assert suggested() == 1

import pytest

from clir.documents.collections import ensure_collection
from clir.errors import NotFoundError
from clir.review import containing, memory, queue, statistics
from clir.review.case import open_case
from clir.review.decisions import Decision, Reviewer, decide, history, undo
from clir.review.suggestions import suggest


def sources(app, visible=None, **wanted):
    return [item.row.source for item in queue.page(app.db, queue.Filter(**wanted), visible)]


def test_suggestions_lead_then_what_is_often_seen_and_unsure(setup, app, machine_translation):
    sure = machine_translation("犬", "dog", kind="query", confidence=0.99)
    machine_translation("猫", "cat", kind="query", confidence=0.2)
    machine_translation("鳥", "bird", kind="query", confidence=0.6, seen=9)
    machine_translation("魚", "100% fish", kind="summary", confidence=0.2)
    suggest(app, sure, "hound")
    assert sources(app) == ["犬", "鳥", "魚", "猫"]
    walked, place = [], None
    while page := queue.page(app.db, queue.Filter(), None, place, size=1):
        walked, place = [*walked, page[0].row.source], page[0].place
    assert walked == sources(app)
    assert sources(app, kind="summary") == sources(app, text="%") == sources(app, text="FISH 魚") == ["魚"]
    assert sources(app, pair="en-ja") == sources(app, rank="A") == sources(app, engine="deepl") == []
    assert queue.values(app.db, "engine", None) == ["neural"]


@pytest.mark.parametrize("rare", [containing.RARE, 2], ids=["by index", "by walking"])
def test_the_text_filter_finds_any_part_of_the_text_as_it_is_now(app, machine_translation, monkeypatch, rare):
    monkeypatch.setattr(containing, "RARE", rare)
    drill = machine_translation("避難訓練", 'A "Drill" OR not*', kind="query")
    gone = machine_translation("訓練生", "trainee", kind="summary")
    for text in ("避難訓練", "難訓", "避 練", "DRI", "dR", '"drill"', "OR not*", "t*", "*"):
        assert sources(app, text=text) == ["避難訓練"], text
    assert sorted(sources(app, text="訓練")) == ["訓練生", "避難訓練"]
    assert sources(app, text="drill trainee") == sources(app, text="a\0bc") == []
    decide(app, Reviewer("ana"), Decision(drill, 0, "approve", "walrus"))
    with app.db.write() as connection:
        app.translator.forget(connection, [gone])
    assert sources(app, text="walrus", state="approved") == ["避難訓練"]
    assert sources(app, text="drill", state="approved") == sources(app, text="trainee") == []


def test_similar_translations_follow_approvals_and_their_undoing(app, machine_translation):
    asked, other = (machine_translation(source, "plan", kind="query") for source in ("来年の計画", "今年の計画"))
    ana = Reviewer("ana")
    assert open_case(app, ana, asked).similar == []
    review = decide(app, ana, Decision(other, 0, "approve", "this year's plan"))
    assert open_case(app, ana, asked).similar == [(other, "今年の計画", "this year's plan", 80)]
    undo(app, ana, [review.id])
    assert open_case(app, ana, asked).similar == []


def test_a_reviewer_sees_nothing_of_a_collection_that_is_not_theirs(setup, app, machine_translation):
    shown = machine_translation("来年の計画", "next year's plan")
    hidden = machine_translation("来年の買収計画", "takeover plan", collection="board", others=[("deepl", "buyout")])
    machine_translation("Fusionsplan", "merger plan", collection="board", pair="de-en")
    machine_translation("消えた文書の要約", "its document is gone", kind="summary")
    suggest(app, hidden, "acquisition plan")
    review = decide(app, Reviewer("chair", blind=True), Decision(hidden, 0, "approve"))
    outsider = Reviewer("ana", {ensure_collection(app.db, "default")})

    assert [sources(app, outsider.visible, state=state) for state in queue.STATES] == [["来年の計画"], [], [], []]
    assert queue.values(app.db, "pair", outsider.visible) == ["ja-en"]
    assert history(app.db, outsider.visible) == []
    assert list(memory.approved(app.db, None, outsider.visible)) == []
    assert statistics.blind_results(app.db, outsider.visible) == []
    assert open_case(app, outsider, shown).similar == []
    assert [similar.id for similar in open_case(app, Reviewer("chair"), shown).similar] == [hidden]
    for attempt in (
        lambda: open_case(app, outsider, hidden),
        lambda: decide(app, outsider, Decision(hidden, 1, "reject")),
        lambda: undo(app, outsider, [review.id]),
        lambda: suggest(app, hidden, "a plan", visible=outsider.visible),
    ):
        with pytest.raises(NotFoundError):
            attempt()


def test_a_shared_title_shows_only_the_documents_that_the_reviewer_may_see(app, machine_translation):
    machine_translation("議事録", "minutes", collection="board")
    shared = machine_translation("議事録", "minutes")
    case = open_case(app, Reviewer("ana", {ensure_collection(app.db, "default")}), shared)
    assert [context.collection for context in case.contexts] == ["default"]

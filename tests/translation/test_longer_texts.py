"""Texts of several sentences follow the reviews of each, and pay for each only once."""

import pytest
import sqlalchemy as sa

from clir.documents.summaries import add_summaries
from clir.lexicon.terms import Term
from clir.review import publishing
from clir.review.decisions import Decision, Reviewer, decide, undo
from clir.store.tables.documents import collections, documents
from clir.text.languages import Pair

JA_EN = Pair("ja", "en")
RAIN, WIND = "雨が降っている。", "風が強い。"
WEATHER = {RAIN: "It is raining.", WIND: "The wind is strong."}
ANA = Reviewer("ana")


def one(app, text, **options):
    return app.translator.attempt([text], JA_EN, kind="text", **options)[0]


def judge(app, sentence, action, text=None):
    return decide(app, ANA, Decision(one(app, sentence).id, 0, action, text))


def test_a_cached_text_follows_the_approval_of_a_sentence_and_its_undoing(setup, app, add_service):
    service = add_service(WEATHER)
    assert one(app, RAIN + WIND).text == "It is raining. The wind is strong."
    review = judge(app, WIND, "approve", "It is blowing a gale.")
    assert app.translator.stored([RAIN + WIND], JA_EN) == [None]
    assert one(app, RAIN + WIND).text == "It is raining. It is blowing a gale."
    undo(app, ANA, [review.id])
    assert one(app, RAIN + WIND).text == "It is raining. The wind is strong."
    assert service.batches == [[RAIN, WIND], [WIND]]


def test_a_text_of_approved_sentences_alone_is_cached_too(app):
    judge(app, RAIN, "approve", "Rain."), judge(app, WIND, "approve", "Wind.")
    assert one(app, RAIN + WIND).text == app.translator.stored([RAIN + WIND], JA_EN)[0].text == "Rain. Wind."


def test_a_sentence_approved_while_the_engines_run_is_used(app, add_service):
    wind = one(app, WIND)
    service = add_service({WIND: WEATHER[WIND]})
    service.otherwise = lambda _: decide(app, ANA, Decision(wind.id, 0, "approve", "A gale.")) and WEATHER[RAIN]
    assert one(app, RAIN + WIND).text == "It is raining. A gale."


@pytest.fixture
def reports(app, add_service):
    add_service(WEATHER | {"天気": "Weather"})
    numbers = app.add({"id": key, "title": "天気", "text": RAIN + WIND, "lang": "ja"} for key in "ab")
    with app.db.write() as connection:
        connection.execute(collections.update().values(web_engines=True))
    add_summaries(app, numbers)
    return numbers


def summaries(app):
    return [hit.translated.summary for hit in app.search("天気", lang="ja", reading="en", translate=False).hits]


def test_a_summary_is_shown_and_found_with_a_sentence_approved_later(setup, app, reports):
    judge(app, WIND, "approve", "A zephyr blows.")
    assert summaries(app) == ["It is raining. A zephyr blows."] * 2
    assert app.search("zephyr", lang="en").total == 2


def test_a_summary_loses_a_sentence_that_was_rejected(app, reports):
    judge(app, WIND, "reject")
    assert [(each.startswith("It is raining."), WEATHER[WIND] in each) for each in summaries(app)] == [
        (True, False)
    ] * 2


def test_summaries_that_a_review_has_no_time_for_are_left_due(app, reports, monkeypatch):
    monkeypatch.setattr(publishing, "REDONE_AT_ONCE", 1)
    judge(app, WIND, "approve", "A zephyr blows.")
    with app.db.read() as connection:
        assert sorted(map(bool, connection.scalars(sa.select(documents.c.summarised)))) == [False, True]


@pytest.mark.parametrize("text", [RAIN, RAIN + WIND, "雨が\n降っている。"])
@pytest.mark.parametrize("visitor_first", [False, True])
def test_a_new_engine_is_no_reason_to_pay_again(app, add_service, text, visitor_first):
    paid = add_service(WEATHER, kind="deepl", budget=1000)
    one(app, text)
    heard = list(paid.heard)
    add_service({RAIN: "Zebra.", WIND: "Quartz."})
    if visitor_first:
        one(app, text, paid=False)
    assert {each.engine for each in one(app, text).candidates} == {"deepl", "libretranslate"}
    assert paid.heard == heard


def test_a_glossary_edit_pays_only_for_the_sentence_that_it_touches(app, add_service):
    paid = add_service(WEATHER, kind="deepl", budget=1000)
    one(app, RAIN + WIND)
    app.glossary.add(Term(JA_EN, "風", "breeze"))
    assert one(app, RAIN + WIND).text == "It is raining. The breeze is strong."
    assert paid.heard == [RAIN, WIND, WIND]

from dataclasses import replace

import pytest

from clir.text.languages import Pair
from clir.translation import setup, usage

JA_EN = Pair("ja", "en")
RAIN, WIND = "雨が降っている。", "風が強い。"
WEATHER = {RAIN: "It is raining.", WIND: "The wind is strong."}


def texts(app, *sources, **options):
    return [each and each.text for each in app.translator.translate(sources, JA_EN, kind="text", **options)]


@pytest.fixture(autouse=True)
def without_gloss(app):
    setup.remove(app, "gloss")


def test_a_paid_engine_is_not_used_until_it_has_a_budget(app, add_service):
    service = add_service(WEATHER, "deepl")
    assert texts(app, RAIN) == [None]
    assert "no budget" in app.translator.roster.statuses()[0].problem
    assert not service.heard
    setup.add(app, "deepl", budget=1000)
    assert texts(app, RAIN) == ["It is raining."]


def test_visitors_who_may_not_pay_reach_no_paid_engine_but_share_its_cache(app, add_service):
    service = add_service(WEATHER, "deepl", budget=1000)
    assert texts(app, RAIN, paid=False) == [None]
    assert not service.heard
    texts(app, RAIN)
    assert texts(app, RAIN, paid=False) == ["It is raining."]


def test_characters_calls_and_cost_are_counted_and_cached_texts_are_free(app, add_service):
    add_service(WEATHER, "google", budget=1000, price=20)
    texts(app, RAIN), texts(app, RAIN, WIND)
    status = app.translator.roster.statuses()[0]
    assert (status.characters, status.calls, status.failures) == (len(RAIN + WIND), 2, 0)
    assert status.cost == pytest.approx(len(RAIN + WIND) * 20e-6)


def test_a_budget_starts_again_each_month(app, add_service, monkeypatch):
    add_service(WEATHER, "deepl", budget=len(RAIN))
    monkeypatch.setattr(usage, "today", lambda: "2030-01-31")
    assert (texts(app, RAIN), texts(app, WIND)) == (["It is raining."], [None])
    monkeypatch.setattr(usage, "today", lambda: "2030-02-01")
    assert texts(app, WIND) == ["The wind is strong."]


def test_dearer_engines_get_only_what_the_cheaper_ones_did_poorly(app, add_service, monkeypatch):
    choose = app.selector.choose
    monkeypatch.setattr(
        app.selector, "choose", lambda *given: [replace(each, looks_poor=not each.winner) for each in choose(*given)]
    )
    snow = "雪が積もった。"
    dear = add_service({snow: "Snow has settled."}, "deepl", budget=1000)
    cheap = add_service(WEATHER, "azure", budget=1000)
    free = add_service({RAIN: WEATHER[RAIN]})
    assert texts(app, RAIN, WIND, snow) == ["It is raining.", "The wind is strong.", "Snow has settled."]
    assert (free.heard, cheap.heard, dear.heard) == ([RAIN, WIND, snow], [WIND, snow], [snow])


def test_the_last_of_a_budget_serves_the_start_of_a_batch(app, add_service):
    add_service(WEATHER, "deepl", budget=len(RAIN) + 1)
    assert texts(app, RAIN, WIND) == ["It is raining.", None]

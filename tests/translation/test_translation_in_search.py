"""What a searcher finds when the engines help, and when they misbehave."""

import pytest

from clir.app import Clir
from clir.text.languages import Pair
from clir.translation import setup


@pytest.fixture(autouse=True)
def documents(app):
    app.add([{"id": "bill", "text": "請求書を送ります。"}, {"id": "quake", "text": "地震に備えましょう。"}])


def found(app, query, **options):
    return [hit.id for hit in app.search(query, lang="en", **options).hits]


def test_the_dictionary_is_still_searched_when_an_engine_answers_with_boilerplate(app, add_service):
    service = add_service({"invoice": "サイトマップ"})
    assert found(app, "invoice", patient=True) == ["bill"]
    assert service.heard == ["invoice"]


def test_an_engine_finds_what_the_dictionary_cannot_until_it_is_removed(app, add_service):
    add_service({"xqzvk": "地震"})
    assert found(app, "xqzvk", patient=True) == ["quake"]
    setup.remove(app, "libretranslate")
    assert found(app, "xqzvk", patient=True) == []


def test_a_silent_engine_leaves_the_search_working_with_a_notice(home, add_service):
    add_service({"invoice": "請求書"}).open.clear()
    results = Clir(home, query_deadline=0.01).search("invoice", lang="en")
    assert [hit.id for hit in results.hits] == ["bill"]
    assert results.notices


def test_processed_query_translation_is_searched_and_is_no_engines_translation(home, add_service):
    add_service({"xqzvk": "地震"})
    assert found(Clir(home), "the xqzvk", patient=True) == []
    results = Clir(home, process_queries="stop").search("the xqzvk", lang="en", patient=True)
    assert [hit.id for hit in results.hits] == ["quake"]
    assert [each.engine for each in results.translations] == ["gloss"]


def test_a_title_that_a_query_has_translated_anew_is_found_by_the_new_words(app, add_service, machine_translation):
    machine_translation("避難訓練", "zebra lesson")
    add_service({"避難訓練": "walrus drill"})
    (query,) = app.translator.translate(["避難訓練"], Pair("ja", "en"), kind="query")
    assert query.text == "walrus drill"
    assert (found(app, "walrus"), found(app, "zebra")) == (["避難訓練"], [])

import pytest

from clir.documents.collections import ensure_collection
from clir.documents.deleting import delete
from clir.search.suggest import Suggester


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("cancelled tic", "cancelled ticket"),
        ("Camem", "Camembert"),
        ("ｃｈｅ", "cherry"),
        ("中古の冷", "中古の冷蔵庫"),
        ("コー", "コーヒー"),
        ("refrig", "refrigerator"),  # in no document, but its translation is
    ],
)
def test_the_last_word_is_finished(app, shelf, typed, first):
    assert Suggester(app).complete(typed, "en")[0].replace("tickets", "ticket") == first


@pytest.mark.parametrize("typed", ["", "c", "cherry ", "xqzv", "\0\ud800", "cherry " * 100 + "che"])
def test_nothing_is_offered_without_a_word_to_finish(app, shelf, typed):
    assert Suggester(app).complete(typed, "en") == []


def test_chinese_is_finished_in_the_characters_of_the_documents(app):
    app.add([{"text": "這間圖書館九點開門。", "lang": "zh"}])
    assert Suggester(app).complete("圖書", "zh") == ["圖書館"]


def test_suggestions_follow_added_and_deleted_documents(app, shelf):
    suggester = Suggester(app)
    assert suggester.complete("zorb", "en") == []
    app.add([{"id": "1", "text": "The zorbulator hums.", "lang": "en"}])
    assert suggester.complete("zorb", "en") == ["zorbulator"]
    delete(app, "default", ["1"])
    assert suggester.complete("zorb", "en") == []
    app.add([{"id": "2", "text": "A zorbix.", "lang": "en"}])
    assert suggester.complete("zorb", "en") == ["zorbix"]


def test_not_even_a_spelling_comes_from_a_private_collection(app):
    app.add([{"id": "1", "text": "Zorbulating the quibblex.", "lang": "en"}], "secret")
    app.add([{"id": "1", "text": "It zorbulates.", "lang": "en"}])
    suggester, visible = Suggester(app), {ensure_collection(app.db, "default")}
    assert suggester.complete("zorb", "en") == ["zorbulating"]
    assert "zorbulating" not in suggester.complete("zorb", "en", visible)
    assert suggester.complete("quibbl", "en", visible) == []
    assert suggester.correct(app.search("quibblix", visible=visible), visible) is None


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("Chery trees", "Cherry trees"),
        ('"used refrigirator" -tickte', '"used refrigerator" -ticket'),
        ("コーヒイ", "コーヒー"),
        ("cherry trees", None),
        ("wicket", None),  # a real word, though no document has it
        ("camembert", None),
        ("xqzvk wplmn", None),
    ],
)
def test_only_misspelt_words_are_corrected(app, shelf, query, meant):
    corrected = Suggester(app).correct(app.search(query))
    assert (corrected and corrected.replace("tickets", "ticket")) == meant

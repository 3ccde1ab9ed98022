import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clir.engines.gloss import Gloss
from clir.lexicon.terms import Term
from clir.text.languages import Pair

JA_EN, EN_JA = Pair("ja", "en"), Pair("en", "ja")


def gloss(app, text, pair=JA_EN):
    (found,) = Gloss(app).translate([text], pair)
    return found and found.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("請求書", "bill"),
        ("冷蔵庫", "refrigerator"),
        ("猫が魚を食べた。", "Cat eat fish."),
        ("私の犬は魚を食べない。", "My dog not eat fish."),
        ("京都の歴史", "history of Kyoto"),
        ("犬と猫", "dog and cat"),
        ("彼は医者です。", "He is doctor."),
        ("２０２７年４月１日の会議", "meeting of 1 April 2027"),
        ("第四条第一項の犬", "dog of Article 4 Paragraph 1"),
        ("第百九十号", "Item 190"),
        ("二〇二七年十二月三十一日の会議", "meeting of 31 December 2027"),
        ("C++の辞書", "dictionary of C++"),
        ("田中の猫", "cat of Tanaka"),
    ],
)
def test_japanese_is_glossed_in_english_order(app, source, expected):
    assert gloss(app, source) == expected


def test_names_and_negation_survive_into_japanese(app):
    glossed = gloss(app, "The USB refrigerator isn't in v2.1.", EN_JA)
    assert glossed == "USB 冷蔵庫 ない v2.1。"


def test_the_glossary_comes_before_the_dictionary(app):
    app.glossary.add(Term(JA_EN, "冷蔵庫", "cooler"), Term(JA_EN, "犬", "dog", "forbidden"))
    assert gloss(app, "冷蔵庫") == "cooler"
    assert gloss(app, "犬") not in ("dog", None)


def test_it_abstains_where_it_knows_no_word(app):
    assert gloss(app, "xqzvk wplmn", EN_JA) is None
    assert gloss(app, "Le chien court.", Pair("fr", "de")) is None


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*"のはがをにと、。（）「」な ー1月年\n", "犬", "ない", "する", "なる", "食べ", "dog", "n't"])
    )
)
def test_any_run_of_words_and_marks_is_glossed_without_losing_its_nouns(app, pieces):
    text = "".join(pieces)
    gloss(app, text, EN_JA)
    assert "refrigerator" in gloss(app, f"{text} 冷蔵庫 {text}").lower()

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.errors import ClirError
from clir.text import analysis, romaji
from clir.text.detect import detect
from clir.text.languages import LANGUAGES, Pair, language_code
from clir.text.normalise import normalise
from clir.text.sentences import LONGEST_SENTENCE, sentence_spans, sentences

CONFIGURED = ("en", "ja", "fr", "de", "es", "ru", "ar", "zh")
AWKWARD = [
    *"aAßİ0 .,-+#'\n\t\0。、・ー東京のはｶﾞﾊﾟ㈱㌔ﬁé\u0301\u00ad\u200b\u3000가ㅏﷺ😀𠮷",
    "空港",
    "C++",
    "コンピューター",
]
texts = st.one_of(st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join), st.text(max_size=40))
languages = st.sampled_from([*CONFIGURED, "ko", "th"])


@pytest.mark.parametrize(
    ("text", "lang", "terms"),
    [
        ("The refunds were issued", "en", ["refund", "issu"]),
        ("C++, C#, .NET, ISO-9001 and v2.1.", "en", ["c++", "c#", ".net", "iso-9001", "v2.1"]),
        ("C++と.NETでv2.1を作った", "ja", ["c++", ".net", "v2.1", "作る"]),
        ("Ｍｉｃｒｏｓｏｆｔ製品のlibraries", "ja", ["microsoft", "製品", "librari"]),
        ("It costs 1,000 yen", "en", ["cost", "1000", "yen"]),
        ("l'assurance maladie", "fr", ["assur", "malad"]),
        ("книгами", "ru", ["книг"]),
        ("防守丢了多少分", "zh", ["防守", "丢", "分"]),
        ("Habari za asubuhi", "sw", ["habari", "za", "asubuhi"]),
    ],
)
def test_terms(text, lang, terms):
    assert analysis.terms(text, lang) == terms


@pytest.mark.parametrize(
    ("one", "other", "lang"),
    [
        ("コンピュータ", "コンピューター", "ja"),
        ("引越し", "引っ越し", "ja"),
        ("這台電腦需要更新，請聯絡資訊部門。", "这台电脑需要更新，请联络资讯部门。", "zh"),
        ("ｶﾞｲﾄﾞ", "ガイド", "ja"),
        ("ヴァイオリン", "バイオリン", "ja"),
        ("café", "cafe", "en"),
        ("activité", "activite", "fr"),
        ("Straße", "STRASSE", "de"),
        ("كِتَاب", "كتاب", "ar"),
    ],
)
def test_spelling_variants_share_a_term(one, other, lang):
    assert analysis.terms(one, lang) == analysis.terms(other, lang) != []


@pytest.mark.parametrize(
    ("text", "lang", "extra"),
    [
        ("関西国際空港", "ja", "空港"),
        ("クライアントライブラリ", "ja", "ライブラリ"),
        ("足利義満", "ja", "~ashikagayoshimitsu"),
        ("Krankenversicherung", "de", "versicher"),
        ("Todai-ji", "en", "todaiji"),
    ],
)
def test_compounds_and_readings_are_indexed_too(text, lang, extra):
    assert extra in analysis.analyse(text, lang).extras.split()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_listed_language_can_be_analysed(lang):
    assert analysis.words(LANGUAGES[lang].native, lang)


@given(texts, languages)
def test_tokens_agree_with_the_index_and_point_at_their_own_text(text, lang):
    tokens = analysis.tokens(text, lang)
    assert [token.stem for token in tokens if not token.stop] == analysis.analyse(text, lang).terms.split()
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    for token in tokens:
        assert token.word in normalise(text[token.start : token.end])


@given(st.text(max_size=80) | texts)
def test_sentences_lose_no_text(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_sentence_boundaries():
    text = "Dr. Sato left. He came\nback.\n\n今日は雨。「はい。」と言った。\n- one\n- two"
    assert sentences(text) == [
        "Dr. Sato left.",
        "He came\nback.",
        "今日は雨。",
        "「はい。」と言った。",
        "- one",
        "- two",
    ]


def test_text_without_full_stops_is_still_cut():
    assert max(end - start for start, end in sentence_spans("word " * 1000 + "字" * 2000)) <= LONGEST_SENTENCE


def test_stop_and_stem_switches():
    text = "The valves are leaking"
    assert analysis.process(text, "en", stop=False, stem=False) == text
    assert analysis.process(text, "en", stop=True, stem=False) == "valves leaking"
    assert analysis.process(text, "en", stop=False, stem=True) == "the valv are leak"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("有給休暇", "ja"),
        ("黑豹队的防守", "zh"),
        ("GNOME 用の Bluetooth ツール", "ja"),
        ("The temple is called Todai-ji (東大寺) and stands in the old capital", "en"),
        ("refund", "en"),
        ("hat", "en"),
        ("本田自動車株式会社 製品戦略事業統括本部", "ja"),
        pytest.param(
            "Licence terms apply. " * 40 + "羅生門の下で雨やみを待っていた。" * 200, "ja", id="a licence first"
        ),
        ("這台電腦的軟體需要更新，請聯絡資訊部門。", "zh"),
        ("החזר כספי", "he"),
        ("Krankenversicherung", "de"),
        ("où est la gare", "fr"),
        ("¿dónde está la estación?", "es"),
        ("возврат", "ru"),
        ("استرداد", "ar"),
        ("환불", "ko"),
        ("2024", "en"),
    ],
)
def test_detection(text, lang):
    assert detect(text, CONFIGURED) == lang


def test_the_prior_settles_a_word_of_two_languages():
    assert [detect("restaurant", CONFIGURED, prior) for prior in ("en", "fr")] == ["en", "fr"]


def test_long_vowels_fold():
    assert {romaji.fold(name) for name in ("toukyou", "tookyoo", romaji.romanise("トウキョウ"))} == {"tokyo"}
    assert romaji.fold(romaji.romanise("シンブン")) == romaji.fold("shimbun")
    assert romaji.romanise("マッチャ") == "matcha"


def test_language_codes():
    assert {language_code(written) for written in ("ja", "JA", "ja-JP", "ja_JP", "jpn", "Japanese")} == {"ja"}
    assert Pair.parse("ja-en").reverse == ("en", "ja")
    for wrong in ("xx", "klingon", ""):
        with pytest.raises(ClirError, match="unknown language"):
            language_code(wrong)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.selection.checks import rejection, rejections
from clir.text.languages import Pair

LONG = "The pump must be switched off before the filter is removed, or water will run out."


@pytest.mark.parametrize(
    ("pair", "source", "text", "reason"),
    [
        ("ja-en", "犬", " \n", "empty"),
        ("ja-en", "犬", "...", "empty"),
        ("en-ja", "The valve leaks.", "The valve leaks.", "copied from the source"),
        ("en-de", "The valve leaks.", "the valve leaks", "copied from the source"),
        ("en-ja", "invoice", "Invoice", "copied from the source"),
        ("en-ja", "DO NOT OPEN THE DOOR", "DO NOT OPEN THE DOOR", "copied from the source"),
        ("ja-en", "請求書", "請求書", "copied from the source"),
        ("ja-en", "税", "tax tax tax tax", "repeats itself"),
        ("ja-en", "税", "tax tax", "repeats itself"),
        ("en-ja", "tax", "税金税金税金", "repeats itself"),
        ("ja-en", "弁が漏れる。", "The valve leaks, the valve leaks, the valve leaks.", "repeats itself"),
        ("en-ja", LONG, "ポンプは", "cut short"),
        ("ja-en", "フィルターを外す前にポンプを止めないと、水が流れ出します。", "Before the", "cut short"),
        ("ja-en", "弁が漏れる。", "Клапан протекает.", "in the wrong language"),
        ("ja-en", "弁から水が漏れている。", "La vanne laisse passer de l'eau.", "in the wrong language"),
        ("de-en", "Das Ventil ist undicht.", "Das Ventil ist leider nicht dicht.", "in the wrong language"),
        ("en-ja", "The valve leaks.", "The valve is leaking.", "in the wrong language"),
        ("en-ja", "This valve is leaking now.", "这个阀门现在正在漏水", "in the wrong language"),
        ("ja-en", "返金は7日以内です。", "Refunds are made within days.", "loses 7"),
        ("ja-en", "価格は１２８０円です。", "The price is 1,290 yen.", "loses 1280"),
        ("ja-en", "価格は1,280円です。", "The price is 1,380 yen.", "loses 1,280"),
        ("en-ja", "It opened in 1872.", "明治4年に開業した。", "loses 1872"),
        ("en-ja", "It opened in 1995.", "創業10年で開店した。", "loses 1995"),
        ("ja-en", "45人が来た。", "54 people came.", "loses 45"),
        ("en-ja", "See https://example.org/a.", "こちらをご覧ください。", "loses https://example.org/a"),
        ("ja-en", "連絡はhelp@example.orgまで。", "Please write to us.", "loses help@example.org"),
    ],
)
def test_faulty_translations_are_rejected_with_the_cause(pair, source, text, reason):
    assert rejection(source, text, Pair.parse(pair)) == reason


@pytest.mark.parametrize(
    ("pair", "source", "text"),
    [
        ("en-ja", "USB", "USB"),
        ("ja-en", "ＵＳＢ", "USB"),
        ("en-ja", "C++ v2.1", "C++ v2.1"),
        ("en-ja", "nginx", "nginx"),
        ("en-ja", "Microsoft Windows", "Microsoft Windows"),
        ("en-ja", "He was the Gagaku student of the Imperial Household Ministry.", "宮内省雅楽生。"),
        ("en-ja", "Unshu Mikan (Unshu or Unshiu mandarin orange, a citrus fruit of Japan)", "雲州みかん"),
        ("en-fr", "taxi", "taxi"),
        ("ja-zh", "大学", "大学"),
        ("en-ja", "https://example.org/about", "https://example.org/about"),
        ("ja-en", "***", "***"),
        ("en-ja", "No, no, no, no, no!", "だめ、だめ、だめ、だめ、だめ！"),
        ("ja-en", "バナナ", "banana"),
        ("ja-en", "バイバイ", "bye bye"),
        ("ja-en", "10億円", "1,000,000,000 yen"),
        ("ja-en", "120万人", "1.2 million people"),
        ("ja-en", "8月の14時", "At 2 pm in August"),
        ("ja-en", "25人が来た。", "Twenty-five people came."),
        ("ja-en", "平成30年", "2018"),
        ("en-ja", "It has 3 rooms.", "部屋が三つある。"),
        ("en-ja", "It was built in 1397.", "一三九七年に建てられた。"),
        ("en-ja", "It opened in 1871.", "明治4年に開業した。"),
        ("en-ja", "It opened in 1899.", "明治三十二年に開業した。"),
        ("en-ja", "It opened in 2019.", "令和元年に開業した。"),
        ("en-ja", "He died in 1582.", "天正10年に没した。"),
        ("en-ja", "The 153rd bank", "第百五十三銀行"),
        ("en-ja", "COVID-19 spreads.", "新型コロナが広がる。"),
        ("de-en", "Ab 01.09.2004 um 18.30 Uhr", "From September 1, 2004 at 6:30 pm"),
        ("de-en", "Es kostet 1.234,50 Euro.", "It costs 1,234.50 euros."),
        ("ja-en", "藤原道長の娘", "A daughter of Fujiwara no Michinaga (藤原道長)"),
        ("en-ja", "Kansai International Airport Terminal", "関西国際空港旅客施設"),
        ("ja-en", "https://example.org/aを見る。", "See https://example.org/a."),
    ],
)
def test_sound_translations_pass(pair, source, text):
    assert rejection(source, text, Pair.parse(pair)) is None


def test_a_number_that_every_engine_drops_was_converted():
    texts = ["It is 62 miles away.", "It lies 62 miles off.", "That is 62 miles."]
    assert rejections("100.125キロ先だ。", texts, Pair("ja", "en")) == [None] * 3
    assert all(rejections("100.125キロ先だ。", texts[:2], Pair("ja", "en")))


@given(st.text(), st.text(), st.sampled_from(["ja-en", "en-ja", "de-en", "en-ar", "en-sw"]))
def test_any_text_gets_a_verdict_of_one_line(source, text, pair):
    reason = rejection(source, text, Pair.parse(pair))
    assert reason is None or len(reason.splitlines()) == 1

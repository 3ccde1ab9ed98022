import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clir.documents.model import MAX_TEXT, Document
from clir.documents.options import ReadOptions
from clir.documents.rows import document
from clir.errors import ClirError


def test_usual_names_are_found_in_any_case_and_the_rest_is_metadata():
    record = {
        "Doc ID": 7,
        "件名": "返金",
        "BODY": " 7日以内 ",
        "Language": "ja-JP",
        "created_at": "2024/3/5",
        "Team": "A",
    }
    assert document(record) == Document("7", "7日以内", "返金", "ja", date="2024-03-05", metadata={"Team": "A"})


def test_named_columns_win_over_usual_names():
    options = ReadOptions(id_column="sku", text_columns=("Title", "answer"), date_column="")
    found = document({"id": 1, "SKU": "a", "title": "Why?", "answer": "Because.", "date": "soon"}, options)
    assert found == Document("a", "Why?\n\nBecause.", metadata={"id": 1, "date": "soon"})


@pytest.mark.parametrize(("given", "kept"), [("007", "007"), (" a b", " a b"), (0, "0"), (12.0, "12"), ("1.0", "1.0")])
def test_an_id_is_kept_as_given(given, kept):
    assert document({"id": given, "text": "x"}).id == kept


def test_a_missing_id_depends_on_content_and_source_but_not_position():
    first = document({"text": "x", "a": 1, "b": 2}, source="/a", line=1).id
    assert first == document({"b": 2, "a": 1, "text": "x", "id": None}, source="/a", line=9).id
    assert first != document({"text": "x", "a": 1, "b": 3}, source="/a").id
    assert first != document({"text": "x", "a": 1, "b": 2}, source="/b").id


def test_a_records_own_language_wins_over_the_option():
    langs = [document({"text": "x", "lang": lang}, ReadOptions(lang="fr")).lang for lang in ("Japanese", "", None)]
    assert langs == ["ja", "fr", "fr"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("a\0b", "ab"),
        ("cut \ud83d", "cut \ufffd"),
        ("\x1b[31mred\x1b[0m", "red"),
        ("a\r\nb", "a\nb"),
        ("cafe\u0301 \u304b\u3099 \ufa19", "caf\xe9 \u304c \ufa19"),
        ("&lt;b&gt; R&D <script>", "&lt;b&gt; R&D <script>"),
    ],
    ids=["NUL", "surrogate", "colours", "line ends", "accents but not old kanji", "markup"],
)
def test_text_is_made_storable_and_otherwise_left_alone(written, text):
    found = document({"text": written, "note": [written]})
    assert (found.text, found.metadata) == (text, {"note": [text]})


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25", "2024-03-25T23:30:00-08:00", "2024/3/25 9:00", "2024年3月25日(月)", "２０２４／０３／２５"),
        *("令和6年3月25日", "R6.3.25", "25/03/2024", "3/25/2024", "25.03.2024", "3/25/24", "20240325"),
        *("25 Mar 2024", "March 25th, 2024", "Mon, 25 Mar 2024 23:10:00 +0900 (JST)"),
        *(45376, "45376.5", 1711368000, 1711368000000),
    ],
)
def test_dates_are_read_in_their_usual_spellings(written):
    assert document({"text": "x", "date": written}).date == "2024-03-25"


@pytest.mark.parametrize(("order", "date"), [("dmy", "2024-02-01"), ("mdy", "2024-01-02")])
def test_an_option_settles_an_ambiguous_date(order, date):
    assert document({"text": "x", "date": "01/02/2024"}, ReadOptions(date_order=order)).date == date


@pytest.mark.parametrize("written", ["2024", "2024-03", "March 2024", "n/a"])
def test_a_date_with_no_day_is_kept_as_metadata(written):
    found = document({"text": "x", "date": written})
    assert (found.date, found.metadata) == (None, {"date": written})


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("https://example.org/a?b=1", "https://example.org/a?b=1"),
        ("faq/a b.html", "https://docs.example/faq/a%20b.html"),
        ("javascript:alert(1)", ""),
    ],
)
def test_only_web_addresses_become_links(written, url):
    assert document({"text": "x", "url": written}, ReadOptions(url_prefix="https://docs.example")).url == url


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"words": "x"}, "--text-column.*'words'"),
        ({"text": " "}, "empty"),
        ({"text": {"ja": "x"}}, "must be text"),
        ({"text": "x", "id": 1e30}, "in quotes"),
        ({"text": "x", "id": "a\0"}, "control character"),
        ({"text": "x", "lang": "elvish"}, "unknown language"),
        ({"text": "x", "date": "2024-13-45"}, "not a date"),
        ({"text": "x", "date": "01/02/2024"}, "2024-01-02 or 2024-02-01.*--date-order"),
        ({"text": "x" * (MAX_TEXT + 1)}, "limit"),
        ({"text": "x", "blob": "x" * 2_000_000}, "limit"),
        ({"text": "x", "deep": nested(100)}, "limit"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(record, message):
    with pytest.raises(ClirError, match=message):
        document(record)


TEXT = st.text(st.characters(codec=None, exclude_categories=()), max_size=12) | st.text("0129/-.: MarT+", max_size=24)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.dictionaries(st.sampled_from(["id", "title", "text", "lang", "url", "date"]) | TEXT, VALUES, max_size=3))
def test_any_record_is_storable_or_clearly_refused(record):
    try:
        stored = orjson.dumps(document({"text": "x"} | record, ReadOptions(url_prefix="https://docs.example")))
    except ClirError as error:
        stored = orjson.dumps(str(error))
    assert b"\\u0000" not in stored

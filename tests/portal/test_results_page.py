import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from clir.documents.summaries import add_summaries
from clir.review import missed
from clir.store.tables.translations import translations
from webapp.access.collections import restrict
from webapp.languages import CATALOGUES

HOSTILE = '<script>alert(1)</script> &lt;b&gt; R&D "><img src=x>'


def test_an_empty_installation_says_how_to_add_documents(read, texts):
    for page in (read(), read(q="refund")):
        assert "clir index ~/Documents" in texts(page, "code")


def test_the_front_page_counts_documents_by_language(shelf, read, texts):
    assert texts(read(q=" 　"), ".holdings li") == ["日本語 4 documents", "English 2 documents", "Français 1 document"]


def test_a_hit_has_its_translation_its_label_and_the_marked_original(app, shelf, read, texts):
    add_summaries(app, [shelf["fridge"]])
    page = read(q="refrigerator")
    assert "refrigerator" in texts(page, ".hit h2 [lang=en]")[0].lower()
    assert "refrigerator" in texts(page, ".summary[lang=en]")[0].lower()
    assert texts(page, ".original[lang=ja] mark[data-word=refrigerator]") == ["冷蔵庫", "冷蔵庫"]
    assert texts(page, ".hit .about > span") == ["Japanese", "Word-by-word gloss"]


def test_a_pair_without_an_engine_shows_the_original_and_says_why(shelf, read, texts):
    page = read(q="camembert", lang="en")
    assert texts(page, ".hit h2") == ["Le fromage"]
    assert texts(page, ".hit .badge") == ["No engine translates French into English"]


def test_each_alternative_is_translated_back(shelf, read, texts):
    assert "cherry tree" in texts(read(q="cherry"), '.choice[value="cherry:桜"] small[lang=en]')[0]
    assert texts(read(q="喫茶店 チケット"), '.choice[value="チケット:ticket"] small[lang=ja]')


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("cherry -capital", ["吉野山の桜"]),
        ("cherry refund ＋receipt", ["返金について"]),
        ("cherry －Yoshino", ["Cherry trees"]),
        ("cherry lang：ja", ["吉野山の桜"]),
        ("“used refrigerator”", ["中古の冷蔵庫"]),
        ('refrigerator "', ["中古の冷蔵庫"]),
        ("cherry collection:elsewhere", []),
    ],
)
def test_syntax_works_across_languages(shelf, read, texts, query, titles):
    assert texts(read(q=query, lang="en"), ".hit h2") == titles


def test_facets_count_narrow_and_widen_again(shelf, read, texts):
    page = read(q="refund cherry")
    assert {"Japanese 2", "English 2", "2025 1", "2024 2"} <= set(texts(page, ".facets a"))
    narrowed = read(page.css_first('.facets a[href$="year:2025"]').attributes["href"])
    assert texts(narrowed, ".hit h2") == ["返金について"]
    assert len(read(narrowed.css_first(".facets [aria-current]").attributes["href"]).css(".hit")) == 4


def test_sorting_by_date_puts_the_newest_first(shelf, read):
    dates = [time.attributes["datetime"] for time in read(q="refund cherry refrigerator", sort="date").css("time")]
    assert dates == ["2025-02-10", "2024-06-01", "2024-03-20", "2023-05-01"]


def test_paging_shows_every_document_once(app, read, texts):
    app.add({"id": str(n), "title": f"Note {n}", "text": "A valve leaks.", "lang": "en"} for n in range(135))
    pages = [read(q="valve", limit=20)]
    while link := pages[-1].css_first("[rel=next]"):
        pages.append(read(link.attributes["href"]))
    assert sorted(title for page in pages for title in texts(page, ".hit h2")) == sorted(
        f"Note {n}" for n in range(135)
    )
    assert texts(read(q="valve", page=99), ".found h2") == ["The results end before this page"]


def test_no_results_offers_the_way_out(shelf, read, texts):
    assert texts(read(q="refrigerator", translate=0), ".nothing a") == ["Search across languages"]
    assert texts(read(q="refrigerator", filter="year:1999"), ".nothing a") == ["Search without the filters"]
    assert texts(read(q="cancelled tikcet"), ".correction a") == ["cancelled ticket"]


def test_the_reading_language_and_the_interface_are_remembered(shelf, read, texts):
    read(q="cherry", reading="ja", ui="ja")
    page = read(q="refund")
    assert page.css_first("html").attributes["lang"] == "ja"
    assert texts(page, ".menu summary")[:2] == ["検索語 英語", "読む言語 日本語"]


def test_right_to_left_text_says_so(app, read):
    app.add([{"id": "1", "title": "القهوة", "text": "القهوة العربية USB", "lang": "ar"}])
    assert read(q="USB").css_first(".snippet").attributes == {"class": "snippet", "lang": "ar", "dir": "rtl"}


def test_text_stays_text_and_a_script_is_no_link(app, read, texts):
    hostile = {"title": HOSTILE, "text": HOSTILE, "category": HOSTILE, "url": "javascript:alert(1)"}
    (number, _) = app.add([{"id": "1", "lang": "en", **hostile}, {"id": "2", "text": "An alert."}], HOSTILE)
    results = read(q=HOSTILE, add=f"alert:{HOSTILE}")
    assert HOSTILE in texts(results, ".hit h2")
    assert results.css_first("[name=q]").attributes["value"] == HOSTILE
    for page in (results, read(f"/documents/{number}", q=HOSTILE), read(q="alert", filter=f"category:{HOSTILE}")):
        assert len(page.css("script")) == len(page.css("img")) == 1
        assert not page.css('[href^="javascript"]')


def test_nothing_of_a_private_collection_shows(app, shelf, read, visitor, log_in, texts):
    (secret,) = app.add([{"id": "1", "title": "合併", "text": "合併の計画です。桜が咲きます。"}], "board")
    add_summaries(app, [secret])
    restrict(app.db, "board", [])
    assert not re.search("合併|board", read(q="merger cherry").html + read(f"/documents/{shelf['capital']}").html)
    assert not read("/translated", n=secret, lang="en").css(".summary")
    assert "日本語 4 documents" in texts(read(), ".holdings li")
    assert visitor.get(f"/documents/{secret}").status_code == 404
    assert visitor.post(f"/documents/{secret}/translation").status_code == 404
    log_in(visitor, "admin")
    assert "合併" in read(q="merger").html


def test_a_search_does_not_wait_for_the_write_lock(app, web, shelf, read, texts):
    add_summaries(app, [shelf["fridge"]])
    with closing(sqlite3.connect(app.settings.home / "clir.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert len(read(q="refrigerator cherry").css(".hit")) == 3
        assert texts(read(q="xqzvk"), ".nothing h2")
    web.extensions["desk"].notes.flush()
    assert [one.query for one in missed.frequent(app)] == ["xqzvk"]
    with app.db.read() as connection:
        assert connection.scalars(sa.select(translations.c.seen)).all() == [1, 1]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/?q=a&lang=klingon", 400, "Unknown language"),
        ("/?q=a&page=5000", 400, "Results end at number 10,000"),
        ("/?q=" + "a" * 20_001, 400, "at most 20000 characters"),
        ("/?q=a&collection=none", 404, "There is no collection"),
        ("/documents/" + "9" * 30, 404, "There is no such document"),
    ],
    ids=range(5),
)
def test_a_bad_address_gets_a_page_that_names_the_cause(shelf, visitor, path, status, cause):
    reply = visitor.get(path)
    assert (reply.status_code, reply.mimetype) == (status, "text/html")
    assert cause in reply.text


def test_every_message_has_its_japanese():
    with (CATALOGUES / "ja/LC_MESSAGES/messages.po").open("rb") as file:
        catalogue = read_po(file)
    pages = [(pattern, "jinja2") for pattern in ("*.html", "portal/*.html")]
    used = [message for _, _, message, *_ in extract_from_dir(Path(__file__).parents[2] / "templates", pages)]
    assert len(used) > 80
    assert [message for message in used if message not in catalogue] == []


def test_an_untitled_document_is_headed_by_its_opening_words(app, read, texts):
    app.add([{"text": "The valve in the second boiler room leaks at night, whenever the pressure falls."}])
    assert texts(read(q="valve"), ".hit h2") == ["The valve in the second boiler room leaks at night, whenever…"]

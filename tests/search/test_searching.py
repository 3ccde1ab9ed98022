"""Searching with the lexicon alone, on both back ends."""

import json
import shutil

import pytest

from clir import Clir
from clir.documents.collections import ensure_collection
from clir.documents.model import Document
from clir.errors import ClirError, NotFoundError, UnavailableError
from clir.lexicon.terms import Term
from clir.text.languages import Pair

TEXTS = {
    "fridge": "㈱山田は㌔単位で中古の冷蔵庫を販売",
    "microsoft": "Ｍｉｃｒｏｓｏｆｔ製品",
    "computer": "新しいコンピューターを買った。",
    "moving": "来月は引っ越しです。",
    "cafe": "The café opens at nine.",
    "airport": "関西国際空港から出発します。",
    "narita": "成田国際空港に着いた。",
    "shogun-ja": "足利義満は金閣を建てた。",
    "shogun-en": "Ashikaga Yoshimitsu built the Golden Pavilion.",
    "einstein-ja": "アインシュタインの講演",
    "einstein-en": "Einstein gave a lecture.",
    "c++": "Written in C++ for speed.",
    "c#": "Written in C# on .NET for speed.",
    "c": "Written in C, with a net gain.",
    "9001": "Certified to ISO-9001.",
    "14001": "Certified to ISO-14001.",
    "hamlet": "To be or not to be, that is the question.",
    "band": "The Who played in Leeds.",
    "refunds": "返金は7日以内です。",
    "bill": "請求書を送ります。",
    "sakura": "桜が咲いた。",
    "handset": "Return the handset to the desk.",
    "terminal": "The terminal is closed.",
    "quake": "地震に備える。",
    "tsunami": "地震のあとに津波が来た。",
    "quake-en": "A tsunami followed the earthquake.",
}


@pytest.fixture
def filled(app):
    app.add({"id": key, "text": text} for key, text in TEXTS.items())
    return app


def found(app, query, **options):
    return [hit.id for hit in app.search(query, **options).hits]


def marked(hit):
    return [hit.snippet.text[start:end] for start, end in hit.snippet.marks]


def test_the_usual_faults_of_search(setup, filled):
    expected = {
        "microsoft": {"microsoft"},
        "コンピュータ": {"computer"},
        "引越し": {"moving"},
        "cafe": {"cafe"},
        "空港": {"airport", "narita"},
        "airport": {"airport", "narita"},
        "Ashikaga Yoshimitsu": {"shogun-ja", "shogun-en"},
        "足利義満": {"shogun-ja", "shogun-en"},
        "Einstein": {"einstein-ja", "einstein-en"},
        "アインシュタイン": {"einstein-ja", "einstein-en"},
        "C++": {"c++"},
        "C#": {"c#"},
        ".NET": {"c#"},
        "ISO-9001": {"9001"},
        "to be or not to be": {"hamlet"},
        "The Who": {"band"},
        "cherry": {"sakura"},
        "refund": {"refunds"},
        "invoice": {"bill"},
        "xqzvk wplmn": set(),
        "?!": set(),
    }
    assert {query: set(found(filled, query)) for query in expected} == expected


def test_operators_work_across_languages(setup, filled):
    expected = {
        "earthquake -tsunami": {"quake"},
        "earthquake +tsunami": {"tsunami", "quake-en"},
        "地震 －津波": {"quake"},
        "earthquake lang:ja": {"quake", "tsunami"},
        '"gave a lecture"': {"einstein-en"},
        '"lecture a gave"': set(),
        '"used refrigerator"': {"fridge"},
        "earthquake collection:nowhere": set(),
        "-earthquake": set(),
        "地震 -tsunami": {"quake"},
        "earthquake -津波": {"quake"},
        '"国際空港"': {"airport", "narita"},
        '"ISO 9001"': {"9001"},
        'lecture 27" or 32" "!!"': {"einstein-en", "einstein-ja"},
        "earthquake collection:DEFAULT lang:en": {"quake-en"},
    }
    assert {query: set(found(filled, query)) for query in expected} == expected


@pytest.mark.parametrize("query", ["冷蔵庫", "refrigerator"])
def test_marks_survive_normalisation(filled, query):
    (hit,) = filled.search(query).hits
    assert (hit.snippet.text, marked(hit), hit.snippet.words) == (TEXTS["fridge"], ["冷蔵庫"], [query])


def test_marks_of_parts_readings_and_stop_phrases(filled):
    assert marked(filled.search("airport lang:ja").hits[0]) == ["空港"]
    assert "".join(marked(filled.search("Ashikaga Yoshimitsu lang:ja").hits[0])) == "足利義満"
    assert marked(filled.search("The Who").hits[0]) == ["The Who"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("来週の月曜日の午後に、本社で行う避難訓\n練と契約について。", "訓練"),
        ("帽子を買った。", "hat"),
        ("ウィルスの研究", "ウイルス"),
        ("猫が寝ている。", "ねこ"),
        ("Rules on COVID-19", "covid19"),
        ("Certified to ISO27001", "ISO-27001"),
        ("서울은 크다", "서울"),
        ("ประเทศไทยมีอาหารอร่อยมากมาย", "อาหาร"),
        ("The hills of ISPARTA", "ısparta"),
        ("寿司を食べた。", "the best sushi in town near 冷蔵庫"),
    ],
)
def test_as_people_really_write(app, text, query):
    app.add([{"id": "it", "text": text}])
    (hit,) = app.search(query).hits
    assert hit.snippet.marks


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("The mice were caught.", "mouse"),
        ("The mice were caught.", "鼠"),
        ("制服を着る", "worn"),
        ("新しいインタフェースを作る", "インターフェース"),
        ("新しいインターフェースを作る", "インタフェース"),
        ("ログアナライザを入れる", "log"),
        ("A log analyzer", "ログアナライザ"),
    ],
)
def test_irregular_forms_and_loanwords(app, text, query):
    app.add([{"id": "1", "text": text}, {"id": "2", "text": "Something else. ほかのこと。"}])
    assert found(app, query) == ["1"]


@pytest.mark.parametrize("query", ["图书馆", "圖書館"])
def test_traditional_and_simplified_chinese_find_each_other(app, query):
    app.add({"text": text, "lang": "zh"} for text in ("這間圖書館早上九點開門。", "这间图书馆周末关门。"))
    assert sorted(mark for hit in app.search(query).hits for mark in marked(hit)) == ["图书馆", "圖書館"]


def test_a_match_in_the_title_comes_first(app):
    text = "Staff meet in the yard, and then walk to the park by the river."
    app.add(
        [
            {"id": "text", "title": "Notes", "text": f"{text} Drill"},
            {"id": "title", "title": "Drill", "text": f"{text} Notes"},
        ]
    )
    assert found(app, "drill") == ["title", "text"]


def test_added_documents_are_checked_like_rows(app):
    with pytest.raises(ClirError, match="not a date"):
        app.add([Document("bad", "tea", date="soon")])
    app.add([{"id": 7, "text": "冷蔵庫", "lang": "ja-JP", "date": "2024/01/02", "shelf": 3}])
    (hit,) = app.search("refrigerator").hits
    assert (hit.id, hit.lang, hit.date, hit.metadata) == ("7", "ja", "2024-01-02", {"shelf": 3})


def test_a_hidden_collection_lends_no_spelling(app):
    app.add([{"id": "secret", "text": "Operation Robinsons is secret."}], "board")
    app.add([{"id": "open", "text": "Robinson sings."}], "staff")
    results = app.search("Робинсон", visible=[ensure_collection(app.db, "staff")])
    assert [one.term for one in results.translations[0].terms[0].alternatives] == ["robinson"]


def test_a_query_that_cannot_match_says_why(filled):
    assert [len(filled.search(query).notices) for query in ("lang:ja", "tea collection:nowhere", "tea")] == [1, 1, 0]


def test_a_wrong_language_hides_nothing(app):
    app.add(
        [
            {"id": "a", "text": "running shoes sale", "lang": "fr"},
            {"id": "b", "text": "Tokyo 有給休暇 memo", "lang": "en"},
        ]
    )
    assert (found(app, "running"), found(app, "有給休暇"), found(app, "shoes", lang="de")) == (["a"], ["b"], ["a"])


def test_translation_can_be_turned_off(filled):
    results = filled.search("cherry", translate=False)
    assert (results.hits, results.translations) == ([], [])


def test_a_searcher_switches_alternatives_off_and_adds_their_own(filled):
    results = filled.search("cherry", off=[("cherry", "桜")])
    (word,) = results.translations[0].terms
    assert (results.hits, [(one.term, one.off) for one in word.alternatives]) == ([], [("桜", True)])
    assert found(filled, "chiller", added=[("chiller", "冷蔵庫")]) == ["fridge"]


def test_the_glossary_wins_from_the_next_search(filled):
    pair = Pair("ja", "en")
    assert found(filled, "端末") == ["terminal"]
    filled.glossary.add(Term(pair, "端末", "handset"))
    assert found(filled, "端末") == ["handset"]


def test_a_glossary_entry_of_several_words_is_a_phrase(app):
    app.add([{"id": "a", "text": "Trains to Narita Airport"}, {"id": "b", "text": "The airport is far from Narita"}])
    app.glossary.add(Term(Pair("ja", "en"), "成田国際空港", "Narita Airport"))
    (hit,) = app.search("成田国際空港").hits
    assert (hit.id, marked(hit)) == ("a", ["Narita Airport"])


def test_a_match_on_page_30_counts(setup, app):
    pages = ["The committee discussed routine matters of the budget. " * 60] * 40
    pages[29] += "The evacuation drill starts at noon. "
    starts = tuple(sum(map(len, pages[:n])) for n in range(40))
    app.add([Document("long", "".join(pages), pages=starts)])
    app.add({"id": f"short{n}", "text": f"A {'drill' if n % 2 else 'evacuation'} of kind {n}."} for n in range(300))
    results = app.search("避難訓練")
    assert (results.hits[0].id, results.hits[0].page, results.total) == ("long", 30, 301)
    assert "long" not in found(app, "evacuation drill -committee")


def test_pages_are_stable_and_cover_everything(setup, app):
    app.add({"id": str(n), "text": "tea " * (1 + n % 7) + "cup " * (n % 11), "lang": "en"} for n in range(230))
    pages = [found(app, "tea", limit=50, page=page) for page in range(1, 6)]
    assert sorted(key for page in pages for key in page) == sorted(map(str, range(230)))
    assert found(app, "tea", limit=250) == [key for page in pages for key in page]


def test_facets_filters_and_dates(setup, app):
    app.add([{"id": "old", "text": "green tea", "date": "2020-05-01", "category": "drinks"}], "shop")
    app.add([{"id": "new", "text": "緑茶を飲む", "date": "2024-01-31"}], "blog")
    assert app.search("green tea", facets=True).facets == {
        "collection": {"shop": 1, "blog": 1},
        "lang": {"en": 1, "ja": 1},
        "year": {"2020": 1, "2024": 1},
        "category": {"drinks": 1},
    }
    assert found(app, "green tea", newest_first=True) == ["new", "old"]
    assert (
        found(app, "green tea", filters={"year": ["2020"]}) == found(app, "green tea", collections=["shop"]) == ["old"]
    )


def test_nothing_of_a_hidden_collection_shows(app):
    app.add([{"id": "secret", "text": "合併の計画"}], "board")
    app.add([{"id": "open", "text": "旅行の計画"}], "staff")
    visible = [ensure_collection(app.db, "staff")]
    results = app.search("merger plan", visible=visible, facets=True)
    assert (results.total, results.facets["collection"]) == (1, {"staff": 1})
    assert "合併" not in json.dumps(results.as_json(), ensure_ascii=False)
    assert found(app, "plan", visible=[]) == []
    with pytest.raises(NotFoundError):
        app.search("plan", visible=visible, collections=["board"])


def test_a_small_language_is_not_crowded_out(app):
    app.add({"id": str(n), "text": f"Notes on {('earthquakes', 'tsunamis', 'tea')[n % 3]}, {n}."} for n in range(600))
    app.add([{"id": "ja", "text": "地震と津波の記録"}, {"id": "other", "text": "津波の写真"}])
    assert found(app, "earthquake tsunami")[0] == "ja"


def test_a_lost_index_is_an_error_and_not_an_empty_list(filled, home):
    shutil.rmtree(home / "index")
    with pytest.raises(UnavailableError, match="clir reindex"):
        Clir(home).search("earthquake")


def test_hit_counts_are_of_words_as_written(setup, filled):
    assert filled.hit_counts([("written", "in"), ("write", "in"), ("the",)], "en") == [3, 0, 7]


def test_the_command(filled, clir):
    answer = json.loads(clir("search", "refrigerator", "--json").stdout)
    assert (answer["lang"], answer["total"], answer["hits"][0]["translated"]) == ("en", 1, None)
    assert answer["translations"][0]["terms"][0]["alternatives"][0]["term"] == "冷蔵庫"
    assert json.loads(clir("search", "earthquake", "-tsunami", "--json").stdout)["total"] == 1
    assert "refrigerator → 冷蔵庫 (jmdict" in clir("search", "refrigerator", "--explain").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "the query is empty"),
        (["tea", "--lang", "xx"], "unknown language"),
        (["tea", "--collection", "x"], "no collection"),
    ],
)
def test_a_failure_is_one_line(clir, arguments, message):
    done = clir("search", *arguments, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr

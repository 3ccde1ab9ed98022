import time

from clir.review import missed
from clir.review.decisions import Decision, Reviewer, decide
from clir.text.languages import Pair


def test_an_imported_memory_wins_over_machines_but_not_over_reviewers(app, clir, tmp_path, machine_translation):
    machine_translation("避難訓練", "zebra lesson")
    decide(app, Reviewer("ana"), Decision(machine_translation("犬", "dog", kind="query"), 0, "approve"))
    (tmp_path / "memory.tsv").write_text("ja\ten\n避難訓練\twalrus drill\n犬\thound\n猫\tcat\n", "utf-8")
    assert "line 3: another translation of '犬'" in clir("memory", "import", tmp_path / "memory.tsv").stderr
    assert app.search("walrus", lang="en").total == 1
    assert [one.text for one in app.translator.stored(["犬", "猫"], Pair("ja", "en"))] == ["dog", "cat"]
    assert clir("memory", "export", "--format", "tmx").stdout.count("<tu ") == 3


def test_missed_queries_are_counted_and_a_flood_leaves_the_frequent_ones(app, monkeypatch):
    monkeypatch.setattr(missed, "MOST_QUERIES", 10)
    for query in ["Walrus", "ｗａｌｒｕｓ ", *map(str, range(50)), "a\0b", "x" * 500]:
        missed.record(app, query, "en")
    kept = missed.frequent(app)
    assert (kept[0][:3], len(kept)) == (("Walrus", "en", 2), 10)


def test_missed_queries_expire(app, monkeypatch):
    missed.record(app, "walrus", "en")
    later = time.time() + 31 * 86400
    monkeypatch.setattr(missed.time, "time", lambda: later)
    assert missed.frequent(app) == []

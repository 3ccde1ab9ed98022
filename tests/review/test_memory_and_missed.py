import gzip
import io
import time

from clir.lexicon.commands import export_to
from clir.review import memory, missed
from clir.review.decisions import Decision, Reviewer, decide
from clir.text.languages import Pair

JA_EN = Pair("ja", "en")


def test_an_imported_memory_wins_over_machines_but_not_over_reviewers(app, clir, tmp_path, machine_translation):
    machine_translation("避難訓練", "zebra lesson")
    decide(app, Reviewer("ana"), Decision(machine_translation("犬", "dog", kind="query"), 0, "approve"))
    (tmp_path / "memory.tsv").write_text("ja\ten\n避難訓練\twalrus drill\n犬\thound\n猫\tcat\n", "utf-8")
    assert "line 3: another translation of '犬'" in clir("memory", "import", tmp_path / "memory.tsv").stderr
    assert app.search("walrus", lang="en").total == 1
    assert [one.text for one in app.translator.stored(["犬", "猫"], JA_EN)] == ["dog", "cat"]
    assert clir("memory", "export", "--format", "tmx").stdout.count("<tu ") == 3


def test_an_import_leaves_out_a_rejected_text_that_an_engine_has_since_replaced(app, add_service):
    add_service({"犬": "wolf"})
    (wolf,) = app.translator.translate(["犬"], JA_EN, kind="query")
    decide(app, Reviewer("ana"), Decision(wolf.id, 0, "reject"))
    add_service({"犬": "dog"}, name="better")
    assert app.translator.translate(["犬"], JA_EN, kind="query")[0].text == "dog"
    problems = []
    file = io.BytesIO("犬\twolf\n".encode())
    assert memory.import_memory(app, Reviewer("ben"), file, "old.tsv", JA_EN, problems.append) == 0
    assert problems == ["line 1: a reviewer has rejected this translation of '犬'"]


def test_a_summary_with_a_page_break_can_be_approved_and_exported_gzipped(app, tmp_path):
    (made,) = app.translator.translate(["犬と\f猫"], JA_EN, kind="summary")
    decide(app, Reviewer("ana"), Decision(made.id, 0, "approve", "dogs and cats"))
    export_to(file := tmp_path / "memory.tmx.gz", None, memory.approved(app.db, None, None))
    assert "<seg>犬と 猫</seg>" in gzip.decompress(file.read_bytes()).decode()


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

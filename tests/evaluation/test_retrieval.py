import pytest

from clir.errors import ClirError
from clir.evaluation.retrieval import measure, pres, read_qrels, read_queries, wilcoxon


def test_pres():
    assert pres(["a", "b"], {"a", "b"}) == 1
    assert pres(["x"], {"a", "b"}) == 0
    assert pres(["a", "x"], {"a", "b"}, depth=10) == pytest.approx(1 - ((1 + 12) / 2 - 1.5) / 10)


def test_a_query_that_finds_nothing_scores_zero():
    scores = measure({"q1": ["x", "a"], "q2": []}, {"q1": {"a": 1}, "q2": {"b": 1}})
    assert scores["MRR"] == {"q1": 0.5, "q2": 0}
    assert scores["nDCG@10"]["q1"] == pytest.approx(0.6309, abs=1e-4)


def test_wilcoxon():
    worse = {str(n): n / 100 for n in range(10)}
    assert wilcoxon(worse, worse) == 1
    assert wilcoxon({query: 2 * score + 0.1 for query, score in worse.items()}, worse) == pytest.approx(2 / 2**10)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_queries_as_a_spreadsheet_saves_them(tmp_path, encoding):
    (tmp_path / "q").write_bytes('"id"\tquery\tnote\r\n\r\n1\t"tea, ""green"""\t\r\n2\t緑茶\teasy\r\n'.encode(encoding))
    assert read_queries(tmp_path / "q") == {"1": 'tea, "green"', "2": "緑茶"}


@pytest.mark.parametrize(("read", "text"), [(read_queries, "1\ttea\n2 cup"), (read_qrels, "1 0 a 1\n1 0 b")])
def test_a_malformed_line_is_named(tmp_path, read, text):
    (tmp_path / "file").write_text(text)
    with pytest.raises(ClirError, match="line 2"):
        read(tmp_path / "file")


def test_run_and_eval(app, clir, tmp_path):
    app.add([{"id": "tea 1", "text": "緑茶を飲む"}, {"id": "dog", "text": "犬が走る"}])
    (queries := tmp_path / "queries.tsv").write_text("q1\tgreen tea\nq2\tvolcano\n")
    (qrels := tmp_path / "qrels").write_text("q1 0 tea%201 1\nq2 0 dog 1\n")
    (run := tmp_path / "run").write_text(clir("run", queries).stdout)
    assert run.read_text().split()[:4] == ["q1", "Q0", "tea%201", "1"]
    assert "nDCG@10\t0.5000\t0.5000\tp=1.0000" in clir("eval", queries, qrels, "--against", run).stdout

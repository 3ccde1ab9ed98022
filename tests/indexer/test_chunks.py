import pytest
import sqlalchemy as sa

from clir.app import Clir
from clir.documents import searchable
from clir.documents.adding import add
from clir.documents.model import Document
from clir.documents.stages import by_collection
from clir.errors import ClirError
from clir.store.tables.jobs import chunks as chunk_table
from indexer import chunks, hurry, jobs, upkeep
from indexer.work import Work
from tests.support.jobs import assert_exactly, count, drain, index, numbered, read, write_jsonl


def test_a_chunk_delivered_twice_counts_once(setup, app, tmp_path):
    job_id = read(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)), until="summaries")
    slow = chunks.claim(app.db, "thought dead")
    chunks.recover(app.db)
    quick = chunks.claim(app.db, "another")
    assert quick.documents == slow.documents
    for chunk in (quick, slow, quick):
        Work(app).do(chunk)
    assert jobs.get(app, job_id).stages == [("searchable", 3, 3), ("summaries", 0, 3)]
    assert count(app, chunk_table) == 1
    assert_exactly(app, 3)


def test_a_failing_document_is_set_aside_alone_and_can_be_retried(setup, app, tmp_path, monkeypatch):
    analyse = searchable.analysis.analyse
    with monkeypatch.context() as faulty:
        faulty.setattr(
            searchable.analysis, "analyse", lambda text, lang: 1 / ("number17\n" not in text) and analyse(text, lang)
        )
        job = index(app, write_jsonl(tmp_path / "a.jsonl", numbered(30)))
    assert (job.state, job.set_aside, job.stages) == ("done", 1, [("searchable", 29, 30)])
    (problem,) = jobs.problems(app, job.id)
    assert "a.jsonl: document 17 was set aside at the searchable stage: ZeroDivisionError" in str(problem)
    catching_up = chunk_table.select().where(chunk_table.c.job_id == upkeep.catch_up(Clir(app.settings.home)))
    with app.db.read() as connection:
        assert sum(len(chunk.documents) for chunk in connection.execute(catching_up)) == 29

    jobs.retry(app, job.id)
    drain(app)
    job = jobs.get(app, job.id)
    assert (job.state, job.problems) == ("done", 0)
    assert_exactly(app, 30)


def test_long_documents_are_shared_out_for_encoding(setup, app, tmp_path):
    books = [{"id": f"book {n}", "text": f"Chapter {n} goes on. " * 10_000} for n in range(2)]
    job_id = read(app, write_jsonl(tmp_path / "a.jsonl", books + numbered(5)), until="vectors")
    chunks.complete(app.db, chunks.claim(app.db, "test"), "vectors")
    assert chunks.left(app.db, job_id, 8) == 3
    assert [chunks.claim(app.db, "test").size for _ in range(3)] == [1, 1, 5]


def test_a_cancelled_job_is_left_alone_until_it_is_resumed(setup, app, tmp_path):
    job_id = read(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)), until="summaries")
    in_hand = chunks.claim(app.db, "test")
    jobs.cancel(app, job_id)
    Work(app).do(in_hand)
    upkeep.keep_up(app)
    drain(app)
    job = jobs.get(app, job_id)
    assert (job.state, job.stages[-1], by_collection(app)[0].summaries) == ("cancelled", ("summaries", 0, 3), 0)
    with pytest.raises(ClirError, match="not running"):
        jobs.cancel(app, job_id)
    jobs.resume(app, job_id)
    drain(app)
    assert (jobs.get(app, job_id).state, by_collection(app)[0].summaries) == ("done", 3)


def test_the_next_worker_picks_up_what_is_left_over_once(setup, app, tmp_path):
    index(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)))
    for _ in range(2):
        upkeep.keep_up(app)
        drain(app)
    assert [(job.kind, job.state) for job in jobs.recent(app)] == [("catch-up", "done"), ("index", "done")]
    assert by_collection(app)[0].summaries == 3


def test_running_the_same_command_again_supersedes_an_unfinished_job(app, tmp_path):
    first = read(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)))
    assert index(app, tmp_path / "a.jsonl").stages == [("searchable", 3, 3)]
    assert jobs.get(app, first).state == "superseded"


def test_a_searcher_comes_first_and_a_small_job_does_not_wait_for_a_big_one(app, tmp_path):
    looked_at = add(app, [Document("seen", "a valve", lang="en")])
    big = read(app, write_jsonl(tmp_path / "big.jsonl", numbered(1001)), collection="big", until="summaries")
    small = read(app, write_jsonl(tmp_path / "small.jsonl", numbered(2)), until="summaries")
    hurry.hurry(app, looked_at)
    order, work = [], Work(app)
    for _ in range(6):
        work.do(chunk := chunks.claim(app.db, "test"))
        order.append((chunk.job_id, chunk.stage))
    searching, summarising = "searchable", "summaries"
    assert order[:3] == [(None, summarising), (small, searching), (small, summarising)]
    assert order[3:] == [(big, searching), (big, searching), (big, summarising)]


def test_searchers_cannot_flood_the_queue(setup, app):
    numbers = add(app, [Document(str(n), "a valve", lang="en") for n in range(40)])
    for _ in range(3):
        hurry.hurry(app, numbers[:2])
    assert count(app, chunk_table) == 1
    for number in numbers:
        hurry.hurry(app, [number])
    with app.db.read() as connection:
        assert connection.scalar(sa.select(sa.func.sum(chunk_table.c.size))) == hurry.MOST_WAITING + 1
    drain(app)
    hurry.hurry(app, numbers[:2])
    assert count(app, chunk_table) == 0


def test_without_the_encoder_a_job_says_so_once_and_goes_on(home, tmp_path):
    app = Clir(home, encoder="nobody/nothing")
    job = index(app, write_jsonl(tmp_path / "a.jsonl", numbered(300)), until="summaries")
    assert (job.state, job.problems, job.stages[-1]) == ("done", 0, ("summaries", 300, 300))
    assert [note[:10] for note in job.notes] == ["No vectors"]

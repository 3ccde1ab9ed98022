import io
import sys

import pytest
import sqlalchemy as sa

from clir.documents.model import Document
from clir.errors import ClirError
from clir.store.tables.documents import documents
from clir.store.tables.state import blobs
from indexer import jobs, submit
from tests.support.jobs import assert_exactly, count, drain, found, index, numbered, read, write_jsonl


def stored(app):
    with app.db.read() as connection:
        return dict(connection.execute(sa.select(documents.c.key, documents.c.text)).all())


def counts(job):
    return job.added, job.updated, job.unchanged, job.pruned, job.problems


def test_indexing_again_touches_only_what_changed(setup, app, tmp_path):
    rows = numbered(3)
    assert counts(index(app, write_jsonl(tmp_path / "a.jsonl", rows))) == (3, 0, 0, 0, 0)
    rows[1]["text"] = "a pump"
    job = index(app, write_jsonl(tmp_path / "a.jsonl", rows))
    assert (counts(job), job.state, job.stages) == ((0, 1, 2, 0, 0), "done", [("searchable", 1, 1)])
    assert (found(app, "pump"), found(app, "valves")) == (["1"], ["0", "2"])
    assert index(app, tmp_path / "a.jsonl").stages == []
    assert index(app, tmp_path / "a.jsonl", until="summaries").stages[-1] == ("summaries", 3, 3)
    assert index(app, tmp_path / "a.jsonl", until="summaries").stages == []


def test_two_exports_numbered_from_one_are_both_kept(setup, app, tmp_path):
    first = write_jsonl(tmp_path / "in/a.jsonl", numbered(2, "valves"))
    second = write_jsonl(tmp_path / "in/b.jsonl", numbered(2, "pumps"))
    job = index(app, tmp_path / "in")
    assert counts(job) == (4, 0, 0, 0, 0)
    assert "--replace" in job.notes[0]
    assert found(app, "valves") == ["0", "1"]
    pumps = found(app, "pumps")
    assert [name[:2] for name in pumps] == ["0~", "1~"]

    first.unlink()
    write_jsonl(second, numbered(2, "hoses"))
    assert counts(index(app, tmp_path / "in", prune=True)) == (0, 2, 0, 2, 0)
    assert found(app, "hoses") == pumps


def test_replace_takes_a_newer_export_under_another_name(app, tmp_path):
    index(app, write_jsonl(tmp_path / "may.jsonl", numbered(2, "valves")))
    index(app, write_jsonl(tmp_path / "june.jsonl", numbered(2, "pumps")))
    index(app, tmp_path / "june.jsonl", replace=True)
    assert stored(app) == {"0": "pumps number0", "1": "pumps number1"}
    assert_exactly(app, 2)


def test_one_pipe_does_not_overwrite_another(app, monkeypatch):
    for text, replace, expected in [("one", False, 1), ("one", False, 1), ("two", False, 2), ("two", True, 1)]:
        line = f'{{"id": 1, "text": "{text}"}}'.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(line))))
        index(app, "-", replace=replace)
        assert len(stored(app)) == expected
    assert stored(app) == {"1": "two"}


def test_an_id_repeated_in_one_file_is_reported_every_time(app, tmp_path):
    rows = [{"id": "1", "text": text} for text in ("first", "first", "second")]
    for expected in [(1, 0, 0, 0, 1), (0, 0, 1, 0, 1)]:
        job = index(app, write_jsonl(tmp_path / "a.jsonl", rows))
        assert counts(job) == expected
        assert [problem.line for problem in jobs.problems(app, job.id)] == [3]
        assert stored(app) == {"1": "first"}


def test_an_id_too_long_for_the_database_is_one_problem(cluster, app, tmp_path):
    long = "".join(chr(0x4E00 + n * 7919 % 20_000) for n in range(1000))
    job = index(app, write_jsonl(tmp_path / "a.jsonl", [{"id": long, "text": "x"}, *numbered(1)]))
    assert counts(job) == (1, 0, 0, 0, 1)


def test_prune_removes_only_what_has_gone_from_these_paths(app, tmp_path):
    for name in ("in/gone", "in/damaged", "in/kept", "in-2/other"):
        write_jsonl(tmp_path / f"{name}.jsonl", [{"id": name, "text": "a valve"}])
    index(app, tmp_path / "in", tmp_path / "in-2")
    index(app, tmp_path / "in", collection="second")
    (tmp_path / "in/gone.jsonl").unlink()
    (tmp_path / "in/damaged.jsonl").write_text("{")
    (tmp_path / "in/kept.jsonl").rename(tmp_path / "in/moved.jsonl")
    assert counts(index(app, tmp_path / "in", prune=True)) == (0, 0, 1, 1, 1)
    assert found(app, "valve", collections=["default"]) == ["in-2/other", "in/damaged", "in/kept"]
    assert len(found(app, "valve", collections=["second"])) == 3
    with pytest.raises(ClirError, match="standard input"):
        read(app, "-", prune=True)


def test_uploads_are_read_by_a_worker_and_then_dropped(setup, app):
    files = [("C:\\notes.txt", b"a valve"), ("notes.txt", b"a pump"), ("x.exe", b"MZ")]
    job_id = submit.submit_files(app, [(name, io.BytesIO(data)) for name, data in files])
    assert jobs.get(app, job_id).state == "waiting"
    drain(app)
    job = jobs.get(app, job_id)
    assert (job.state, counts(job)) == ("done", (2, 0, 0, 0, 1))
    assert jobs.problems(app, job_id)[0].source.endswith("/x.exe")
    assert count(app, blobs) == 0
    assert_exactly(app, 2)


def test_an_unread_upload_goes_with_its_collection(app, clir):
    for collection, data in (("drafts", b"a valve"), ("drafts", b"a pump"), ("kept", b"a pump")):
        submit.submit_files(app, [("notes.txt", io.BytesIO(data))], collection)
    clir("delete", "--collection", "drafts", "--yes")
    assert count(app, blobs) == 1
    drain(app)
    assert list(stored(app).values()) == ["a pump"]


def test_submitted_documents_replace_those_with_their_ids(app):
    for text in ("a valve", "a pump"):
        submit.submit_documents(app, [Document("1", text)])
    drain(app)
    assert stored(app) == {"1": "a pump"}
    assert_exactly(app, 1)

import json
import zipfile

import pytest
import sqlalchemy as sa

from benchmarks.servers import free_port
from clir.app import Clir
from clir.documents.adding import add
from clir.documents.model import Document
from clir.errors import ClirError
from clir.lexicon.terms import Term
from clir.store.tables import whole_schema
from clir.text.languages import Pair
from indexer import backup, deployment, jobs, leases, submit
from indexer.crew import background_workers
from indexer.queries import dispatcher
from tests.support.jobs import assert_exactly, eventually, found, index, numbered, write_jsonl


def test_a_bad_row_is_reported_listed_later_and_sets_the_exit_status(app, clir, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "one valve"}\n{"text": \n{"text": "three valves"}\n')
    done = clir("index", tmp_path / "a.jsonl", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "a.jsonl, line 2: " in done.stderr
    assert_exactly(app, 2)
    assert "a.jsonl, line 2: " in clir("jobs", "show", 1).stdout
    (job,) = json.loads(clir("jobs", "list", "--json").stdout)
    assert (job["state"], job["added"], job["problems"]) == ("done", 2, 1)


def test_a_missing_file_is_one_message_and_no_job(app, clir):
    assert clir("index", "none.txt", check=False).stderr == "error: no such file or folder: none.txt\n"
    assert jobs.recent(app) == []


def test_the_portals_workers_take_jobs_from_other_commands(app, clir, tmp_path):
    with background_workers(app):
        eventually(lambda: leases.count(app.db, leases.BULK))
        clir("index", write_jsonl(tmp_path / "a.jsonl", numbered(3)))
        job_id = submit.submit_documents(app, [Document("new", "a pump")])
        eventually(lambda: jobs.get(app, job_id).over)
    assert not leases.count(app.db, leases.BULK)
    assert_exactly(app, 4)


def test_delete_names_what_it_did_not_find_and_asks_before_a_whole_collection(app, clir, tmp_path):
    index(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)))
    assert "no document '7'" in clir("delete", 1, 7, check=False).stderr
    assert "--yes" in clir("delete", "--collection", "default", input="", check=False).stderr
    assert found(app, "valves") == ["0", "2"]
    clir("delete", "--collection", "default", "--yes")
    assert_exactly(app, 0)


def contents(app):
    skipped = {"state", "jobs", "chunks", "job_problems", "leases", "index_changes"}
    with app.db.read() as connection:
        return {
            table.name: sorted((tuple(row)[1:] for row in connection.execute(sa.select(table))), key=str)
            for table in whole_schema().sorted_tables
            if table.name not in skipped
        }


def test_a_backup_moves_from_embedded_to_cluster_and_back(cluster, clir, tmp_path):
    embedded = {"database_url": None, "search_url": None, "broker_url": None}
    first = Clir(tmp_path / "first", **embedded)
    (tmp_path / "first/clir.toml").write_text('facets = ["team"]')
    rows = [{"id": "1", "title": "Le robinet", "text": "Il fuit.", "lang": "fr", "team": ["red"]}, *numbered(1)]
    first.glossary.add(Term(Pair("fr", "en"), "Le robinet", "The tap"))
    index(first, write_jsonl(tmp_path / "a.jsonl", rows), until="summaries")
    before = contents(first)
    backup.back_up(first, tmp_path / "one.zip")

    clir("restore", tmp_path / "one.zip")
    moved = Clir()
    assert contents(moved) == before
    clir("backup", tmp_path / "two.zip")
    assert moved.search("robinet", lang="fr", facets=True).facets["team"] == {"red": 1}
    add(moved, [Document("later", "a pump")])
    assert_exactly(moved, 3)

    with pytest.raises(ClirError, match="--replace"):
        backup.restore(first, tmp_path / "two.zip")
    backup.restore(first, tmp_path / "two.zip", replace=True)
    assert contents(first) == before


def test_a_damaged_backup_changes_nothing(app, tmp_path):
    add(app, [Document("1", "a valve")])
    good, bad = tmp_path / "good.zip", tmp_path / "bad.zip"
    backup.back_up(app, good)
    with zipfile.ZipFile(good) as whole, zipfile.ZipFile(bad, "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, whole.read(name)[: 9 if name == "documents.jsonl" else None])
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:500])
    for file in (bad, tmp_path / "cut.zip"):
        with pytest.raises(ClirError, match="damaged"):
            backup.restore(app, file, replace=True)
    assert found(app, "valve") == ["1"]
    with pytest.raises(ClirError, match="not a backup"):
        backup.back_up(app, app.settings.home / "clir.db")


@pytest.mark.parametrize(
    ("broker", "cause"), [("redis://broker.invalid:6379/0", "SQLite"), ("amqp://localhost", "Redis or Valkey")]
)
def test_a_broker_that_cannot_work_is_refused(home, broker, cause):
    with pytest.raises(ClirError, match=cause):
        deployment.check_broker(Clir(home, broker_url=broker))


def test_a_host_that_cannot_see_the_index_is_refused(database_url, tmp_path):
    deployment.check(Clir(tmp_path / "one", database_url=database_url))
    deployment.check(Clir(tmp_path / "one", database_url=database_url))
    with pytest.raises(ClirError, match="CLIR_SEARCH_URL"):
        deployment.check(Clir(tmp_path / "two", database_url=database_url))


def test_query_workers_answer_and_a_dead_one_or_a_dead_broker_only_makes_a_query_late(cluster, app, add_service, start):
    pair = Pair("en", "fr")
    service = add_service({"a tap": "un robinet", "a pump": "une pompe", "a hose": "un tuyau"}, to=app)
    dispatch = dispatcher(app)
    assert dispatch("a tap", [pair], 600, True) is False

    worker = start("worker", "--queues", "queries")
    eventually(lambda: leases.count(app.db, leases.QUERIES))
    assert dispatch("a tap", [pair], 200, True) is True
    assert app.translator.stored(["a tap"], pair)[0].text == "un robinet"

    service.open.clear()
    assert dispatch("a pump", [pair], 0.5, True) is False
    service.open.set()
    eventually(lambda: app.translator.stored(["a pump"], pair)[0])

    cut_off = Clir(broker_url=f"redis://127.0.0.1:{free_port()}/0")
    assert dispatcher(cut_off)("a hose", [pair], 600, True) is False
    worker.kill()
    assert dispatch("a hose", [pair], None, True) is True

"""Real commands and workers, and things going wrong. Afterwards every document is there exactly once."""

import os
import random
import resource
import signal

import psutil
import psycopg
import pytest
import redis
import sqlalchemy as sa

from clir.app import Clir
from clir.store.tables.jobs import chunks as chunk_table
from indexer import chunks, jobs, leases
from tests.support.jobs import assert_exactly, count, drain, eventually, index, numbered, read, write_jsonl

MANY = 4000


@pytest.fixture
def export(tmp_path):
    return write_jsonl(tmp_path / "export.jsonl", numbered(MANY))


def at_work(app, past=0):
    """Wait until a worker has a chunk in hand, and this many documents have been through a stage."""
    running = sa.select(chunk_table.c.id).where(chunk_table.c.state == "running")

    def busy():
        done = sum(stage.done for job in jobs.recent(app, 1) for stage in job.stages)
        with app.db.read() as connection:
            return done >= past and connection.execute(running).first()

    eventually(busy)


def gone(processes):
    def dead(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(dead, processes)))


def assert_complete(app, expected=MANY):
    job = jobs.recent(app, 1)[0]
    assert (job.state, job.problems, job.added + job.unchanged) == ("done", 0, expected)
    assert all(done == total for _, done, total in job.stages)
    assert_exactly(app, expected)


def test_killing_the_worker_and_then_the_command_loses_nothing(setup, app, export, start, clir):
    chance = random.Random(setup)
    command = start("index", export)
    at_work(app, chance.randrange(MANY // 2))
    (first,) = psutil.Process(command.pid).children()
    first.kill()
    at_work(app, MANY + chance.randrange(MANY // 8))
    workers = psutil.Process(command.pid).children()
    command.kill()
    assert gone(workers)
    assert not jobs.get(app, 1).over
    clir("jobs", "resume", 1)
    assert_complete(app)


def test_a_command_killed_while_reading_is_resumed_from_its_files(setup, app, tmp_path, start, clir):
    path = tmp_path / "export.jsonl"
    os.mkfifo(path)
    command = start("index", path, "--until", "searchable", "--detach")
    with path.open("w") as pipe:
        pipe.write(write_jsonl(tmp_path / "part", numbered(2500, "a report on valves " * 30)).read_text())
        pipe.flush()
        eventually(lambda: jobs.recent(app) and jobs.get(app, 1).added)
        command.kill()
    path.unlink()
    write_jsonl(path, numbered(MANY, "a report on valves " * 30))
    clir("jobs", "resume", 1)
    assert_complete(app)


def test_ctrl_c_stops_the_workers_and_the_same_command_goes_on(setup, app, export, start):
    command = start("index", export)
    at_work(app, 1000)
    workers = psutil.Process(command.pid).children()
    command.send_signal(signal.SIGINT)
    assert command.wait() == 130
    assert "clir jobs resume 1" in command.said()
    assert not any(worker.is_running() for worker in workers)
    assert not leases.count(app.db, jobs.own_role(1), leases.READER)
    index(app, export, until="summaries")
    assert_complete(app)


def test_a_document_that_kills_its_worker_is_set_aside(app, tmp_path, clir, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import os\nfrom clir.text import analysis\nusual = analysis.analyse\n"
        "analysis.analyse = lambda text, lang: os._exit(9) if 'number1' in text else usual(text, lang)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    done = clir("index", write_jsonl(tmp_path / "a.jsonl", numbered(3)), check=False)
    assert done.returncode == 1
    assert "document 1 was set aside at the searchable stage: the worker died on it" in done.stderr
    assert app.search("valves", lang="en").total == 2


def test_a_worker_needs_only_the_urls_survives_a_flushed_broker_and_stops_cleanly(cluster, tmp_path, start, clir):
    export = write_jsonl(tmp_path / "a.jsonl", [{"id": n, "text": "a valve", "team": "red"} for n in range(1500)])
    (tmp_path / "home").mkdir(exist_ok=True)
    (tmp_path / "home/clir.toml").write_text('facets = ["team"]')
    assert "No worker is running" in clir("index", export, "--detach").stderr
    export.unlink()
    redis.Redis.from_url(cluster.broker_url).flushdb()

    worker = start("worker", "--queues", "bulk", env={**os.environ, "CLIR_HOME": str(tmp_path / "elsewhere")})
    app = Clir()
    at_work(app)
    redis.Redis.from_url(cluster.broker_url).flushdb()
    eventually(lambda: jobs.get(app, 1).over)
    assert_complete(app, 1500)
    assert app.search("valve", lang="en", facets=True).facets["team"] == {"red": 1500}
    clir("worker", "--check")

    read(app, write_jsonl(export, numbered(MANY)), collection="second", until="summaries")
    at_work(app, 1000)
    worker.terminate()
    assert worker.wait() == 0
    assert "Job 1, searchable: 1000" in worker.said()
    assert not leases.count(app.db, leases.BULK)
    with app.db.read() as connection:
        assert set(connection.execute(sa.select(chunk_table.c.state, chunk_table.c.attempts))) <= {("waiting", 0)}


def test_a_job_waits_out_a_search_server_that_is_down_or_overloaded(cluster, proxy, export, start, monkeypatch):
    monkeypatch.setenv("CLIR_SEARCH_URL", proxy.url)
    app = Clir()
    index(app, write_jsonl(export.with_name("first.jsonl"), numbered(1)))
    proxy.stop()
    command = start("index", export, "--until", "searchable")
    eventually(lambda: "Waiting: the search server" in command.said())
    proxy.reject, proxy.fail_bulks = 2, 2
    proxy.start()
    assert command.wait() == 0
    assert proxy.fail_bulks == 0
    assert_complete(Clir(search_url=cluster.search_url))


def test_a_full_disk_stops_the_command_with_one_message_and_loses_nothing(app, tmp_path, start):
    export = write_jsonl(tmp_path / "a.jsonl", numbered(MANY, "a report on valves " * 10))
    count(app, chunk_table)
    command = start(
        *("index", export),
        env={**os.environ, "CLIR_OUTAGE_SECONDS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000,) * 2),
    )
    assert command.wait() == 1
    assert command.said().splitlines()[-1].startswith("error: the database is unavailable")
    index(app, export)
    assert_exactly(app, MANY)


def test_a_full_disk_on_the_database_server_is_not_blamed_on_the_documents(cluster, app, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "_PAUSE_SECONDS", 0)
    job_id = read(app, write_jsonl(tmp_path / "a.jsonl", numbered(3)))
    with psycopg.connect(cluster.database_url, autocommit=True) as database:
        database.execute(
            """CREATE SEQUENCE tries;
            CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS
              $$ BEGIN IF nextval('tries') < 6 THEN RAISE disk_full; END IF; RETURN NULL; END $$;
            CREATE TRIGGER full_disk BEFORE INSERT ON passages EXECUTE FUNCTION full_disk()"""
        )
    drain(app)
    assert jobs.get(app, job_id).hindrance == ""
    assert_complete(app, 3)

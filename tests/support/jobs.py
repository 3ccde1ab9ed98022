"""Jobs in the test's own process, real commands in the background, and a check that everything adds up."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
import sqlalchemy as sa

from clir.documents.options import ReadOptions
from clir.search.backends.base import Bool, Request
from clir.search.index.records import index_name
from clir.store import state
from clir.store.tables.documents import documents
from indexer import chunks, jobs, submit
from indexer.readers import sources
from indexer.work import Work, settle


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def numbered(count, text="a report on valves"):
    return [{"id": str(n), "text": f"{text} number{n}", "lang": "en"} for n in range(count)]


def drain(app):
    """Do every waiting chunk here, as a worker would."""
    work = Work(app)
    while chunk := chunks.claim(app.db, "test"):
        work.do(chunk)
    settle(app)


def read(app, *paths, collection="default", until="searchable", replace=False, prune=False):
    paths = list(map(str, paths))
    job_id = submit.open_paths(app, paths, ReadOptions(), collection, until, replace, prune)
    submit.read_into(app, job_id, sources.read(paths, ReadOptions()))
    return job_id


def index(app, *paths, **options):
    job_id = read(app, *paths, **options)
    drain(app)
    return jobs.get(app, job_id)


def found(app, query, **options):
    return sorted(hit.id for hit in app.search(query, **{"lang": "en", "translate": False, **options}).hits)


def count(app, table):
    with app.db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(table))


def assert_exactly(app, expected):
    """The database, the term counts and the index all have this many documents."""
    counts = app.vocabulary.snapshot().counts(None)
    with app.db.read() as connection:
        generation = state.get(connection, "index")
    requests = [Request(index_name(generation, lang), Bool(), count=True) for lang in ("en", "ja", "fr")]
    indexed = sum(reply.count for reply in app.index.search(requests))
    assert (count(app, documents), sum(one.documents for one in counts.values()), indexed) == (expected,) * 3


def eventually(condition, seconds=150):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@pytest.fixture
def start(tmp_path):
    """Run `clir` in the background. `.said()` is its standard error so far."""
    started = []

    def run(*arguments, **options):
        log = tmp_path / f"stderr-{len(started)}"
        with log.open("w") as stream:
            command = [Path(sys.executable).with_name("clir"), *map(str, arguments)]
            started.append(subprocess.Popen(command, stderr=stream, **options))
        started[-1].said = log.read_text
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
        assert "Traceback" not in process.said(), process.said()

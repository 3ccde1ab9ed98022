"""Each stated limit refuses, and awkward input below it is read, under a cap on memory and on CPU time.

The cases run in one child process, which is this file as a script. The caps are several times what any case needs.
"""

import gzip
import io
import json
import os
import resource
import subprocess
import sys
import time
import zipfile
from functools import cache
from pathlib import Path

import pytest

from clir.app import Clir
from clir.errors import ClirError
from clir.lexicon.glossary_files import import_terms
from clir.text.languages import Pair
from indexer.readers.sources import ReadOptions, read
from tests.readers.test_office_files import pdf, shown
from webapp.access import accounts, tokens
from webapp.app import create_app

MEMORY_BYTES = 1_500_000_000
CPU_SECONDS = 20
M = 1_000_000
READ = "it was read"


def file(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    reasons = [item.reason for item in read([name], ReadOptions()) if hasattr(item, "reason")]
    Path(name).unlink()
    return reasons[0] if reasons else READ


def record(**fields):
    return file("a.jsonl", json.dumps({"text": "a valve"} | fields))


def zipped(members, depth=1):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return zipped({"a.zip": packed.getvalue()}, depth - 1) if depth > 1 else packed.getvalue()


@cache
def admin():
    app = Clir()
    app.add([{"id": "1", "text": "The valve leaks."}])
    client = create_app(app).test_client()
    token = tokens.create(app.db, accounts.add(app.db, "ann", "correct horse", "admin"), "")
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client


def api(path, body=None, **parameters):
    reply = admin().open(f"/api/{path}", method="POST" if body else "GET", json=body, query_string=parameters)
    return reply.json["error"]["message"] if reply.status_code >= 400 else READ


def translate(texts):
    return api("translate", {"texts": texts, "source": "en", "target": "ja"})


def terms(rows):
    problems = []
    import_terms(Clir().glossary, io.BytesIO(rows.encode()), "a.tsv", Pair("en", "fr"), problems.append)
    return problems[0] if problems else READ


def labels(count):
    return pdf("".join(shown("L", 50 + 30 * (n % 50), 700 - 25 * (n // 50), "a") for n in range(count)))


CASES = {
    "longest text": (lambda: file("a.txt", "leak " * 2 * M), READ),
    "text": (lambda: file("a.txt", "leak " * 3 * M), "longer than 10,000,000"),
    "title": (lambda: record(title="a" * 2001), "longer than 2,000"),
    "id": (lambda: record(id="a" * 1001), "longer than 1,000"),
    "link": (lambda: record(url="a" * 8001), "longer than 8,000"),
    "metadata": (lambda: record(notes="a" * M), "larger than 1,000,000"),
    "nested metadata": (lambda: record(notes=json.loads("[" * 60 + "]" * 60)), "more than 50 deep"),
    "JSON line": (lambda: file("a.jsonl", '{"text": "' + "a" * 51 * M), "longer than 50,000,000"),
    "JSON array": (lambda: file("a.json", '[{"text": "' + "a" * 51 * M), "longer than 50,000,000"),
    "CSV line": (lambda: file("a.csv", "a" * 51 * M), "longer than 50,000,000"),
    "cells": (lambda: file("a.csv", "a," * 5 * M), "more than 16,384 cells"),
    "short rows under a wide header": (
        lambda: file("a.csv", "id,text," + ",".join(f"c{n}" for n in range(16_000)) + "\n1,a" * 10_000),
        READ,
    ),
    "unclosed quote": (lambda: file("a.csv", 'id,text\n1,"a\n' + "2,leak\n" * 20_000), READ),
    "tags": (lambda: file("a.html", "<br>" * 10 * M), "more than 2,000,000 tags"),
    "open tags": (lambda: file("a.html", "<div></b>" * 200_000), "more than 20,000 HTML tags"),
    "gzip": (lambda: file("a.jsonl.gz", gzip.compress(b" " * M) * 2000), "more than 200 times"),
    "zip": (lambda: file("a.zip", zipped({"a.txt": " " * 20 * M})), "more than 200 times"),
    "Office file": (lambda: file("a.docx", zipped({"a.xml": " " * 20 * M})), "more than 200 times"),
    "gzips in a zip": (
        lambda: file("a.zip", zipped({f"{n}.txt.gz": gzip.compress(b"a" * M) * 9 for n in range(20)})),
        "more than 200 times",
    ),
    "nested archives": (lambda: file("a.zip", zipped({"a.txt": "leak"}, 9)), "more than 8 deep"),
    "a PDF page of labels": (lambda: file("a.pdf", labels(4000)), READ),
    "many recipients": (lambda: file("a.eml", "To: " + "a@b.example, " * 100_000 + "\n\nleak"), READ),
    "glossary term": (lambda: terms("a" * 301 + "\tb\nvalve\tvanne\n"), "at most 300"),
    "longest query": (lambda: api("search", q=" ".join(f"valve{n}" for n in range(3000))[:20_000], lang="en"), READ),
    "query": (lambda: api("search", q="a" * 20_001), "at most 20000"),
    "operators": (lambda: api("search", q=" ".join(f"+w{n}" for n in range(50))), "more than 16"),
    "hits": (lambda: api("search", q="valve", limit=101), "less than or equal to 100"),
    "depth of results": (lambda: api("search", q="valve", page=1001), "end at number 10,000"),
    "texts to translate": (lambda: translate(["a"] * 101), "at most 100"),
    "characters to translate": (lambda: translate(["a" * 6000] * 2), "at most 10,000"),
    "documents in a call": (lambda: api("documents", {"documents": [{"text": "a"}] * 10_001}), "at most 10000"),
    "request body": (lambda: api("documents", {"documents": [{"text": "a" * 10 * M}]}), "limit of 10 MB"),
}


def main():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    for name, (attempt, _) in CASES.items():
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + CPU_SECONDS, resource.RLIM_INFINITY))
        try:
            print(name, attempt(), sep="\t", flush=True)
        except ClirError as error:
            print(name, error, sep="\t", flush=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps all of a process's memory")
def test_limits_hold_under_a_cap_on_memory_and_cpu_time(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, __file__], cwd=tmp_path, env=environment, capture_output=True, text=True)
    said = dict(line.split("\t") for line in done.stdout.splitlines())
    assert list(said) == list(CASES), f"the next case died with status {done.returncode}: {done.stderr}"
    assert {name: said[name] for name, (_, expected) in CASES.items() if expected not in said[name]} == {}


if __name__ == "__main__":
    main()

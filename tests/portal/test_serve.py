import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import httpx

from clir.app import Clir
from clir.documents.model import Document
from indexer import leases, submit
from webapp.app import create_app


@contextmanager
def started(command):
    """The real command on a free port, as its process and a client."""
    arguments = [Path(sys.executable).with_name("clir"), command, "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.said = ""
            while not (address := re.search(r"The portal is at (\S+)", process.said)):
                process.said += (line := process.stderr.readline())
                assert line, process.said
            with httpx.Client(base_url=address[1], timeout=60, trust_env=False) as client:
                yield process, client
        finally:
            process.terminate()


def eventually(found):
    for _ in range(1200):
        if result := found():
            return result
        time.sleep(0.1)
    raise AssertionError("it never happened")


def test_the_demo_serves_the_sample_and_translates_what_is_looked_at(clir):
    with started("demo") as (process, client):
        assert client.get("/healthz").json() == {"status": "ok"}
        assert "/setup/" in process.stderr.readline()
        assert "Ashikaga Yoshimitsu" in client.get("/").text

        def best():
            return client.get("/api/search?q=Ashikaga+Yoshimitsu").json()["hits"][0]

        assert best()["id"] == "kinkakuji"
        assert eventually(lambda: best()["translated"])["lang"] == "en"
    assert process.returncode == 0
    with started("demo") as (process, client):
        assert process.said.startswith("The portal is at")


def test_the_command_and_the_api_give_the_same_object(shelf, clir, visitor):
    printed = json.loads(clir("search", "cherry refund", "--limit", 3, "--json").stdout)
    assert len(printed["hits"]) == 3
    assert visitor.get("/api/search?q=cherry+refund&lang=&collection=&limit=3&page=").json == printed


def test_sigterm_lets_a_request_finish_and_the_log_has_its_id_but_not_its_text(add_service, monkeypatch):
    monkeypatch.setenv("CLIR_ACCESS_LOG", "1")
    service = add_service({"犬が走る。": "A dog runs."})
    service.open.clear()
    with started("serve") as (process, client), ThreadPoolExecutor() as pool:
        assert client.get("/api/search?q=secret", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 401
        body = {"texts": ["犬が走る。"], "source": "ja", "target": "en"}
        reply = pool.submit(client.post, "/api/translate", json=body, headers={"X-Request-ID": "abc-1"})
        eventually(lambda: service.heard)
        process.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        service.open.set()
        assert reply.result().json()["translations"][0]["text"] == "A dog runs."
        assert process.wait(60) == 0
        log = process.stderr.read()
    assert "[abc-1] POST /api/translate 200" in log
    assert not re.search("secret|192.0.2.1|Traceback", log), log


def test_a_port_in_use_is_one_clear_line(clir):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = clir("demo", "--port", port, check=False)
    assert done.returncode == 1
    assert done.stderr == f"error: port {port} is in use: stop what is using it, or choose another with --port\n"


def test_a_dead_index_is_a_503_and_never_an_empty_list(home, shelf):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        client = create_app(Clir(home, search_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")).test_client()
        assert client.get("/healthz").status_code == 503
        assert client.get("/api/search?q=cherry").json["error"]["status"] == 503
        assert client.get(f"/documents/{shelf['cherry']}").status_code == 200
    shutil.rmtree(home / "index")
    reply = create_app(Clir(home)).test_client().get("/?q=cherry")
    assert reply.status_code == 503
    assert "clir reindex" in reply.text


def test_metrics_count_requests_by_route_and_documents_by_language(home, shelf, visitor):
    visitor.get("/api/search?q=cherry")
    lines = visitor.get("/metrics").text.splitlines()
    assert 'clir_request_seconds_count{route="/api/search",status="200"} 1.0' in lines
    assert 'clir_documents{lang="ja"} 4.0' in lines
    assert create_app(Clir(home, public=True)).test_client().get("/metrics").status_code != 200


def test_metrics_show_jobs_their_queue_and_the_workers(setup, app, visitor):
    submit.submit_documents(app, [Document("1", "a valve")])
    leases.renew(app, "someone", leases.BULK)
    assert {
        'clir_jobs{state="open"} 1.0',
        'clir_chunks_queued{stage="searchable"} 1.0',
        'clir_chunks_set_aside{stage="searchable"} 0.0',
        'clir_workers{role="bulk"} 1.0',
        'clir_workers{role="queries"} 0.0',
    } <= set(visitor.get("/metrics").text.splitlines())


def test_a_body_far_past_its_limit_is_refused_before_it_is_sent(api_token, monkeypatch):
    monkeypatch.setenv("CLIR_MAX_REQUEST_MB", "1")
    admin = {"Authorization": f"Bearer {api_token('admin')}"}
    with started("serve") as (_, client):
        for path, headers, size in [
            ("/api/documents", admin, 3_000_000),
            ("/admin/jobs", {}, 3_000_000),
            ("/admin/jobs", admin, 2_000_000_000),
        ]:
            with closing(HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)) as connection:
                connection.request("POST", path, headers=headers | {"Content-Length": size})
                assert connection.getresponse().status == 413
        just_over = client.post("/api/documents", content=b" " * 1_000_001, headers=admin)
        assert "limit of 1 MB" in just_over.json()["error"]["message"]
        assert client.post("/admin/jobs", files={"file": ("a.bin", b"x" * 3_000_000)}, headers=admin).status_code == 303

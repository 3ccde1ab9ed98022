import re
from pathlib import Path

import pytest
import sqlalchemy as sa

from clir.app import Clir
from clir.store.tables.reviews import suggestions
from clir.store.tables.translations import translations
from indexer.crew import background_workers
from tests.portal.test_serve import eventually
from webapp.access.collections import restrict
from webapp.api.operations import OPERATIONS
from webapp.app import create_app

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text()


def count(app, table):
    with app.db.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(table))


@pytest.fixture
def as_admin(api_token):
    return {"Authorization": f"Bearer {api_token('admin')}"}


def test_marks_are_offsets_into_the_documents_own_text(shelf, visitor):
    found = visitor.get("/api/search?q=refrigerator&facets=1&filter=collection:default").json
    (hit,) = found["hits"]
    assert [hit["snippet"]["text"][start:end] for start, end in hit["snippet"]["marks"]] == ["冷蔵庫"]
    assert found["facets"]["year"] == {"2023": 1}
    assert visitor.get("/api/search?q=refrigerator&translate=false").json["total"] == 0


def test_a_document_comes_with_its_sentences_which_take_suggestions(app, shelf, visitor):
    assert visitor.get("/api/document?id=fridge").json["sentences"] == []
    *_, last = visitor.get("/api/document?id=fridge&reading=en").json["sentences"]
    assert (last["source"], last["engine"], last["reviewed"]) == ("配送は無料です。", "gloss", False)
    better = {"translation": last["id"], "text": "We deliver at no charge."}
    assert visitor.post("/api/suggestions", json=better).status_code == 202
    restrict(app.db, "default", [])
    assert visitor.post("/api/suggestions", json=better | {"text": "Free."}).status_code == 404
    assert visitor.get("/api/document?id=fridge").status_code == 404
    assert visitor.get("/api/suggest?q=cher").json == {"suggestions": []}
    assert count(app, suggestions) == 1


def test_a_visitor_neither_pays_nor_stores_but_a_token_does(app, shelf, visitor, add_service, as_admin):
    service = add_service({"犬が走る。": "A dog runs."}, price=20, budget=1000)
    body = {"texts": ["犬が走る。", ""], "source": "ja", "target": "en"}
    glossed, empty = visitor.post("/api/translate", json=body).json["translations"]
    assert (glossed["engine"], empty["text"], empty["reason"]) == ("gloss", None, "the text is empty")
    assert count(app, translations) == 0
    assert visitor.get("/api/search?q=cherry").status_code == 200
    assert not service.heard
    assert visitor.post("/api/translate", json=body, headers=as_admin).json["translations"][0]["text"] == "A dog runs."


def test_translating_cannot_take_every_thread(web, shelf, visitor):
    while web.extensions["desk"].translating.acquire(blocking=False):
        pass
    reply = visitor.post("/api/translate", json={"texts": ["犬"], "source": "ja", "target": "en"})
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
    assert visitor.get("/api/search?q=cherry").status_code == 200


def test_a_token_adds_follows_and_deletes(app, visitor, as_admin):
    body = {"collection": "a/b", "documents": [{"id": "/x?y", "text": "冷蔵庫を販売します。", "shop": "Ueno"}]}
    accepted = visitor.post("/api/documents", json=body, headers=as_admin)
    assert (accepted.status_code, accepted.json["ids"]) == (202, ["/x?y"])
    with background_workers(app):
        eventually(lambda: visitor.get(f"/api/job?id={accepted.json['job']}", headers=as_admin).json["over"])
    (job,) = (one for one in visitor.get("/api/jobs", headers=as_admin).json["jobs"] if one["collection"] == "a/b")
    assert (job["state"], job["stages"][0]) == ("done", {"name": "searchable", "done": 1, "total": 1})
    assert visitor.get("/api/search?q=refrigerator").json["hits"][0]["metadata"] == {"shop": "Ueno"}
    which = {"collection": "a/b", "id": "/x?y"}
    assert visitor.delete("/api/documents", query_string=which, headers=as_admin).json == {"deleted": 1}
    assert visitor.get("/api/search?q=refrigerator").json["total"] == 0


@pytest.mark.parametrize(
    ("second", "cause"), [({"title": "x"}, "there is no text"), ({"id": "1", "text": "Other."}, "the same id")]
)
def test_one_faulty_document_adds_none(visitor, as_admin, second, cause):
    reply = visitor.post("/api/documents", json={"documents": [{"id": "1", "text": "Good."}, second]}, headers=as_admin)
    assert re.match(f"documents.1: .*{cause}", reply.json["error"]["message"])
    assert visitor.get("/api/jobs", headers=as_admin).json == {"jobs": []}


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "/api/search", None, 400, "q: Field required"),
        ("GET", "/api/search?q=+", None, 400, "the query is empty"),
        ("GET", "/api/search?q=a&lang=klingon", None, 400, "unknown language"),
        ("GET", "/api/search?q=a&limit=101", None, 400, "limit"),
        ("GET", "/api/search?q=a&page=1001", None, 400, "results end"),
        ("GET", "/api/document?id=%00", None, 400, "id"),
        ("GET", "/api/nothing", None, 404, "no page"),
        ("PUT", "/api/search", None, 405, "not allowed"),
        ("POST", "/api/translate", "{", 400, "Invalid JSON"),
        ("POST", "/api/translate", '{"texts": ["\\ud800"], "source": "ja", "target": "en"}', 400, "Invalid JSON"),
        ("POST", "/api/documents", "{}", 401, "token"),
        ("DELETE", "/api/documents?id=1", None, 401, "token"),
        ("GET", "/api/jobs", None, 401, "token"),
    ],
)
def test_every_failure_has_one_shape(visitor, method, path, body, status, cause):
    reply = visitor.open(path, method=method, data=body)
    message = reply.json["error"]["message"]
    assert cause in message
    assert reply.status_code == status
    assert reply.json == {"error": {"status": status, "message": message, "request_id": reply.headers["X-Request-ID"]}}


def test_the_portal_and_the_api_work_on_both_set_ups(setup, home):
    app = Clir(home)
    (number, _) = app.add(
        [{"id": "1", "text": "桜が咲きます。", "date": "2025-01-01"}, {"id": "2", "text": "Cherries."}]
    )
    client = create_app(app).test_client()
    assert client.get("/healthz").status_code == 200
    assert client.get("/api/suggest?q=cherri").json == {"suggestions": ["cherries"]}
    assert "2 results" in client.get("/?q=cherry+tree").text
    assert "Word-by-word gloss" in client.post(f"/documents/{number}/translation?q=cherry").text
    assert client.get(f"/translated?lang=en&n={2**63 - 1}").status_code == 200
    client.application.extensions["desk"].notes.flush()


def test_the_manuals_example_runs(capsys):
    example, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", MANUAL, re.DOTALL).groups()
    exec(example, {})
    assert capsys.readouterr().out == printed


def test_the_manual_has_every_operation():
    assert [one.path for one in OPERATIONS if f"`{one.method} /api{one.path}`" not in MANUAL] == []

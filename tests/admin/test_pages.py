import io
import re

import pytest

from clir.lexicon.terms import Term
from clir.review import missed
from clir.review.decisions import Decision, Reviewer, decide
from clir.review.suggestions import suggest
from clir.text.languages import Pair
from clir.translation import usage
from webapp.access import collections
from webapp.app import create_app

MARKUP = "<img src=x>&amp;"
PAGES = [
    "",
    "review/1",
    "review/1?blind=1",
    "history",
    "glossary",
    "missed",
    "blind",
    "engines",
    "jobs",
    "collections",
    "people",
]


@pytest.fixture
def client(app, log_in):
    return log_in(create_app(app).test_client(), "admin")


@pytest.mark.parametrize("ui", ["en", "ja"])
def test_every_page_shows_text_as_typed(setup, app, client, machine_translation, ui):
    title = machine_translation(f"端末{MARKUP}", f"terminal {MARKUP}", others=[("example", f"handset {MARKUP}")])
    suggest(app, title, f"phone {MARKUP}")
    decide(app, Reviewer(MARKUP, blind=True), Decision(title, 0, "approve", f"handset {MARKUP}"))
    app.glossary.add(Term(Pair("ja", "en"), "端末", MARKUP, note=MARKUP))
    missed.record(app, MARKUP, "en")
    usage.record(app.db, "neural", 100, 0.2, MARKUP)
    client.set_cookie("ui", ui)
    for page in PAGES:
        reply = client.get(f"/admin/{page}")
        assert reply.status_code == 200, page
        assert "<img src=x" not in reply.text, page
        assert ("用語集" in reply.text) == (ui == "ja"), page


def test_the_second_reviewer_is_told_and_keeps_their_text(app, client, machine_translation, translation_row):
    query = machine_translation("犬", "machine", kind="query")
    decide(app, Reviewer("ana"), Decision(query, 0, "approve", "dog"))
    reply = client.post(f"/admin/review/{query}", data={"edits": 0, "action": "approve", "text": "my hound"})
    assert reply.status_code == 409
    assert "ana changed this" in reply.text
    assert re.search(r"my hound</textarea>", reply.text)
    edits = re.search(r'name="edits" value="(\d+)"', reply.text)[1]
    client.post(f"/admin/review/{query}", data={"edits": edits, "action": "approve", "text": "my hound"})
    assert translation_row(query).text == "my hound"


def test_picking_and_previewing_work_without_a_script(client, machine_translation, translation_row):
    machine_translation("避難訓練", "evacuation training")
    query = machine_translation("walrus", "海象", kind="query", pair="en-ja")
    assert "避難</textarea>" in client.post(f"/admin/review/{query}", data={"pick": "避難", "text": "海象"}).text
    assert "避難訓練</li>" in client.post(f"/admin/review/{query}", data={"action": "preview", "text": "避難"}).text
    assert translation_row(query).text == "海象"


def test_a_query_that_no_engine_translated_can_be_reviewed(app, client, machine_translation):
    machine_translation("避難訓練", "evacuation training")
    form = {"query": "xqzvk", "source_lang": "en", "target_lang": "ja"}
    screen = client.post("/admin/missed/translate", data=form).location
    assert client.get(screen).status_code == 200
    client.post(screen, data={"edits": 0, "action": "approve", "text": "避難"})
    assert app.search("xqzvk", lang="en").total == 1


def test_a_blind_page_gives_away_neither_engines_nor_the_winner(client, machine_translation):
    query = machine_translation("犬", "a dog", kind="query", others=[("deepl", "a hound")])
    screen = client.get(f"/admin/review/{query}?blind=1").text
    assert not re.search("neural|deepl|agrees most|dog</textarea>", screen)
    assert screen.count("a dog") == screen.count("a hound") > 0
    assert not re.search("neural|a dog", client.get("/admin/?blind=1&engine=neural").text.partition("<main")[2])


def test_a_private_collection_is_closed_to_another_reviewer(app, log_in, account, machine_translation):
    title = machine_translation("買収計画", "takeover plan", collection="board")
    query = machine_translation("acquisition", "買収", kind="query", pair="en-ja")
    collections.restrict(app.db, "board", [account("reviewer", "member").name])
    for name, status in [("member", 200), ("outsider", 404)]:
        client = log_in(create_app(app).test_client(), "reviewer", name)
        assert client.get(f"/admin/review/{title}").status_code == status
        for reply in (client.get("/admin/"), client.post(f"/admin/review/{query}/preview", data={"text": "買収"})):
            assert ("買収計画" in reply.text) == (name == "member")


def test_a_glossary_upload_reports_bad_rows_and_can_be_downloaded(client):
    file = io.BytesIO("日本語,English\r\n㈱髙田,=Takada\r\n契約\r\n".encode("cp932")), "terms.csv"
    page = client.post("/admin/glossary/import", data={"file": file}, follow_redirects=True).text
    assert "Line 3" in page
    assert "Terms imported: 1" in page
    assert '"㈱髙田","\'=Takada"' in client.get("/admin/glossary/export?format=csv").text


def test_an_uploaded_job_can_be_cancelled_and_resumed(app, client):
    client.post("/admin/jobs", data={"file": (io.BytesIO(b"A walrus."), "note.txt"), "collection": "zoo"})
    for command, shown in [("cancel", "Cancelled"), ("resume", "Waiting for a worker"), ("retry", "set nothing aside")]:
        client.post("/admin/jobs/1", data={"command": command})
        assert shown in client.get("/admin/jobs/1").text


def test_an_admin_adds_an_account_and_makes_a_collection_private_to_it(app, client, machine_translation):
    machine_translation("買収計画", "takeover plan", collection="board")
    client.post("/admin/people", data={"name": "ana", "password": "long enough", "role": "reviewer"})
    client.post("/admin/collections", data={"name": "board", "private": "on", "member": "ana"})
    assert collections.listed(app.db)[0][1:] == ("board", True, False, ["ana"])
    page = client.post("/admin/people/change", data={"name": "ADMIN", "remove": ""}, follow_redirects=True).text
    assert "Another admin has to" in page


def test_a_missed_query_leads_to_a_term_that_finds_it(app, client, machine_translation):
    machine_translation("避難訓練", "evacuation training")
    assert "避難訓練" not in client.get("/?q=walrus&lang=en").text
    client.application.extensions["desk"].notes.flush()
    link = re.search(r'href="(/admin/glossary\?source=walrus[^"]+)"', client.get("/admin/missed").text)[1]
    assert 'name="source" value="walrus"' in client.get(link.replace("&amp;", "&")).text
    client.post(
        "/admin/glossary", data={"source_lang": "en", "target_lang": "ja", "source": "walrus", "target": "避難"}
    )
    assert app.search("walrus", lang="en").total == 1
    assert missed.frequent(app) == []


@pytest.mark.parametrize(
    "path",
    [
        "?after=x",
        "?state=x",
        "?text=%00",
        "review/99999999999999999999",
        "glossary/export?format=exe",
    ],
)
def test_a_bad_address_is_a_client_error(setup, client, path):
    assert client.get(f"/admin/{path}").status_code in (400, 404)

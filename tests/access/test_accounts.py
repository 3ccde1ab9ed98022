import re
import time

import pytest

from clir.app import Clir
from clir.documents.adding import add
from clir.documents.model import Document
from tests.support.accounts import PASSWORD
from webapp.access import accounts, collections, tokens
from webapp.app import create_app


@pytest.fixture
def client(app):
    return create_app(app).test_client()


def submit(client, path, **form):
    token = re.search(r'name="csrf_token" value="([^"]+)"', client.get("/login").text)[1]
    return client.post(path, data={"csrf_token": token, **form})


def test_the_set_up_link_works_once(setup, app, client):
    replaced, link = accounts.setup_path(app.db), accounts.setup_path(app.db)
    assert client.get(replaced).status_code == 404
    assert submit(client, link, name="ana", password="short").status_code == 400
    assert submit(client, link, name="ana", password=PASSWORD).location == "/admin/"
    assert client.get("/admin/people").status_code == 200
    assert submit(client, link, name="ben", password=PASSWORD).status_code == 404
    assert accounts.setup_path(app.db) is None


def test_an_admin_added_by_command_closes_the_set_up_link(app, client, clir):
    link = accounts.setup_path(app.db)
    clir("user", "add", "Ana", "--role", "admin", input=f"{PASSWORD}\r\n")
    assert client.get(link).status_code == 404
    assert submit(client, "/login", name=" ＡＮＡ", password=PASSWORD).status_code == 303


def test_a_session_serves_in_every_process_and_ends_for_good(app, home, client, log_in):
    cookie = log_in(client, "searcher").get_cookie("clir_session")
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    other = create_app(Clir(home)).test_client()
    other.set_cookie("clir_session", cookie.value)
    assert other.get("/account").status_code == 200
    client.post("/logout")
    assert other.get("/account").status_code == 302


def test_a_session_expires(app, account, monkeypatch):
    secret = tokens.start_session(app.db, account("searcher"), days=1)
    later = time.time() + 86401
    monkeypatch.setattr(time, "time", lambda: later)
    assert tokens.owner(app.db, secret) is None


def test_a_new_password_ends_other_sessions(app, client, log_in):
    other = log_in(create_app(app).test_client(), "searcher")
    log_in(client, "searcher").post("/account/password", data={"old": "wrong", "password": "another one"})
    assert other.get("/account").status_code == 200
    client.post("/account/password", data={"old": PASSWORD, "password": "another one"})
    assert (client.get("/account").status_code, other.get("/account").status_code) == (200, 302)


@pytest.mark.parametrize("name", ["searcher", "nobody"])
def test_wrong_passwords_are_throttled_whether_or_not_the_name_exists(setup, client, account, name):
    account("searcher")
    tries = ["wrong"] * accounts.MOST_ATTEMPTS + [PASSWORD]
    statuses = [submit(client, "/login", name=name, password=password).status_code for password in tries]
    assert statuses == [401] * accounts.MOST_ATTEMPTS + [429]


@pytest.mark.parametrize(
    ("wanted", "location"),
    [
        ("/admin/", "/admin/"),
        ("//example.org", "/"),
        ("/\\example.org", "/"),
        ("/%09/example.org", "/"),
        ("https://example.org", "/"),
    ],
)
def test_logging_in_leads_only_to_this_site(client, account, wanted, location):
    assert submit(client, f"/login?next={wanted}", name=account("admin").name, password=PASSWORD).location == location


def test_secrets_are_stored_hashed_and_a_token_can_be_revoked(app, home, client, log_in):
    token = re.search(r">(clir_[\w-]+)<", log_in(client, "admin").post("/account/tokens").text)[1]
    stored = b"".join(path.read_bytes() for path in home.glob("clir.db*"))
    assert token.encode() not in stored
    assert PASSWORD.encode() not in stored
    program, headers = create_app(app).test_client(), {"Authorization": f"Bearer {token}"}
    assert program.get("/admin/", headers=headers).status_code == 200
    assert program.post("/account/tokens", headers=headers).status_code == 403
    client.post("/account/tokens", data={"revoke": tokens.of(app.db, tokens.owner(app.db, token))[0].id})
    assert program.get("/admin/", headers=headers).status_code == 401


def test_a_private_collection_shows_only_to_its_members(setup, app, clir, client, api_token):
    def total(token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return client.get("/api/search?q=merger", headers=headers).json["total"]

    member, outsider, admin = api_token("searcher", "ana"), api_token("reviewer"), api_token("admin")
    clir("collection", "private", "board", "ana")
    add(app, [Document(id="1", text="The merger is secret.", lang="en")], "board")
    assert [total(), total(outsider), total(member), total(admin)] == [0, 0, 1, 1]
    assert clir("collection", "list").stdout == "board\tprivate: ana\tweb engines denied\n"
    accounts.remove(app.db, "ana")
    assert total(api_token("searcher", "ana")) == 0
    collections.restrict(app.db, "board", None)
    assert total() == 1


def test_a_misspelt_member_does_not_leave_a_new_collection_open(app, clir):
    assert "no account named anna" in clir("collection", "private", "board", "anna", check=False).stderr
    assert [(one.name, one.private) for one in collections.listed(app.db)] == [("board", True)]


def test_a_password_from_a_file_saved_on_windows_is_the_one_typed(app, clir):
    clir("user", "add", "ana", input="\ufeffcorrect horse\r\n")
    assert accounts.authenticate(app.db, "ana", "correct horse").name == "ana"

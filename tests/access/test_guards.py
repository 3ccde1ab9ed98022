import pytest

from clir.app import Clir
from webapp.app import create_app

ELSEWHERE = {"REMOTE_ADDR": "192.0.2.7"}
SEARCH = "/api/search?q=dog"


def visit(home, host="127.0.0.1", **settings):
    return create_app(Clir(home, **settings), host).test_client()


def test_searching_on_loopback_needs_neither_log_in_nor_cookie(home):
    reply = visit(home).get("/?q=dog")
    assert (reply.status_code, reply.headers.get("Set-Cookie")) == (200, None)
    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("example.org", 400),
        ("localhost.example", 400),
    ],
)
def test_on_loopback_a_foreign_host_is_refused(home, host, status):
    assert visit(home).get(SEARCH, headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("host", "settings", "request_"),
    [
        ("0.0.0.0", {}, {}),
        ("127.0.0.1", {}, {"environ_base": ELSEWHERE}),
        ("127.0.0.1", {}, {"headers": {"X-Forwarded-For": "192.0.2.7"}}),
        ("127.0.0.1", {"proxies": 1}, {"headers": {"X-Forwarded-For": "127.0.0.1"}}),
        ("127.0.0.1", {"allowed_hosts": "search.example"}, {"headers": {"Host": "search.example"}}),
    ],
)
def test_from_anywhere_else_searching_needs_a_log_in_unless_public(home, host, settings, request_):
    closed = visit(home, host, **settings)
    assert closed.get(SEARCH, **request_).json["error"]["status"] == 401
    assert closed.get("/?q=dog", **request_).location == "/login?next=/?q%3Ddog"
    assert [closed.get(path, **request_).status_code for path in ("/login", "/healthz")] == [200, 200]
    assert visit(home, host, public=True, **settings).get(SEARCH, **request_).status_code == 200


def test_a_token_lets_a_program_in_and_a_wrong_one_is_never_ignored(home, api_token):
    def status(client, token):
        return client.get(SEARCH, headers={"Authorization": f"Bearer {token}"}).status_code

    assert status(visit(home, "0.0.0.0"), api_token("searcher")) == 200
    assert status(visit(home), "clir_wrong") == 401


@pytest.mark.parametrize(("proxies", "third"), [(0, 429), (1, 200)])
def test_the_rate_is_counted_for_the_address_that_a_trusted_proxy_gives(home, proxies, third):
    client = visit(home, public=True, rate_limit=1, proxies=proxies)
    chains = ["198.51.100.1, 192.0.2.7", "198.51.100.2, 192.0.2.7", "192.0.2.8"]
    replies = [client.get(SEARCH, headers={"X-Forwarded-For": chain}) for chain in chains]
    assert [reply.status_code for reply in replies] == [200, 429, third]
    assert 0 < int(replies[1].headers["Retry-After"]) <= 60


def test_no_address_is_stored(home, log_in):
    client = visit(home, "0.0.0.0")
    client.environ_base.update(ELSEWHERE)
    assert log_in(client, "searcher").get("/?q=xqzvk").status_code == 200
    assert not [path for path in home.rglob("*") if path.is_file() and b"192.0.2.7" in path.read_bytes()]


def test_only_an_upload_by_a_reviewer_may_be_large(home, log_in):
    client = visit(home, max_request_mb=1)
    body = {"data": b"x" * 1_000_001}
    assert client.post("/admin/glossary/import", **body).status_code == 413
    log_in(client, "reviewer")
    assert client.post("/admin/glossary", **body).status_code == 413
    assert client.post("/admin/glossary/import", **body).status_code == 303


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://example.org"}, {"Origin": "null"}]
)
def test_another_site_cannot_post(home, headers):
    assert visit(home).post("/logout", headers=headers).status_code == 403


def test_a_session_cannot_post_without_its_csrf_token(home, log_in):
    client = log_in(visit(home), "admin")
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    assert client.post("/account/tokens").status_code == 400
    assert client.get("/account").headers["Cache-Control"] == "no-store"

"""Signing in to a search server, and what happens when it fails."""

import ssl
import sys
from base64 import b64encode

import pytest
import trustme

from clir.errors import ClirError, UnavailableError
from clir.search.backends.base import Bool, Change, Record, Request, Term
from clir.search.backends.client import connect
from clir.search.backends.server import ServerBackend
from tests.support.proxy import Proxy

both_clients = pytest.mark.parametrize("disguise", [True, False], ids=["elasticsearch-client", "own-client"])


@pytest.fixture
def backend(proxy, search_prefix, disguise):
    proxy.disguise = disguise
    return ServerBackend(proxy.url, search_prefix)


def change(*ids):
    return Change("en", ids, [Record(id, id, "a", "a", "", [], 0) for id in ids])


def found(backend):
    return sorted(id for id, _ in backend.search([Request("en", Bool(), limit=100)])[0].hits)


@both_clients
def test_only_the_failed_part_of_a_bulk_is_sent_again(backend, proxy):
    proxy.fail_bulks = 2
    backend.apply([change(*range(1, 9))])
    assert [body.count(b'"_id"') for path, body in proxy.requests if path.endswith("/_bulk")] == [8, 4, 2]
    assert found(backend) == list(range(1, 9))


@both_clients
def test_a_repeated_action_cannot_undo_a_later_one(backend, proxy):
    proxy.fail_bulks = 1
    backend.apply([change(1), Change("en", [1], []), change(2)])
    assert found(backend) == [2]


@both_clients
def test_a_record_that_the_server_refuses_fails_the_write(backend, proxy):
    proxy.fail_bulks, proxy.bulk_status = 1, 400
    with pytest.raises(UnavailableError, match="answered 400"):
        backend.apply([change(1, 2)])


@both_clients
def test_a_busy_server_is_asked_again_but_not_for_ever(backend, proxy):
    proxy.reject = 2
    backend.apply([change(1)])
    proxy.reject = 2
    assert found(backend) == [1]
    proxy.reject = 100
    with pytest.raises(UnavailableError, match=r"429.*queue is full"):
        found(backend)


@both_clients
def test_a_dead_server_is_an_error_until_it_is_back(backend, proxy):
    for expected in ([], [1]):  # before the first connection, and after it
        proxy.stop()
        for call in (lambda: found(backend), lambda: backend.apply([change(1)]), backend.indexes):
            with pytest.raises(UnavailableError, match=f"{proxy.url} cannot be reached.*refused"):
                call()
        proxy.start()
        assert found(backend) == expected
        backend.apply([change(1)])


@both_clients
@pytest.mark.parametrize("fault", [{"timed_out": True}, {"_shards": {"total": 2, "successful": 1, "failed": 1}}])
def test_a_partial_answer_is_an_error_and_not_a_short_list(backend, proxy, fault):
    backend.apply([change(1)])
    proxy.rewrite = lambda path, reply: {"responses": [reply["responses"][0] | fault]}
    with pytest.raises(UnavailableError, match="a part of the index"):
        found(backend)


def test_a_closed_index_is_an_error_and_not_empty(search_url, search_prefix):
    backend = ServerBackend(search_url, search_prefix)
    backend.apply([change(1)])
    connect(search_url).call("indices.close", index=f"{search_prefix}.en")
    with pytest.raises(UnavailableError, match="closed"):
        found(backend)
    assert backend.indexes() == ["en"]


def test_a_prefix_does_not_see_a_longer_one(search_url, search_prefix):
    ServerBackend(search_url, search_prefix).apply([change(1)])
    assert ServerBackend(search_url, search_prefix.rpartition("-")[0]).indexes() == []


def test_a_query_of_a_thousand_terms_is_taken(search_url, search_prefix):
    backend = ServerBackend(search_url, search_prefix)
    backend.apply([change(1)])
    query = Bool([Term("terms", (word,)) for word in ["a", *map(str, range(999))]])
    assert backend.search([Request("en", query, count=True)])[0].count == 1


@both_clients
def test_a_password_or_an_api_key_signs_in_and_is_never_shown(proxy, disguise):
    proxy.disguise, proxy.authorization = disguise, "Basic " + b64encode("ann:sécret/@".encode()).decode()
    assert connect(proxy.url.replace("//", "//ann:s%C3%A9cret%2F%40@")).call("info")["version"]
    proxy.authorization = "ApiKey a2V5"
    assert connect(proxy.url, "a2V5\n").call("info")["version"]
    for arguments in ([proxy.url.replace("//", "//ann:hunter2@")], [proxy.url, "hunter2"]):
        with pytest.raises(UnavailableError, match=r"401.*password") as raised:
            connect(*arguments)
        assert "hunter2" not in str(raised.value)


@both_clients
def test_a_private_certificate_is_trusted_only_with_its_ca_file(search_url, tmp_path, disguise):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    (tmp_path / "junk.pem").write_text("junk")
    with Proxy(search_url, tls) as proxy:
        proxy.disguise = disguise
        assert connect(proxy.url, ca_file=tmp_path / "ca.pem").call("info")["version"]
        with pytest.raises(UnavailableError, match="certificate verify failed"):
            connect(proxy.url)
        with pytest.raises(ClirError, match=r"none\.pem does not exist"):
            connect(proxy.url, ca_file=tmp_path / "none.pem")
        with pytest.raises(ClirError, match="certificate"):
            connect(proxy.url, ca_file=tmp_path / "junk.pem")


@pytest.mark.parametrize(
    "url", ["{}", "ftp://ann:hunter2@{}", "http://ann:hunter2/x@{}", "http://ann:2#hunter2@{}", ""]
)
def test_a_malformed_url_is_explained_without_being_shown(proxy, url):
    with pytest.raises(ClirError, match="must look like") as raised:
        connect(url.format(f"127.0.0.1:{proxy.port}"))
    assert "hunter2" not in str(raised.value)


def test_another_kind_of_server_and_a_missing_extra_are_named(proxy, monkeypatch):
    proxy.disguise, proxy.version = False, {"distribution": "opensearch", "number": "3.5.0"}
    proxy.rewrite = lambda path, reply: "It works!"
    with pytest.raises(UnavailableError, match="neither Elasticsearch"):
        connect(proxy.url)
    proxy.rewrite = lambda path, reply: {"version": proxy.version}
    monkeypatch.setitem(sys.modules, "opensearchpy", None)
    with pytest.raises(ClirError, match=r"pip install '\.\[opensearch\]'"):
        connect(proxy.url)

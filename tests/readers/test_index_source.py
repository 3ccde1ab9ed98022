import base64
import secrets

import pytest

from clir.errors import ClirError
from clir.search.backends.client import connect
from indexer.readers import server
from indexer.readers.sources import Problem, ReadOptions, read

TEXTS = {f"a{n}": f"記事 {n}" for n in range(7)}


@pytest.fixture(scope="module")
def name(search_url):
    """The start of two indexes' names: one of articles, and one of notes of which the second has no text."""
    client, name = connect(search_url), f"clir-test-{secrets.token_hex(6)}"
    contents = {
        "articles": {key: {"Title": "News", "body": {"plain": text}} for key, text in TEXTS.items()},
        "notes": {"a0": {"id": 5, "body": {"plain": "Note"}}, "blank": {"size": 1}},
    }
    for index, records in contents.items():
        actions = [line for key, record in records.items() for line in ({"index": {"_id": key}}, record)]
        client.call("bulk", index=f"{name}-{index}", body=actions, refresh=True)
    yield name
    for index in contents:
        client.call("indices.delete", index=f"{name}-{index}")


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(server, "PAGE", 3)


def reading(url):
    return read([url], ReadOptions(text_columns=("body.plain",)))


@pytest.mark.parametrize("as_elasticsearch", [True, False])
def test_every_hit_is_read_and_nothing_is_written(proxy, name, as_elasticsearch):
    proxy.disguise = as_elasticsearch
    url = f"{proxy.url}/{name}-articles"
    found = list(reading(url))
    assert {item.id: item.text for item in found} == TEXTS
    assert {(item.title, item.source) for item in found} == {("News", url)}
    assert {path for path, _ in proxy.requests} == {"/", f"/{name}-articles/_search", "/_search/scroll"}


def test_a_hit_with_no_text_is_reported_by_its_id(proxy, name):
    note, problem = reading(f"{proxy.url}/{name}-notes")
    assert (note.id, note.metadata) == ("a0", {"id": 5})
    assert "'blank'" in problem.reason


def test_the_indexes_of_a_pattern_are_separate_sources(proxy, name):
    found = [item for item in reading(f"{proxy.url}/{name}-*") if not isinstance(item, Problem)]
    assert len({item.source for item in found if item.id == "a0"}) == 2


@pytest.mark.parametrize("index", ["absent", "absent-*"])
def test_an_index_that_does_not_exist_is_reported(proxy, name, index):
    [problem] = reading(f"{proxy.url}/{name}-{index}")
    assert "404" in problem.reason


def test_a_password_is_sent_but_never_shown(proxy, name):
    proxy.authorization = f"Basic {base64.b64encode(b'ann:s3cret').decode()}"
    right, wrong = (
        list(reading(f"{proxy.url}/{name}-articles".replace("//", f"//ann:{password}@")))
        for password in ("s3cret", "s3cret2")
    )
    assert (len(right), "401" in wrong[0].reason) == (len(TEXTS), True)
    assert "s3cret" not in repr(right + wrong)


def test_the_source_has_an_api_key_of_its_own(proxy, name, monkeypatch):
    proxy.authorization = "ApiKey key"
    monkeypatch.setenv("CLIR_SEARCH_API_KEY", "key")
    assert "401" in next(reading(f"{proxy.url}/{name}-articles")).reason
    monkeypatch.setenv("CLIR_SOURCE_API_KEY", "key")
    assert len(list(reading(f"{proxy.url}/{name}-articles"))) == len(TEXTS)


def test_a_server_that_stops_in_mid_read_is_reported(proxy, name):
    results = reading(f"{proxy.url}/{name}-articles")
    next(results)
    proxy.stop()
    *rest_of_page, problem = results
    assert (len(rest_of_page), "cannot be reached" in problem.reason) == (2, True)


def test_a_missing_shard_is_not_taken_for_the_end(proxy, name):
    broken = {"_shards": {"total": 2, "successful": 1, "failed": 1}, "hits": {"hits": []}}
    proxy.rewrite = lambda path, reply: reply | broken if path == "/_search/scroll" else reply
    assert "shards" in list(reading(f"{proxy.url}/{name}-articles"))[-1].reason


@pytest.mark.parametrize("url", ["http://127.0.0.1", "http://127.0.0.1/", "http://ann:s3c/ret@127.0.0.1/articles"])
def test_a_url_with_no_index_or_an_unescaped_password_is_refused_at_once(url):
    with pytest.raises(ClirError, match="must name a search index") as refusal:
        reading(url)
    assert "s3c" not in str(refusal.value)

"""The index on an Elasticsearch or OpenSearch server, where `en` is called `PREFIX.en`.

A prefix holds no dot, so one installation never sees the indexes of another.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import orjson

from clir.search.backends import dsl
from clir.search.backends.base import Change, Reply, Request
from clir.search.backends.client import Client, ServerError, complete, connect, refusal, retrying
from clir.search.backends.dsl import Json

_BULK_BYTES = 5_000_000
_REMOVAL_DOCUMENTS = 10_000
_SEARCH_SECONDS = 15
_WRITE_SECONDS = 120
_WRITE_ATTEMPTS = 8
_PASSING = (429, 502, 503, 504)
_MISSING = "index_not_found_exception"
_SEARCH_PARTS = (
    "status error timed_out _shards hits.total hits.hits._score hits.hits.fields hits.hits.sort aggregations"
)
_SEARCH_FILTER = ",".join(["error", *(f"responses.{part}" for part in _SEARCH_PARTS.split())])


class ServerBackend:
    def __init__(self, url: str, prefix: str, api_key: str | None = None, ca_file: Path | None = None) -> None:
        self._connection = url, api_key, ca_file
        self._prefix = f"{prefix}."

    @cached_property
    def _client(self) -> Client:
        return connect(*self._connection)

    def search(self, requests: Sequence[Request]) -> list[Reply]:
        if not requests:
            return []
        body = b"".join(
            _lines({"index": self._prefix + request.index}, dsl.search_body(request)) for request in requests
        )
        client = self._client

        def attempt() -> list[Reply]:
            found = client.call("msearch", body=body, filter_path=_SEARCH_FILTER, seconds=_SEARCH_SECONDS, attempts=1)
            return [_reply(client.address, *pair) for pair in zip(requests, found["responses"], strict=True)]

        return retrying(3, _PASSING)(attempt)

    def apply(self, changes: Iterable[Change]) -> None:
        writers: dict[str, _Writer] = {}
        for change in changes:
            if change.remove or change.add:
                if change.index not in writers:
                    writers[change.index] = _Writer(self._client, self._prefix + change.index)
                writers[change.index].write(change)
        for writer in writers.values():
            writer.publish()

    def indexes(self) -> list[str]:
        names = self._client.call("indices.get_alias", index=f"{self._prefix}*")
        return sorted(name.removeprefix(self._prefix) for name in names)

    def drop(self, index: str) -> None:
        try:
            self._client.call("indices.delete", index=self._prefix + index)
        except ServerError as error:
            if error.kind != _MISSING:
                raise


def _reply(address: str, request: Request, response: Json) -> Reply:
    if "error" in response:
        error = refusal(address, response["status"], response)
        if error.kind == _MISSING:
            return Reply()
        raise error
    found = complete(address, response).get("hits", {})
    hits = [
        (hit["fields"]["id"][0], float(hit["sort"][0] if request.newest_first else hit["_score"]))
        for hit in found.get("hits", ())
    ]
    buckets = response["aggregations"]["tags"]["buckets"] if request.facets else ()
    count = found["total"]["value"] if request.count else 0
    return Reply(hits, count, {bucket["key"]: bucket["doc_count"] for bucket in buckets})


def _lines(*objects: Json) -> bytes:
    return b"".join(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE) for value in objects)


class _Writer:
    """One call's changes to one index."""

    def __init__(self, client: Client, index: str) -> None:
        self._client, self._index = client, index
        self._exists = bool(client.call("indices.exists", index=index))
        # Only the last action on a record is kept, so that repeating the failed part of a bulk cannot reorder two.
        self._actions: dict[int, bytes] = {}
        self._size = 0
        self._unpublished: set[int] | None = None
        """Documents whose passages a query cannot see yet; unknown at first, since an earlier call may have failed."""

    def write(self, change: Change) -> None:
        if self._exists and change.remove:
            self._remove(change.remove)
        if change.add and not self._exists:
            self._create()
        for record in change.add:
            self._queue(record.id, _lines({"index": {"_id": str(record.id)}}, dsl.source(record)))
        if self._index.endswith("-passages") and self._unpublished is not None:
            self._unpublished.update(record.document for record in change.add)

    def publish(self) -> None:
        if self._exists:
            self._send()
            self._persist("indices.refresh")
            self._unpublished = set()

    def _create(self) -> None:
        try:
            self._persist("indices.create", body=dsl.index_definition(self._client.opensearch_version))
        except ServerError as error:
            if error.kind != "resource_already_exists_exception":
                raise
        self._exists = True

    def _remove(self, documents: Sequence[int]) -> None:
        if not self._index.endswith("-passages"):  # a record's id is then its document
            for document in documents:
                self._queue(document, _lines({"delete": {"_id": str(document)}}))
            return
        if self._unpublished is None or not self._unpublished.isdisjoint(documents):
            self.publish()
        for start in range(0, len(documents), _REMOVAL_DOCUMENTS):
            query = {"terms": {"document": list(documents[start : start + _REMOVAL_DOCUMENTS])}}
            # A conflict is a passage that this call has already removed.
            self._persist("delete_by_query", body={"query": query, "conflicts": "proceed"})

    def _queue(self, record: int, action: bytes) -> None:
        self._actions[record] = action
        self._size += len(action)
        if self._size >= _BULK_BYTES:
            self._send()

    def _send(self) -> None:
        if self._actions:
            retrying(_WRITE_ATTEMPTS, _PASSING)(self._bulk)
        self._size = 0

    def _bulk(self) -> None:
        """Send the actions, and keep those that failed."""
        body = b"".join(self._actions.values())
        reply = self._call("bulk", body=body, filter_path="errors,error,items.*._id,items.*.status,items.*.error")
        failed = [result for item in reply["items"] for result in item.values() if "error" in result]
        self._actions = {int(result["_id"]): self._actions[int(result["_id"])] for result in failed}
        if failed:
            worst = min(failed, key=lambda result: result["status"] in _PASSING)
            raise refusal(self._client.address, worst["status"], worst)

    def _persist(self, method: str, **arguments: object) -> None:
        retrying(_WRITE_ATTEMPTS, _PASSING)(lambda: complete(self._client.address, self._call(method, **arguments)))

    def _call(self, method: str, **arguments: object) -> Json:
        reply: Json = self._client.call(method, index=self._index, seconds=_WRITE_SECONDS, attempts=1, **arguments)
        return reply

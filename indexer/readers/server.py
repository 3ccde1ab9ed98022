"""An existing Elasticsearch or OpenSearch index, read and never written."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from clir.documents.options import ReadOptions
from clir.errors import ClirError
from clir.search.backends.client import Client, connect
from indexer.readers.file import File, Problem, Results
from indexer.readers.json import documents

PAGE = 500
_KEEP_ALIVE = "15m"  # the longest that indexing one page may take


def read(url: str, source: str, options: ReadOptions) -> Results:
    """`source` is `url` without its credentials. A hit's place in the scroll stands for its line."""
    server, _, index = url.rstrip("/").rpartition("/")
    index = unquote(index)
    # Not in ReadOptions, which may be stored with a job.
    api_key, ca_file = os.environ.get("CLIR_SOURCE_API_KEY"), os.environ.get("CLIR_SOURCE_CA_FILE")
    try:
        client = connect(server, api_key, Path(ca_file) if ca_file else None)
        with closing(client.official):
            for number, hit in enumerate(_hits(client, index), 1):
                # The indexes of a pattern may each have a document 1.
                file = File(f"{source}/{hit['_index']}" if {"*", ","} & {*index} else source, options)
                for item in documents(file, iter([(number, {"_id": hit["_id"]} | hit["_source"])])):
                    yield (
                        replace(item, reason=f"_id {hit['_id']!r}: {item.reason}")
                        if isinstance(item, Problem)
                        else item
                    )
    except ClirError as error:
        yield Problem(source, None, str(error))


def _hits(client: Client, index: str) -> Iterator[dict[str, Any]]:
    """A scroll, since it is the one snapshot that both servers offer under the same call."""
    first_page = {"size": PAGE, "sort": ["_doc"]}
    reply = client.call("search", index=index, scroll=_KEEP_ALIVE, allow_no_indices=False, body=first_page)
    try:
        while True:
            shards, hits = reply["_shards"], reply["hits"]["hits"]
            if shards["successful"] < shards["total"] or reply["timed_out"]:
                raise ClirError("some shards of the index did not answer, so it was not read to its end")
            if not hits:
                return
            if any("_source" not in hit for hit in hits):
                raise ClirError("the index does not keep its documents' _source, so there is nothing to read")
            yield from hits
            reply = client.call("scroll", body={"scroll_id": reply["_scroll_id"], "scroll": _KEEP_ALIVE})
    finally:
        with suppress(ClirError, KeyError):  # it expires by itself
            client.call("clear_scroll", seconds=5, attempts=1, body={"scroll_id": reply["_scroll_id"]})

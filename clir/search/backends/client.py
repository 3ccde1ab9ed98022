"""One way to call Elasticsearch or OpenSearch, each through its official client."""

from __future__ import annotations

import logging
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

from clir.errors import ClirError, UnavailableError

_GREETING_SECONDS = 5
_CONNECTIONS = 32
_HINTS = {401: "check the user name and password, or the API key", 403: "the account lacks a privilege"}


class ServerError(UnavailableError):
    """A call that failed. `status` is the HTTP status, or 0 if none came, and `kind` the server's type of error."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


def refusal(address: str, status: int, body: Any) -> ServerError:
    """The error in a reply, or in one item of a bulk or multi-search reply."""
    error = body.get("error") if isinstance(body, Mapping) else None
    error = error if isinstance(error, Mapping) else {}
    cause = (error.get("root_cause") or [error])[0]
    detail = _HINTS.get(status) or ": ".join(str(cause[key]) for key in ("type", "reason") if cause.get(key))
    message = f"the search server at {address} answered {status}" + (f" ({_one_line(detail)})" if detail else "")
    return ServerError(message, status, cause.get("type", ""))


def complete(address: str, reply: Any) -> Any:
    """The reply, unless it covers only a part of the index, which a server still reports as a success."""
    if reply.get("timed_out") or reply.get("failures") or reply.get("_shards", {}).get("failed"):
        raise ServerError(f"the search server at {address} timed out or failed on a part of the index", 503)
    return reply


def retrying(attempts: int, statuses: tuple[int, ...]) -> Retrying:
    """Repeats a call that fails with one of these statuses, after about 0.1 s, 0.2 s, 0.4 s and so on."""
    return Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, ServerError) and error.status in statuses),
        stop=stop_after_attempt(attempts),
        wait=wait_exponential(multiplier=0.1, max=10) + wait_random(0, 0.1),
        reraise=True,
    )


@dataclass(frozen=True, slots=True)
class Client:
    address: str
    """The URL without its credentials, fit for a message."""
    opensearch_version: int | None
    """The major version, or None for Elasticsearch."""
    official: Any

    def call(self, method: str, *, seconds: float = 60, attempts: int = 4, **arguments: Any) -> Any:
        """Call a method that both clients have, such as `search` or `indices.create`, and return the reply's JSON.

        Only a 429 is tried again: the server has then done nothing, so even a scroll is safe to repeat.
        """
        send = self._elasticsearch if self.opensearch_version is None else self._opensearch
        return retrying(attempts, (429,))(send, method, seconds, arguments)

    def _elasticsearch(self, method: str, seconds: float, arguments: Mapping[str, Any]) -> Any:
        import elasticsearch

        try:
            return attrgetter(method)(self.official.options(request_timeout=seconds))(**arguments).body
        except elasticsearch.ApiError as error:
            raise refusal(self.address, error.meta.status, error.body) from error
        except elasticsearch.TransportError as error:
            raise self._unreachable(error.errors[0] if error.errors else error) from error

    def _opensearch(self, method: str, seconds: float, arguments: Mapping[str, Any]) -> Any:
        import opensearchpy

        try:
            return attrgetter(method)(self.official)(request_timeout=seconds, **arguments)
        except opensearchpy.ConnectionError as error:
            raise self._unreachable(error.info) from error
        except opensearchpy.TransportError as error:
            raise refusal(self.address, int(error.status_code), error.info) from error
        except opensearchpy.SerializationError as error:
            raise self._unreachable("its reply is not JSON") from error

    def _unreachable(self, cause: object) -> ServerError:
        cause = getattr(cause, "__cause__", None) or cause
        return ServerError(f"the search server at {self.address} cannot be reached ({_one_line(cause)})")


def connect(url: str, api_key: str | None = None, ca_file: Path | None = None) -> Client:
    """Ask the server what it is, and choose the client. The URL may hold a user name and password."""
    import elasticsearch

    address, credentials = _split(url)
    options: dict[str, Any] = {"headers": _authorisation(credentials, api_key), "max_retries": 0}
    if ca_file and address.startswith("https:"):
        if not ca_file.is_file():
            raise ClirError(f"the search server's CA file {ca_file} does not exist")
        options["ca_certs"] = str(ca_file)
    for name in ("elastic_transport", "opensearch"):  # they log a traceback for each failure that is raised here
        logging.getLogger(name).setLevel(logging.ERROR)

    client = Client(address, None, elasticsearch.Elasticsearch(address, connections_per_node=_CONNECTIONS, **options))
    try:
        client.call("info", seconds=_GREETING_SECONDS)
    except ServerError as error:
        reply = error.__cause__
        if isinstance(reply, elasticsearch.UnsupportedProductError):
            client.official.close()
            return _connect_opensearch(address, reply.body, options)
        # An Elasticsearch account may use its indexes without the right to ask about the cluster.
        if not (isinstance(reply, elasticsearch.AuthorizationException) and "x-elastic-product" in reply.meta.headers):
            raise
    return client


def _connect_opensearch(address: str, greeting: Any, options: Mapping[str, Any]) -> Client:
    version = greeting.get("version") if isinstance(greeting, Mapping) else None
    if not isinstance(version, Mapping) or version.get("distribution") != "opensearch":
        raise UnavailableError(f"the server at {address} is neither Elasticsearch 8 or later nor OpenSearch")
    try:
        from opensearchpy import OpenSearch
    except ImportError:
        raise ClirError(
            f"the server at {address} is OpenSearch, which needs an extra: run `pip install '.[opensearch]'` "
            "in clir's source folder"
        ) from None
    major = int(version["number"].partition(".")[0])
    return Client(address, major, OpenSearch(address, pool_maxsize=_CONNECTIONS, **options))


def _split(url: str) -> tuple[str, str | None]:
    """The address with its port spelt out, and `user:password`."""
    problem = ClirError(
        "the search server's URL must look like https://user:password@host:9200, "
        "with any of / ? # @ in the password percent-encoded"
    )
    try:
        parts = urlsplit(url.strip())
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        raise problem from None
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.path + parts.query + parts.fragment:
        raise problem
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    credentials = f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}", credentials


def _authorisation(credentials: str | None, api_key: str | None) -> dict[str, str]:
    if credentials and api_key:
        raise ClirError("give the search server either an API key or a user name and password, not both")
    if credentials:
        return {"authorization": f"Basic {b64encode(credentials.encode()).decode()}"}
    if api_key and not (api_key.isascii() and api_key.strip().isprintable()):
        raise ClirError("the search server's API key must be its encoded form, on one line")
    return {"authorization": f"ApiKey {api_key.strip()}"} if api_key else {}


def _one_line(cause: object) -> str:
    return " ".join(str(cause).split())[:300]

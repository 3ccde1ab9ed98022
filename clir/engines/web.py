"""The one HTTP policy of all web engines: time-outs, retries, and errors that never hold a key."""

from __future__ import annotations

import email.utils
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from clir.engines.base import Candidate, Config, Limits, RefusedError
from clir.errors import UnavailableError
from clir.text.languages import Pair

if TYPE_CHECKING:
    import httpx

    from clir.app import Clir

ATTEMPTS = 4
FIRST_WAIT = 0.5
LONGEST_WAIT = 20
"""Seconds. An engine that asks for a longer wait is paused instead, and the work goes on without it."""
HOPELESS_PAUSE = 300
"""Seconds, after a wrong key or a spent quota."""


class BusyError(RefusedError):
    """Worth another try."""


class WebEngine(ABC):
    address: str
    """Unless the operator gives a URL."""
    limits: Limits

    def __init__(self, app: Clir, config: Config) -> None:
        self.config = config
        self.name = config.name
        self._timeout = app.settings.engine_timeout

    @abstractmethod
    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        """One call to the service, within its limits."""

    def offered_pairs(self) -> list[Pair]:
        """Empty if the service is taken to translate between any two languages."""
        return []

    def version(self, pair: Pair) -> str | None:
        options = self.config.options
        if options.get("pairs") and str(pair) not in options["pairs"]:
            return None
        return f"{options.get('url', '')} {options.get('model', '')}"

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        try:
            return [Candidate(self.name, text.strip()) for text in self.request(texts, pair)]
        except (LookupError, TypeError, AttributeError, ValueError):
            raise UnavailableError("its reply is not a translation; check its URL") from None

    @property
    def key(self) -> str:
        if not (self.config.key and self.config.key.isascii() and self.config.key.isprintable()):
            raise RefusedError(f"set {self.config.key_variable} to its key", HOPELESS_PAUSE)
        return self.config.key

    def is_busy(self, response: httpx.Response) -> bool:
        return response.status_code in (408, 429) or response.is_server_error

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        """The reply's JSON."""
        import tenacity

        back_off = tenacity.wait_exponential(FIRST_WAIT) + tenacity.wait_random(0, FIRST_WAIT)

        def wait(state: Any) -> float:
            return float(state.outcome.exception().pause or back_off(state))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, BusyError) and e.pause <= LONGEST_WAIT),
            wait=wait,
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            reraise=True,
        )
        url = (self.config.options.get("url") or self.address).rstrip("/").removesuffix(path) + path
        return retrying(self._send, method, url, arguments).json()

    @cached_property
    def _client(self) -> httpx.Client:
        import httpx

        return httpx.Client(timeout=httpx.Timeout(self._timeout, connect=min(self._timeout, 5)))

    def _send(self, method: str, url: str, arguments: dict[str, Any]) -> httpx.Response:
        import httpx

        try:
            response = self._client.request(method, url, **arguments)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise BusyError(f"it cannot be reached ({self._quoted(str(error))})") from None
        except httpx.TimeoutException:  # not tried again: the service may have done the work, and will bill it
            raise UnavailableError(f"no reply in {self._timeout:g} seconds") from None
        except httpx.HTTPError as error:
            raise UnavailableError(f"the connection failed ({type(error).__name__})") from None
        if response.is_success:
            return response
        message = f"HTTP {response.status_code}: {self._quoted(response.text) or response.reason_phrase}"
        if self.is_busy(response):
            raise BusyError(message, _retry_after(response.headers.get("Retry-After", "")))
        raise RefusedError(message, HOPELESS_PAUSE if response.status_code in (401, 403, 456) else 0)

    def _quoted(self, text: str) -> str:
        """Some services repeat the key in their complaint."""
        return " ".join((text.replace(self.config.key, "[key]") if self.config.key else text)[:200].split())


def _retry_after(header: str) -> float:
    """Seconds, from either of the header's two forms."""
    if header.isdecimal():
        return float(header)
    date = email.utils.parsedate_tz(header)
    return max(email.utils.mktime_tz(date) - time.time(), 0) if date else 0

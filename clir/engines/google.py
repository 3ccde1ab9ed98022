"""Google Cloud Translation, Basic (v2)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clir.engines.base import Limits
from clir.engines.web import WebEngine
from clir.text.languages import Pair

if TYPE_CHECKING:
    import httpx

_CODES = {"zh": "zh-CN"}


class Google(WebEngine):
    address = "https://translation.googleapis.com"
    limits = Limits(texts=128, characters=15_000)  # 100 KB, at up to 6 bytes of JSON for a character

    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        source, target = (_CODES.get(code, code) for code in pair)
        body = {"q": texts, "source": source, "target": target, "format": "text"}  # the default is HTML
        # In a header, the key stays out of the logs of proxies and HTTP libraries.
        reply = self.call("POST", "/language/translate/v2", json=body, headers={"X-goog-api-key": self.key})
        return [each["translatedText"] for each in reply["data"]["translations"]]

    def is_busy(self, response: httpx.Response) -> bool:
        return super().is_busy(response) or "User Rate Limit Exceeded" in response.text  # it comes as a 403

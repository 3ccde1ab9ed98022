"""LibreTranslate."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Limits
from clir.engines.web import WebEngine
from clir.text.languages import Pair

_CODES = {"no": "nb"}
_OURS = {"nb": "no", "zh-Hans": "zh"}
"""Newer servers list Chinese as zh-Hans, but all versions take zh."""


class LibreTranslate(WebEngine):
    address = "http://localhost:5000"
    limits = Limits(texts=25, characters=2000)  # each server sets its own; small calls also end within the time-out

    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        source, target = (_CODES.get(code, code) for code in pair)
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        if self.config.key:
            body["api_key"] = self.key
        translated = self.call("POST", "/translate", json=body)["translatedText"]
        return [translated] if isinstance(translated, str) else translated

    def offered_pairs(self) -> list[Pair]:
        return [
            Pair(_OURS.get(source["code"], source["code"]), _OURS.get(target, target))
            for source in self.call("GET", "/languages")
            for target in source["targets"]
        ]

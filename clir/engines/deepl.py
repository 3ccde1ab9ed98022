"""DeepL API v2."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Limits
from clir.engines.web import WebEngine
from clir.text.languages import Pair

_SOURCES = {"no": "NB"}
_TARGETS = _SOURCES | {"en": "EN-US", "pt": "PT-BR", "zh": "ZH-HANS"}


class DeepL(WebEngine):
    limits = Limits(texts=50, characters=20_000)  # 128 KiB, at up to 6 bytes of JSON for a character

    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        self.address = "https://api-free.deepl.com" if self.key.endswith(":fx") else "https://api.deepl.com"
        body = {
            "text": texts,
            "source_lang": _SOURCES.get(pair.source, pair.source.upper()),
            "target_lang": _TARGETS.get(pair.target, pair.target.upper()),
        }
        reply = self.call("POST", "/v2/translate", json=body, headers={"Authorization": f"DeepL-Auth-Key {self.key}"})
        return [each["text"] for each in reply["translations"]]

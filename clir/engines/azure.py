"""Azure AI Translator v3."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Limits
from clir.engines.web import WebEngine
from clir.text.languages import Pair

_CODES = {"zh": "zh-Hans", "no": "nb", "sr": "sr-Cyrl"}


class Azure(WebEngine):
    address = "https://api.cognitive.microsofttranslator.com"
    limits = Limits(texts=1000, characters=25_000)  # 50,000, where a character beyond U+FFFF counts twice

    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        source, target = (_CODES.get(code, code) for code in pair)
        headers = {"Ocp-Apim-Subscription-Key": self.key}
        if region := self.config.options.get("region"):
            headers["Ocp-Apim-Subscription-Region"] = region
        parameters = {"api-version": "3.0", "from": source, "to": target}
        body = [{"Text": text} for text in texts]
        reply = self.call("POST", "/translate", params=parameters, json=body, headers=headers)
        return [each["translations"][0]["text"] for each in reply]

"""Apertium's rule-based translators, through their server APY."""

from __future__ import annotations

from collections.abc import Sequence

from clir.engines.base import Limits
from clir.engines.web import WebEngine
from clir.text.languages import Pair


class Apertium(WebEngine):
    address = "http://localhost:2737"
    limits = Limits(texts=1)  # a sentence is far below the length at which APY silently cuts a text

    def request(self, texts: Sequence[str], pair: Pair) -> Sequence[str]:
        form = {"langpair": "|".join(pair), "q": texts[0], "markUnknown": "no", "format": "txt"}  # the default is HTML
        return [" ".join(self.call("POST", "/translate", data=form)["responseData"]["translatedText"].split())]

    def offered_pairs(self) -> list[Pair]:
        import langcodes

        listed = self.call("GET", "/listPairs")["responseData"]
        codes = [(each["sourceLanguage"], each["targetLanguage"]) for each in listed]
        return [Pair(*map(langcodes.standardize_tag, pair)) for pair in codes if "_" not in "".join(pair)]

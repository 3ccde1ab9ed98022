"""Loopback servers that speak the translation services' protocols, with their documented limits and errors."""

import html
import json
import logging
import threading

import pytest
from werkzeug import Request, Response
from werkzeug.exceptions import HTTPException, abort
from werkzeug.serving import make_server

from clir.translation import setup

KEY = "s3cret-k3y"


def reply(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, content_type="application/json")


def require(condition, status, message):
    if not condition:
        abort(reply({"error": message}, status))


class Service:
    """Answers from `says`, by text or by (text, target language), and otherwise with `otherwise(text)`."""

    def __init__(self, says=None):
        self.says = dict(says or {})
        self.otherwise = lambda text: ""
        self.batches = []
        self.script = []
        """Responses to give first."""
        self.open = threading.Event()
        """Replies wait for it."""
        self.open.set()
        self.drop = 0
        self.languages = []
        self.calls = 0
        self._server = make_server("127.0.0.1", 0, Request.application(self._handle), threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def heard(self):
        return [text for batch in self.batches for text in batch]

    def stop(self):
        self.open.set()
        self._server.shutdown()
        self._server.server_close()

    def _handle(self, request):
        if request.path == "/languages":
            return reply(self.languages)
        self.calls += 1
        if self.script:
            return self.script.pop(0)
        protocols = {
            "/v2/translate": self._deepl,
            "/language/translate/v2": self._google,
            "/translate": self._azure if "api-version" in request.args else self._libretranslate,
            "/v1/chat/completions": self._chat,
        }
        try:
            require(request.method == "POST" and request.path in protocols, 404, "not found")
            return reply(protocols[request.path](request, request.get_json()))
        except HTTPException as error:
            return error.get_response()

    def _translate(self, texts, target):
        self.batches.append(texts)
        self.open.wait(30)
        found = [self.says.get((text, target)) or self.says.get(text) or self.otherwise(text) for text in texts]
        return found[: len(found) - self.drop]

    def _deepl(self, request, body):
        given = request.headers.get("Authorization")
        require(given == f"DeepL-Auth-Key {KEY}", 403, f"Wrong key: {given}")
        require(len(request.data) <= 128 * 1024, 413, "Request too large")
        require(len(body["text"]) <= 50, 400, "Too many texts")
        require(body["target_lang"] not in ("EN", "PT") and "-" not in body["source_lang"], 400, "Bad language")
        return {"translations": [{"text": text} for text in self._translate(body["text"], body["target_lang"])]}

    def _google(self, request, body):
        given = request.headers.get("X-goog-api-key") or request.args.get("key")
        require(given == KEY, 400, f"API key not valid: {given}")
        require(len(body["q"]) <= 128 and len(request.data) <= 100_000, 400, "Too many text segments")
        escape = str if body.get("format") == "text" else html.escape
        texts = self._translate(body["q"], body["target"])
        return {"data": {"translations": [{"translatedText": escape(text)} for text in texts]}}

    def _azure(self, request, body):
        given = request.headers.get("Ocp-Apim-Subscription-Key")
        require(given == KEY and request.args["api-version"] == "3.0", 401, {"code": 401000, "message": given})
        texts = [each["Text"] for each in body]
        require(len(texts) <= 1000 and len("".join(texts).encode("utf-16-le")) <= 100_000, 400, {"code": 400077})
        target = request.args["to"]
        return [{"translations": [{"text": text, "to": target}]} for text in self._translate(texts, target)]

    def _libretranslate(self, request, body):
        require(body.get("api_key", KEY) == KEY, 403, f"Invalid API key {body.get('api_key')}")
        return {"translatedText": self._translate(body["q"], body["target"])}

    def _chat(self, request, body):
        given = request.headers.get("Authorization", f"Bearer {KEY}")
        require(given == f"Bearer {KEY}", 401, {"message": f"Incorrect API key provided: {given}"})
        require(body["model"] == "polyglot" and body["temperature"] == 0, 400, "No such model")
        (text,) = self._translate([body["messages"][-1]["content"]], None)
        return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}


@pytest.fixture
def add_service(app, monkeypatch):
    """Start a service, and add an engine for it to `app`, or to the application given as `to`."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    monkeypatch.setattr("clir.engines.web.FIRST_WAIT", 0.001)
    started = []

    def add(says=None, kind="libretranslate", to=None, **options):
        started.append(service := Service(says))
        options = {"chat": {"model": "polyglot"}}.get(kind, {}) | options
        config = setup.add(to or app, kind, url=service.url, **options)
        monkeypatch.setenv(config.key_variable, KEY)
        return service

    yield add
    for service in started:
        service.stop()

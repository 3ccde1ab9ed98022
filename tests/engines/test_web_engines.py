import email.utils
import logging
import time

import pytest
from werkzeug import Response

from clir.app import Clir
from clir.text.languages import Pair
from clir.translation import routes
from tests.support.translation_services import KEY, reply

JA_EN = Pair("ja", "en")
KINDS = ["deepl", "google", "azure", "libretranslate", "chat"]


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def service(add_service, kind):
    return add_service({"犬": "dog", "猫": "cat"}, kind, budget=10**7)


def ask(app, kind, *texts, pair=JA_EN):
    replies, failure = app.translator.roster.route_named(kind, pair).answers(texts)
    return [each.text for each in replies.values()], failure


def test_replies_come_in_order(app, service, kind):
    assert ask(app, kind, "犬", "猫") == (["dog", "cat"], "")


def test_markup_stays_as_typed(app, service, kind):
    typed = "Type &lt;b&gt; for R&D <script>"
    service.otherwise = str
    assert ask(app, kind, typed) == ([typed], "")


@pytest.mark.parametrize("kind", KINDS[:4])
@pytest.mark.parametrize("texts", [[f"犬{n}" for n in range(1100)], [f"{n}" + "𠮷" * 590 for n in range(110)]])
def test_large_batches_are_split_within_the_limits(app, service, kind, texts):
    service.otherwise = lambda text: text[:5]
    assert ask(app, kind, *texts) == ([text[:5] for text in texts], "")
    assert 1 < len(service.batches) < len(texts)


@pytest.mark.parametrize("status", [408, 429, 500, 503, 529])
def test_a_busy_service_is_tried_again(app, service, kind, status):
    service.script = [reply({}, status), reply({}, status)]
    assert ask(app, kind, "犬") == (["dog"], "")


@pytest.mark.parametrize("status", [400, 401, 403, 413, 456])
def test_a_refusal_is_not_tried_again_or_charged(app, service, kind, status):
    service.script = [reply({"message": "No."}, status)]
    assert f"HTTP {status}" in ask(app, kind, "犬")[1]
    assert service.calls == 1
    assert app.translator.roster.statuses()[0].characters == 0


@pytest.mark.parametrize("kind", ["google"])
def test_googles_rate_limit_is_tried_again_but_not_its_daily_limit(app, service, kind):
    service.script = [reply({"error": {"message": "User Rate Limit Exceeded"}}, 403)]
    assert ask(app, kind, "犬") == (["dog"], "")
    service.script = [reply({"error": {"message": "Daily Limit Exceeded"}}, 403)]
    assert "Daily Limit" in ask(app, kind, "猫")[1]


@pytest.mark.parametrize("kind", ["deepl"])
def test_retry_after_is_honoured(app, service, kind, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": staticmethod(waits.append)}))
    date = email.utils.formatdate(time.time() + 15, usegmt=True)
    service.script = [reply({}, 429, {"Retry-After": "7"}), reply({}, 429, {"Retry-After": date})]
    assert ask(app, kind, "犬") == (["dog"], "")
    assert waits[0] == 7
    assert 1 < waits[1] <= 15


@pytest.mark.parametrize("kind", ["deepl"])
def test_a_long_retry_after_pauses_the_engine_instead_of_the_caller(app, service, kind):
    service.script = [reply({}, 429, {"Retry-After": "3600"})]
    assert "HTTP 429" in ask(app, kind, "犬")[1]
    assert "HTTP 429" in ask(app, kind, "犬")[1]
    assert service.calls == 1


@pytest.mark.parametrize("kind", ["libretranslate"])
def test_an_engine_that_keeps_failing_is_paused_and_then_recovers(app, service, kind):
    service.script = [reply({}, 400)] * routes.FAILURES_BEFORE_PAUSE
    for _ in range(10):
        assert ask(app, kind, "犬")[1]
    assert service.calls == routes.FAILURES_BEFORE_PAUSE
    app.translator.roster.route_named(kind, JA_EN).legs[0].paused_until = 0
    assert ask(app, kind, "犬") == (["dog"], "")
    assert app.translator.roster.statuses()[0].problem == ""


@pytest.mark.parametrize("response", [Response("<html>Sign in</html>"), reply({"ok": 1}), reply([None]), reply(None)])
def test_a_reply_of_another_shape_is_a_clear_failure(app, service, kind, response):
    service.script = [response]
    assert ask(app, kind, "犬") == ([], f"{kind} failed: its reply is not a translation; check its URL")


def test_a_wrong_key_appears_in_no_error_log_or_table(app, service, kind, monkeypatch, caplog, home):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(f"CLIR_{kind.upper()}_KEY", "wr0ng-k3y")
    failure = ask(app, kind, "犬")[1]
    assert "[key]" in failure
    assert "wr0ng-k3y" not in failure + caplog.text + repr(app.translator.roster.statuses())
    assert not any(b"wr0ng-k3y" in file.read_bytes() for file in home.glob("clir.db*"))


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_missing_key_names_its_variable(app, service, kind, monkeypatch):
    monkeypatch.delenv(f"CLIR_{kind.upper()}_KEY")
    assert f"set CLIR_{kind.upper()}_KEY" in ask(app, kind, "犬")[1]
    assert service.calls == 0


@pytest.mark.parametrize("kind", ["azure"])
def test_a_redirect_does_not_carry_the_key_elsewhere(app, service, kind, add_service):
    elsewhere = add_service()
    service.script = [reply({}, 307, {"Location": f"{elsewhere.url}/translate?api-version=3.0&key={KEY}"})]
    assert "HTTP 307" in ask(app, kind, "犬")[1]
    assert elsewhere.calls == 0


@pytest.mark.parametrize("kind", ["libretranslate"])
def test_a_silent_service_times_out_and_is_asked_once(home, service, kind):
    service.open.clear()
    assert "no reply in 0.2 seconds" in ask(Clir(home, engine_timeout=0.2), kind, "犬")[1]
    assert service.calls <= 1


@pytest.mark.parametrize("kind", ["libretranslate"])
def test_a_stopped_service_cannot_be_reached(app, service, kind):
    service.stop()
    assert "cannot be reached" in ask(app, kind, "犬")[1]


@pytest.mark.parametrize(
    ("kind", "code"), [("deepl", "ZH-HANS"), ("google", "zh-CN"), ("azure", "zh-Hans"), ("libretranslate", "zh")]
)
def test_chinese_is_named_as_each_service_names_it(app, service, kind, code):
    service.says["dog", code] = "狗"
    assert ask(app, kind, "dog", pair=Pair("en", "zh")) == (["狗"], "")


@pytest.mark.parametrize("kind", ["chat"])
def test_a_chat_models_thoughts_and_unfinished_replies_are_dropped(app, service, kind):
    service.says["犬"] = "<think>\nAn animal.\n</think>\n\ndog"
    assert ask(app, kind, "犬") == (["dog"], "")
    service.script = [reply({"choices": [{"message": {"content": "The do"}, "finish_reason": "length"}]})]
    assert ask(app, kind, "犬") == ([""], "")

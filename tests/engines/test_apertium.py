"""Against Apertium's real server, from the Debian packages apertium-apy and apertium-eng-spa."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from benchmarks.servers import free_port, listens
from clir.text.languages import Pair
from clir.translation import setup

MODES = Path("/usr/share/apertium/modes")
EN_ES = Pair("en", "es")
# APY has no option for its address, and would listen on all.
ON_LOOPBACK = """
import functools, tornado.tcpserver as tcp, apertium_apy.apy as apy
tcp.TCPServer.bind = functools.partialmethod(tcp.TCPServer.bind, address="127.0.0.1")
apy.main()
"""


@pytest.fixture(scope="module")
def apy(tmp_path_factory):
    if not (Path("/usr/bin/apertium-apy").exists() and (MODES / "eng-spa.mode").exists()):
        pytest.skip("apertium-apy and apertium-eng-spa are not installed")
    port = free_port()
    command = ["/usr/bin/python3", "-c", ON_LOOPBACK, "--port", str(port), "--timeout", "60", MODES]
    folder = tmp_path_factory.mktemp("apy")
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True) as server:
        while not listens(port):
            assert server.poll() is None
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
        os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture
def translate(app, apy):
    setup.add(app, "apertium", url=apy)
    return lambda text, pair=EN_ES: app.translator.attempt([text], pair, kind="text", engine="apertium")[0].text


def test_its_pairs_are_found_when_it_is_added(app, translate):
    assert app.translator.roster.named("apertium").options["pairs"] == ["en-es", "es-en"]
    assert not app.translator.has_engines(Pair("en", "ja"))


def test_it_translates_both_ways(translate):
    assert translate("The house is red.") == "La casa es roja."
    assert translate("La casa es roja.", EN_ES.reverse) == "The house is red."


def test_unknown_words_and_markup_come_back_unmarked(translate):
    assert translate("The blorfle is <b> & red.").startswith("El blorfle es <b> & ")


def test_a_long_text_is_not_cut(translate):
    text = " ".join(f"The house number {n} is red and the garden behind it is very green." for n in range(100, 130))
    assert all(str(n) in translate(text) for n in (100, 129))


def test_a_pair_that_it_lacks_is_a_clear_failure(app, apy):
    setup.add(app, "apertium", url=apy, pairs=[Pair("en", "fr")])
    (outcome,) = app.translator.attempt(["The house is red."], Pair("en", "fr"), kind="text")
    assert "HTTP 400" in outcome.reason
    assert "not installed" in outcome.reason

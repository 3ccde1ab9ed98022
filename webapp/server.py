"""The portal under waitress, until a signal stops it."""

from __future__ import annotations

import errno
import logging
import signal
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress import create_server, wasyncore
from waitress.channel import HTTPChannel

from clir.app import Clir
from clir.console import say
from clir.errors import ClirError, UnavailableError
from clir.settings import Settings
from clir.text.languages import Pair
from clir.text.sentences import sentence_spans
from indexer.crew import background_workers
from webapp.access.accounts import setup_path
from webapp.app import create_app
from webapp.bodies import limited_channel
from webapp.monitoring import RequestIds
from webapp.searching import Desk

GRACE_SECONDS = 8
"""For requests in progress to finish. Docker kills after 10."""


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ClirError(f"port {port} is in use: stop what is using it, or choose another with --port") from None
        raise ClirError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: Clir, listener: socket.socket) -> None:
    _log_with_request_ids()
    flask_app = create_app(app, listener.getsockname()[0])
    with background_workers(app):
        try:
            flask_app.extensions["monitor"].check()
        except UnavailableError as error:
            say(f"Searches will fail until this is mended: {error}")
        say(f"The portal is at {_address_of(listener)}")
        if path := setup_path(app.db):
            say(f"To make the first admin's account, open this link once: {_address_of(listener)}{path}")
        threading.Thread(target=_warm_the_rest, args=[app, flask_app.extensions["desk"]]).start()
        _run(flask_app, listener, app.settings)
        flask_app.extensions["desk"].notes.flush()


def _warm_the_rest(app: Clir, desk: Desk) -> None:
    """Searching works without these, but the first visitor should not wait for them to load."""
    with suppress(ClirError):
        desk.suggester.complete("zorb", "en")
        for text, pair in (("Good morning.", Pair("en", "ja")), ("朝の電車です。", Pair("ja", "en"))):
            app.translator.translate([text], pair, kind="sentence", store=False)  # as a sentence, to no web engine
        sentence_spans("One. Two.")


def _log_with_request_ids() -> None:
    logging.getLogger("webapp").setLevel(logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    for handler in logging.getLogger().handlers:
        handler.addFilter(RequestIds())
        handler.setFormatter(logging.Formatter("%(request)s%(message)s"))


def _run(flask_app: Flask, listener: socket.socket, settings: Settings) -> None:
    sockets: dict[int, Any] = {}
    server = create_server(
        flask_app,
        sockets,
        sockets=[listener],
        threads=settings.web_threads,
        connection_limit=500,
        clear_untrusted_proxy_headers=False,  # the guards decide whom to believe, and must see them to do so
        ident="clir",
    )
    server.channel_class = limited_channel(flask_app, settings)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    while not stop.is_set():
        wasyncore.loop(0.2, use_poll=True, map=sockets, count=1)
    server.del_channel()
    listener.close()
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(_is_busy, sockets.values())) and time.monotonic() < deadline:
        wasyncore.loop(0.05, use_poll=True, map=sockets, count=1)
    wasyncore.close_all(sockets)


def _is_busy(channel: object) -> bool:
    return isinstance(channel, HTTPChannel) and bool(channel.request or channel.requests or channel.total_outbufs_len)

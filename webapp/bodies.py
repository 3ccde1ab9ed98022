"""waitress stores a whole request body before the application sees it. This stops one that would only be refused."""

from __future__ import annotations

import copy
from contextlib import suppress

from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from clir.errors import UnavailableError
from clir.settings import Settings
from webapp.access.guards import largest_body_mb

_SLACK = 2
"""A body of up to this many times `max_request_mb` is read, so that its sender gets the application's own reply."""


def limited_channel(flask_app: Flask, settings: Settings) -> type[HTTPChannel]:
    always_read = _SLACK * settings.max_request_mb * 10**6

    class Parser(HTTPRequestParser):
        adj: Adjustments

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            allowed = always_read
            if self.chunked or self.content_length > allowed:
                headers = {name: self.headers[name] for name in ("COOKIE", "AUTHORIZATION") if name in self.headers}
                environ = {"PATH_INFO": self.path, "REQUEST_METHOD": self.command}
                environ |= {f"HTTP_{name}": value for name, value in headers.items()}
                with suppress(UnavailableError), flask_app.test_request_context(environ_overrides=environ):
                    allowed = max(allowed, largest_body_mb(settings) * 10**6)
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = allowed + 1

    class Channel(HTTPChannel):
        parser_class = Parser

    return Channel

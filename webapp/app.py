"""The Flask application."""

from __future__ import annotations

import functools
import zlib
from pathlib import Path

from flask import Flask, request

from clir.app import Clir
from webapp import access, admin, errors, languages, messages, monitoring
from webapp.api import finding, keeping, operations  # noqa: F401  (importing a module of views registers its routes)
from webapp.portal import area, document, search  # noqa: F401
from webapp.searching import Desk

_PACKAGE = Path(__file__).parent


def create_app(clir_app: Clir | None = None, host: str = "127.0.0.1") -> Flask:
    """`host` is the address that the server listens on, which decides whether searching needs a log-in."""
    app = clir_app or Clir()
    in_wheel = _PACKAGE / "templates"
    flask_app = _Flask(__name__, template_folder=in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "templates")
    flask_app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    flask_app.add_template_global(static)
    flask_app.add_template_global(messages.in_markup, "translated_message")
    flask_app.extensions["desk"] = Desk(app)
    monitoring.init_app(flask_app, app)  # first, so that a request has its id before a guard refuses it
    languages.init_app(flask_app)
    access.init_app(flask_app, app, host)
    errors.init_app(flask_app)
    flask_app.register_blueprint(area.blueprint)
    flask_app.register_blueprint(operations.blueprint)
    admin.init_app(flask_app)
    return flask_app


class _Flask(Flask):
    def get_send_file_max_age(self, filename: str | None) -> int | None:
        return 365 * 86400 if request.endpoint == "static" and "v" in request.args else None


def static(name: str) -> str:
    """An address that changes with the file, so that a browser need never ask twice."""
    return f"{request.script_root}/static/{name}?v={_checksum(name):x}"


@functools.cache
def _checksum(name: str) -> int:
    return zlib.crc32((_PACKAGE / "static" / name).read_bytes())

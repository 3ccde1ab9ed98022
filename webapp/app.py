"""The Flask application."""

from __future__ import annotations

from pathlib import Path

from flask import Flask

from clir.app import Clir
from webapp import access, admin, errors, languages
from webapp.portal import search

_PACKAGE = Path(__file__).parent


def create_app(clir_app: Clir | None = None, host: str = "127.0.0.1") -> Flask:
    """`host` is the address that the server listens on, which decides whether searching needs a log-in."""
    in_wheel = _PACKAGE / "templates"
    flask_app = Flask(__name__, template_folder=in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "templates")
    flask_app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    languages.init_app(flask_app)
    access.init_app(flask_app, clir_app or Clir(), host)
    errors.init_app(flask_app)
    flask_app.register_blueprint(search.blueprint)
    admin.init_app(flask_app)
    return flask_app

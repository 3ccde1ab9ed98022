"""Accounts, roles, and the guards that every request passes."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from clir.app import Clir


def init_app(flask_app: Flask, clir_app: Clir, host: str = "127.0.0.1") -> None:
    """`host` is the address that the server listens on."""
    from webapp.access import guards, limits, views, visitor  # not at the top: `clir --help` imports this package

    visitor.init_app(flask_app, clir_app)
    limits.init_app(flask_app)
    guards.init_app(flask_app, clir_app.settings, host)
    flask_app.register_blueprint(views.blueprint)

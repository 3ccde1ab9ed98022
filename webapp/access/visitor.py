"""Who is asking, and what they may do and see."""

from __future__ import annotations

import datetime
import functools
import secrets
from collections.abc import Callable
from typing import Any, NoReturn, ParamSpec, TypeVar

from flask import Flask, Request, abort, current_app, g, redirect, request, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_login import AnonymousUserMixin, LoginManager, UserMixin, current_user
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from clir.app import Clir
from clir.store import state
from clir.store.database import upsert
from clir.store.tables.state import state as shared
from webapp.access import collections, tokens
from webapp.access.accounts import ROLES, Account

P = ParamSpec("P")
R = TypeVar("R")
View = TypeVar("View", bound=Callable[..., Any])


class User(UserMixin):
    def __init__(self, account: Account, session: str | None) -> None:
        self.account = account
        self.name = account.name
        self.role = account.role
        self.session = session
        """None if the request came with an API token."""

    def get_id(self) -> str | None:
        return self.session

    def can(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class Anonymous(AnonymousUserMixin):
    account = session = role = None
    name = ""

    def can(self, role: str) -> bool:
        return False


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def clir() -> Clir:
    app: Clir = current_app.extensions["clir"]
    return app


def init_app(flask_app: Flask, app: Clir) -> None:
    flask_app.extensions["clir"] = app
    flask_app.secret_key = _secret_key(app)
    flask_app.session_interface = _Sessions()
    flask_app.config.update(
        SESSION_COOKIE_NAME="clir_session",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=datetime.timedelta(days=app.settings.session_days),
    )
    logins = LoginManager(flask_app)
    logins.session_protection = None  # it would tie a session to an address
    logins.anonymous_user = Anonymous
    logins.user_loader(_by_session)
    logins.request_loader(_by_token)


def _secret_key(app: Clir) -> str:
    """Made by whichever process starts first."""
    with app.db.write() as connection:
        insert = upsert(connection, shared).values(name="secret_key", value=secrets.token_hex(32))
        connection.execute(insert.on_conflict_do_nothing())
        return state.get(connection, "secret_key")


def _by_session(secret: str) -> User | None:
    account = tokens.owner(clir().db, secret)
    return User(account, secret) if account else None


def bearer_token() -> str | None:
    given = request.authorization
    return (given.token or "") if given and given.type == "bearer" else None


def _by_token(_request: Request) -> User | None:
    account = tokens.owner(clir().db, secret) if (secret := bearer_token()) else None
    return User(account, None) if account else None


def visible_collections() -> frozenset[int]:
    if "visible_collections" not in g:
        g.visible_collections = collections.visible_to(clir().db, current_user.account)
    return frozenset(g.visible_collections)


def ask_to_log_in() -> NoReturn:
    if request.method == "GET" and not request.path.startswith("/api/") and bearer_token() is None:
        abort(redirect(url_for("access.login", next=request.script_root + request.full_path.removesuffix("?"))))
    raise Unauthorized("Log in, or send a valid API token.", www_authenticate=WWWAuthenticate("bearer"))


def require(role: str) -> None:
    if not current_user.is_authenticated:
        ask_to_log_in()
    if not current_user.can(role):
        abort(403, f"This needs the role of {role}.")


def requires(role: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    def decorate(view: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(view)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
            require(role)
            return view(*args, **kwargs)

        return guarded

    return decorate


def open_to_all(view: View) -> View:
    """The view needs no log-in, even where searching does."""
    vars(view)["open_to_all"] = True
    return view


def is_marked(mark: str) -> bool:
    """Whether the request's view has the decorator of this name."""
    return hasattr(current_app.view_functions.get(request.endpoint or ""), mark)

"""Logging in and out, the set-up link, and one's own account."""

from __future__ import annotations

import datetime
import re

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_login import current_user, login_user, logout_user
from limits import parse

from clir.errors import ClirError
from webapp.access import accounts, limits, tokens
from webapp.access.guards import check_csrf_token
from webapp.access.visitor import User, clir, open_to_all, require
from webapp.messages import in_words

blueprint = Blueprint("access", __name__)

_ATTEMPTS = parse("30/5minutes")
_OWN_PATH = re.compile(r"/(?![/\\])[^\0-\x1f\x7f]*")


@blueprint.app_template_filter()
def moment(seconds: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC)


def _start_session(account: accounts.Account) -> None:
    secret = tokens.start_session(clir().db, account, clir().settings.session_days)
    session.clear()
    session.permanent = True
    login_user(User(account, secret))
    del session["_id"]  # a hash of the address, for a protection that is switched off


def _check_password(name: str, password: str) -> accounts.Account | None:
    limits.count(_ATTEMPTS, "passwords")
    return accounts.authenticate(clir().db, name, password)


def _too_many_attempts() -> str:
    return str(_("Too many wrong passwords. Try again in %(count)s minutes.", count=accounts.ATTEMPT_SECONDS // 60))


@blueprint.route("/login", methods=["GET", "POST"])
@open_to_all
def login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("access/login.html")
    check_csrf_token()
    try:
        account = _check_password(request.form.get("name", ""), request.form.get("password", ""))
    except accounts.ThrottledError:
        page = render_template("access/login.html", error=_too_many_attempts())
        return page, 429, {"Retry-After": str(accounts.ATTEMPT_SECONDS)}
    if account is None:
        return render_template("access/login.html", error=_("The name or the password is wrong.")), 401
    _start_session(account)
    wanted = request.args.get("next", "")
    return redirect(wanted if _OWN_PATH.fullmatch(wanted) else request.script_root + "/", 303)


@blueprint.post("/logout")
@open_to_all
def logout() -> ResponseReturnValue:
    if current_user.session:
        tokens.end_session(clir().db, current_user.session)
    logout_user()
    session.clear()
    return redirect(request.script_root + "/", 303)


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
@open_to_all
def setup(token: str) -> ResponseReturnValue:
    if not accounts.is_setup_token(clir().db, token):
        abort(404, _("This set-up link has been used or replaced."))
    if request.method != "POST":
        return render_template("access/setup.html")
    check_csrf_token()
    try:
        _start_session(
            accounts.set_up(clir().db, token, request.form.get("name", ""), request.form.get("password", ""))
        )
    except ClirError as error:
        return render_template("access/setup.html", error=in_words(error)), 400
    return redirect(url_for("admin.home"), 303)


def _require_session() -> None:
    """A leaked API token must not be able to make more of itself."""
    require("searcher")
    if not current_user.session:
        abort(403, "An API token can't manage its account.")


@blueprint.get("/account")
def account(new_token: str | None = None) -> ResponseReturnValue:
    _require_session()
    return render_template(
        "access/account.html", tokens=tokens.of(clir().db, current_user.account), new_token=new_token
    )


@blueprint.post("/account/password")
def change_password() -> ResponseReturnValue:
    _require_session()
    try:
        if (checked := _check_password(current_user.name, request.form.get("old", ""))) is None:
            raise ClirError(_("The current password is wrong."))
        accounts.set_password(clir().db, checked.name, request.form.get("password", ""))
    except ClirError as error:
        flash(_too_many_attempts() if isinstance(error, accounts.ThrottledError) else in_words(error), "error")
    else:
        _start_session(checked)
        flash(_("Your password is changed, and your other sessions are ended."))
    return redirect(url_for(".account"), 303)


@blueprint.post("/account/tokens")
def change_tokens() -> ResponseReturnValue:
    _require_session()
    try:
        if (revoked := request.form.get("revoke", type=int)) is None:
            return account(tokens.create(clir().db, current_user.account, request.form.get("label", "").strip()))
        tokens.revoke(clir().db, current_user.account, revoked)
    except ClirError as error:
        flash(in_words(error), "error")
    return redirect(url_for(".account"), 303)

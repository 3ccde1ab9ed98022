"""Accounts and their roles."""

from __future__ import annotations

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_login import current_user

from clir.errors import ClirError
from webapp.access import accounts
from webapp.access.visitor import clir, requires
from webapp.admin.area import blueprint


@blueprint.get("/people")
@requires("admin")
def people() -> ResponseReturnValue:
    return render_template("admin/people.html", people=accounts.everyone(clir().db))


@blueprint.post("/people")
@requires("admin")
def add_person() -> ResponseReturnValue:
    accounts.add(clir().db, *(request.form.get(field, "") for field in ("name", "password", "role")))
    flash(_("Saved."))
    return redirect(url_for(".people"), 303)


@blueprint.post("/people/change")
@requires("admin")
def change_person() -> ResponseReturnValue:
    with clir().db.read() as connection:
        account = accounts.named(connection, request.form.get("name", ""))
    if account.id == current_user.account.id:
        raise ClirError(_("Another admin has to change your account."))
    if "remove" in request.form:
        accounts.remove(clir().db, account.name)
    else:
        accounts.set_role(clir().db, account.name, request.form.get("role", ""))
    flash(_("Saved."))
    return redirect(url_for(".people"), 303)

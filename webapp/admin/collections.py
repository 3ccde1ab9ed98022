"""How far each collection's documents have come, and who may see them."""

from __future__ import annotations

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.documents.stages import by_collection
from webapp.access import accounts
from webapp.access.collections import allow_web_engines, listed, restrict
from webapp.access.visitor import clir, requires
from webapp.admin.area import blueprint


@blueprint.get("/collections")
@requires("admin")
def collections() -> ResponseReturnValue:
    db = clir().db
    counts = sorted(by_collection(clir()), key=lambda standing: -standing.documents)
    people = [account for account in accounts.everyone(db) if account.role != "admin"]
    return render_template("admin/collections.html", collections=listed(db), counts=counts, people=people)


@blueprint.post("/collections")
@requires("admin")
def change_collection() -> ResponseReturnValue:
    form = request.form
    restrict(clir().db, form.get("name", ""), form.getlist("member") if "private" in form else None)
    allow_web_engines(clir().db, form.get("name", ""), "web_engines" in form)
    flash(_("Saved."))
    return redirect(url_for(".collections"), 303)

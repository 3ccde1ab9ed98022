"""Frequent queries that found nothing."""

from __future__ import annotations

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from clir.review import missed
from clir.translation.cache import ensure
from webapp.access.visitor import clir
from webapp.admin.area import back, blueprint, chosen_pair, document_languages


@blueprint.get("/missed")
def missed_queries() -> ResponseReturnValue:
    targets = document_languages() or clir().settings.reading_languages
    return render_template("admin/missed.html", queries=missed.frequent(clir()), targets=targets)


@blueprint.post("/missed/translate")
def translate_missed() -> ResponseReturnValue:
    """Open the query for review, whether or not an engine has translated it."""
    query = request.form.get("query", "").strip()
    if (pair := chosen_pair()) is None or not 0 < len(query) <= missed.LONGEST_QUERY:
        abort(400, "A query and two languages are needed.")
    with clir().db.write() as connection:
        translation_id = ensure(connection, pair, query, "query")
    return redirect(url_for(".review", translation_id=translation_id), 303)


@blueprint.post("/missed/dismiss")
def dismiss_missed() -> ResponseReturnValue:
    missed.forget(clir(), request.form.get("query", ""), request.form.get("source_lang", ""))
    return back()

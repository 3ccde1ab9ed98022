"""The glossary page."""

from __future__ import annotations

import functools
from typing import Any

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.errors import ClirError
from clir.lexicon import glossary_files
from clir.lexicon.terms import KINDS, Term
from clir.review import missed
from clir.text.normalise import normalise
from webapp.access.limits import takes_uploads
from webapp.access.visitor import clir
from webapp.admin.area import back, blueprint, chosen_pair, complain, download, languages, take_upload

PAGE = 100


@blueprint.get("/glossary")
def glossary() -> ResponseReturnValue:
    """The address may fill in the form for a new term."""
    sought, kind = normalise(request.args.get("q", "")).strip(), request.args.get("show")
    terms = [
        term
        for term in clir().glossary.current().terms
        if (not kind or term.kind == kind) and (not sought or sought in normalise(f"{term.source}\n{term.target}"))
    ]
    page = max(1, request.args.get("page", 1, type=int))
    return render_template(
        "admin/glossary.html",
        terms=terms[(page - 1) * PAGE : page * PAGE],
        total=len(terms),
        page=page,
        more=len(terms) > page * PAGE,
        languages=languages(),
    )


@blueprint.post("/glossary")
def add_term() -> ResponseReturnValue:
    form = request.form
    kind: Any = form.get("kind", "preferred")
    if kind not in KINDS:
        abort(400, "There is no such kind of term.")
    try:
        if (pair := chosen_pair()) is None:
            raise ClirError(_("Choose two different languages."))
        term = Term(pair, form.get("source", ""), form.get("target", ""), kind, form.get("note", ""))
        clir().glossary.add(term)
    except ClirError as error:
        complain(error)
        return glossary(), 400  # type: ignore[return-value]
    missed.forget(clir(), form.get("missed") or term.source, pair.source)
    flash(_("The term is saved. It applies from the next search."))
    return redirect(url_for(".glossary", source_lang=pair.source, target_lang=pair.target), 303)


@blueprint.post("/glossary/remove")
def remove_term() -> ResponseReturnValue:
    wanted = request.form.get("id", type=int)
    for term in clir().glossary.current().terms:
        if term.id == wanted:
            clir().glossary.remove(term.id)
            flash(_("Removed: %(source)s → %(target)s", source=term.source[:100], target=term.target[:100]))
    return back()


@blueprint.post("/glossary/import")
@takes_uploads
def import_terms() -> ResponseReturnValue:
    count = take_upload(functools.partial(glossary_files.import_terms, clir().glossary))
    flash(_("Terms imported: %(count)s", count=count))
    return redirect(url_for(".glossary"), 303)


@blueprint.get("/glossary/export")
def export_terms() -> ResponseReturnValue:
    return download(glossary_files.as_units(clir().glossary.current().terms), "glossary")

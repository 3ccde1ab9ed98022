"""What reviewers have decided: the history with its undo, the blind results, and the memory as a file."""

from __future__ import annotations

import functools

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.review import decisions, memory, statistics
from clir.review.diff import diff
from webapp.access.limits import takes_uploads
from webapp.access.visitor import clir
from webapp.admin.area import back, blueprint, download, languages, reviewer, take_upload
from webapp.admin.queue import PAGE, done, view


@blueprint.get("/history")
def history() -> ResponseReturnValue:
    found = decisions.history(clir().db, reviewer().visible, before=request.args.get("before", type=int), size=PAGE + 1)
    more = found[PAGE - 1].id if len(found) > PAGE else None
    return render_template("admin/history.html", reviews=found[:PAGE], more=more, diff=diff, languages=languages())


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    """After a single undo the reviewer sees that translation again, to decide afresh."""
    made = decisions.undo(clir(), reviewer(), request.form.getlist("review", type=int)[:PAGE])
    done(_("Undone."), [], (one.pair for one in made))
    if len(made) == 1 and "reopen" in request.form:
        return redirect(url_for(".review", translation_id=made[0].translation_id, **view()), 303)  # type: ignore[arg-type]
    return back()


@blueprint.get("/blind")
def blind() -> ResponseReturnValue:
    return render_template("admin/blind.html", results=statistics.blind_results(clir().db, reviewer().visible))


@blueprint.get("/memory/export")
def export_memory() -> ResponseReturnValue:
    return download(memory.approved(clir().db, None, reviewer().visible), "memory")


@blueprint.post("/memory/import")
@takes_uploads
def import_memory() -> ResponseReturnValue:
    count = take_upload(functools.partial(memory.import_memory, clir(), reviewer()))
    flash(_("Translations imported: %(count)s", count=count))
    return redirect(url_for(".history"), 303)

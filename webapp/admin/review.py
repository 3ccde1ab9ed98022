"""The screen on which one translation is judged."""

from __future__ import annotations

from typing import Any, get_args

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.errors import ClirError, NotFoundError
from clir.review import queue
from clir.review.case import open_case
from clir.review.decisions import Action, ConflictError, Decision, decide
from clir.review.diff import diff
from clir.review.preview import preview
from clir.review.visibility import LARGEST_ID, fetch
from webapp.access.visitor import clir
from webapp.admin.area import blueprint, reviewer
from webapp.admin.queue import done, read_place, view, wanted, written
from webapp.messages import in_words


def _screen(translation_id: int, **extra: Any) -> str:
    case = open_case(clir(), reviewer(), translation_id)
    place = queue.Place(bool(case.suggestions), case.row.priority, case.row.id)
    return render_template("admin/review.html", case=case, view=view(), place=written(place), diff=diff, **extra)


def _preview(translation_id: int, text: str) -> Any:
    me = reviewer()
    with clir().db.read() as connection:
        row = fetch(connection, translation_id, me.visible)
    return preview(clir(), row, text, me.visible)


@blueprint.get("/review/<int:translation_id>")
def review(translation_id: int) -> ResponseReturnValue:
    return _screen(translation_id)


@blueprint.post("/review/<int:translation_id>/preview")
def preview_results(translation_id: int) -> ResponseReturnValue:
    """The part of the screen that a script refreshes as the reviewer types."""
    return render_template("admin/preview.html", preview=_preview(translation_id, request.form.get("text", "")))


@blueprint.post("/review/<int:translation_id>")
def judge(translation_id: int) -> ResponseReturnValue:
    form = request.form
    action: Any = form.get("action")
    if "pick" in form:  # without a script
        return _screen(translation_id, edits=form.get("edits"))
    if action == "preview":
        return _screen(translation_id, preview=_preview(translation_id, form.get("text", "")), edits=form.get("edits"))
    if action != "skip":
        if action == "import" or action not in get_args(Action):
            abort(400, "There is no such action.")
        seen = [number for number in form.getlist("suggestion", type=int)[:1000] if abs(number) <= LARGEST_ID]
        decision = Decision(
            translation_id,
            form.get("edits", -1, type=int),
            action,
            form.get("text", ""),
            form.get("rank") or None,
            seen,
        )
        try:
            made = decide(clir(), reviewer(), decision)
        except ConflictError:
            return _screen(translation_id, conflict=True), 409
        except NotFoundError:
            raise
        except ClirError as error:
            return _screen(translation_id, error=in_words(error), edits=form.get("edits")), 400
        messages = {
            "approve": _("Approved."),
            "reject": _("Rejected."),
            "rank": _("Rank saved."),
            "dismiss": _("Suggestions dismissed."),
        }
        done(messages[action], [made.id], [made.pair])
    following = queue.page(clir().db, wanted(), reviewer().visible, read_place(form.get("place")), 2)
    for item in following:
        if item.row.id != translation_id:
            return redirect(url_for(".review", translation_id=item.row.id, **view()), 303)  # type: ignore[arg-type]
    return redirect(url_for(".home", **view()), 303)  # type: ignore[arg-type]

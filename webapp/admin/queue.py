"""The review queue, and approving in bulk."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import fields

from flask import abort, current_app, flash, render_template, request, session
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.errors import ClirError
from clir.review import queue
from clir.review.decisions import Decision, decide_all
from clir.review.visibility import LARGEST_ID
from clir.text.languages import Pair
from webapp.access.visitor import clir
from webapp.admin.area import back, blueprint, complain, reviewer

PAGE = 50
_LONGEST_FILTER = 200


def view() -> dict[str, str]:
    """The filters and the blind mode, which every link between the queue and its items carries along."""
    names = [*(field.name for field in fields(queue.Filter)), "blind"]
    given = {name: value[:_LONGEST_FILTER] for name in names if (value := request.args.get(name, "").strip())}
    if given.get("state", "waiting") not in queue.STATES:
        abort(400, "There is no such state.")
    return {name: value for name, value in given.items() if not (name == "engine" and "blind" in given)}


def wanted() -> queue.Filter:
    return queue.Filter(**{name: value for name, value in view().items() if name != "blind"})


def written(place: queue.Place) -> str:
    return f"{place.suggested:d}_{place.priority!r}_{place.id}"


def read_place(text: str | None) -> queue.Place | None:
    if not text:
        return None
    try:
        suggested, priority, number = text.split("_")
        place = queue.Place(suggested == "1", float(priority), int(number))
    except ValueError:
        abort(400, "That is no place in the queue.")
    return place if math.isfinite(place.priority) and abs(place.id) <= LARGEST_ID else None


def done(message: str, reviews: list[int], pairs: Iterable[str]) -> None:
    """Offer the next page's reader an undo, and let the selector learn."""
    flash(message)
    session["undo"] = reviews
    for pair in set(pairs):
        current_app.extensions["learner"].reviewed(Pair.parse(pair))


@blueprint.get("/")
def home() -> ResponseReturnValue:
    db, me = clir().db, reviewer()
    items = queue.page(db, wanted(), me.visible, read_place(request.args.get("after")), PAGE + 1)
    return render_template(
        "admin/queue.html",
        items=items[:PAGE],
        more=written(items[PAGE - 1].place) if len(items) > PAGE else None,
        view=view(),
        pairs=queue.values(db, "pair", me.visible),
        engines=queue.values(db, "engine", me.visible),
    )


@blueprint.post("/approve")
def approve_all() -> ResponseReturnValue:
    try:
        chosen = [value.split(":") for value in request.form.getlist("item")[:PAGE]]
        decisions = [Decision(int(number), int(edits), "approve") for number, edits in chosen]
    except ValueError:
        abort(400, "An item is its id and its number of edits.")
    if not decisions:
        raise ClirError(_("Select the translations to approve."))
    if made := decide_all(clir(), reviewer(), decisions):
        message = _("Translations approved: %(count)s", count=len(made))
        done(message, [one.id for one in made], (one.pair for one in made))
    if len(made) < len(decisions):
        complain(_("Left out, because they had changed meanwhile: %(count)s", count=len(decisions) - len(made)))
    return back()

"""What the admin area's pages share. Every one of them is closed to all but reviewers and admins."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable
from typing import IO

from flask import Blueprint, abort, current_app, flash, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_login import current_user

from clir.errors import ClirError, NotFoundError
from clir.lexicon import exchange
from clir.lexicon.exchange.unit import Report, Unit
from clir.review.decisions import Reviewer
from clir.text.languages import Pair, language_code
from webapp.access.visitor import clir, require, visible_collections
from webapp.errors import as_http
from webapp.messages import in_words

blueprint = Blueprint("admin", __name__, url_prefix="/admin")

_PROBLEMS_SHOWN = 5
_LONGEST_MESSAGE = 200
"""Messages travel in a cookie, which holds 4 KB."""


@blueprint.before_request
def admit() -> None:
    require("reviewer")
    if any("\0" in value for values in request.values.listvalues() for value in values):
        abort(400, "A field has a NUL character.")


@blueprint.errorhandler(ClirError)
def explain(error: ClirError) -> ResponseReturnValue:
    """A form that fails goes back to its page with the reason."""
    if request.method == "POST" and not isinstance(error, NotFoundError):
        complain(error)
        return back()
    return current_app.handle_http_exception(as_http(error))


def complain(error: ClirError | str) -> None:
    flash(in_words(error)[:_LONGEST_MESSAGE], "error")


def back() -> ResponseReturnValue:
    came_from = request.referrer or ""
    return redirect(came_from if came_from.startswith(request.host_url) else url_for("admin.home"), 303)


def reviewer() -> Reviewer:
    visible = None if current_user.can("admin") else visible_collections()
    return Reviewer(current_user.name, visible, blind=bool(request.args.get("blind")))


def document_languages() -> list[str]:
    """Of the collections that the reviewer may see, the commonest first."""
    counts = clir().vocabulary.snapshot().counts(visible_collections())
    return sorted(counts, key=lambda lang: -counts[lang].documents)


def languages() -> list[str]:
    return list(dict.fromkeys([*clir().settings.languages, *document_languages()]))


def chosen_pair() -> Pair | None:
    """From a form's two menus, if they are filled in."""
    codes = [request.values.get(name, "") for name in ("source_lang", "target_lang")]
    if not any(codes):
        return None
    if not all(codes) or (pair := Pair(*map(language_code, codes))).source == pair.target:
        raise ClirError(_("Choose two different languages."))
    return pair


def take_upload(load: Callable[[IO[bytes], str, Pair | None, Report], int]) -> int:
    """Import the form's file, and tell the reviewer of rows that were left out."""
    if not (file := request.files.get("file")):
        raise ClirError(_("Choose a file."))
    problems = 0

    def report(problem: str) -> None:
        nonlocal problems
        problems += 1
        if problems <= _PROBLEMS_SHOWN:
            complain(problem)

    count = load(file.stream, file.filename or "", chosen_pair(), report)
    if problems > _PROBLEMS_SHOWN:
        complain(_("Rows left out: %(count)s", count=problems))
    return count


def download(units: Iterable[Unit], name: str) -> ResponseReturnValue:
    form = request.args.get("format", "csv")
    data = io.BytesIO(exchange.written(units, form))
    return send_file(data, "application/octet-stream", as_attachment=True, download_name=f"{name}.{form}")

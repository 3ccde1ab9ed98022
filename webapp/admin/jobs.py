"""Uploading files, and following the jobs that index them."""

from __future__ import annotations

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from clir.documents.collections import DEFAULT
from clir.documents.options import ReadOptions
from clir.documents.stages import STAGES
from clir.errors import ClirError
from clir.text.languages import language_code
from indexer import jobs as indexer_jobs
from indexer.submit import submit_files
from webapp.access.collections import listed
from webapp.access.limits import takes_uploads
from webapp.access.visitor import clir, requires
from webapp.admin.area import back, blueprint, languages

PROBLEMS_SHOWN = 200
_COMMANDS = {"cancel": indexer_jobs.cancel, "resume": indexer_jobs.resume, "retry": indexer_jobs.retry}


@blueprint.get("/jobs")
@requires("admin")
def jobs() -> ResponseReturnValue:
    recent = indexer_jobs.recent(clir(), limit=20)
    return render_template("admin/jobs.html", jobs=recent, collections=listed(clir().db), languages=languages())


@blueprint.post("/jobs")
@takes_uploads
@requires("admin")
def upload() -> ResponseReturnValue:
    form = request.form
    if not (files := [(file.filename, file.stream) for file in request.files.getlist("file") if file.filename]):
        raise ClirError(_("Choose a file."))
    if (until := form.get("until", STAGES[-1])) not in STAGES:
        abort(400, "There is no such stage.")
    submit_files(
        clir(),
        files,
        collection=form.get("collection", "").strip() or DEFAULT,
        until=until,
        options=ReadOptions(lang=language_code(form["lang"]) if form.get("lang") else None),
    )
    return redirect(url_for(".jobs"), 303)


@blueprint.get("/jobs/<int:job_id>")
@requires("admin")
def job(job_id: int) -> ResponseReturnValue:
    start = min(max(0, request.args.get("start", 0, type=int)), 10**9)
    return render_template(
        "admin/job.html",
        job=indexer_jobs.get(clir(), job_id),
        problems=indexer_jobs.problems(clir(), job_id, limit=PROBLEMS_SHOWN, offset=start),
        start=start,
    )


@blueprint.post("/jobs/<int:job_id>")
@requires("admin")
def control_job(job_id: int) -> ResponseReturnValue:
    if (command := _COMMANDS.get(request.form.get("command", ""))) is None:
        abort(400, "There is no such command.")
    command(clir(), job_id)
    return back()

"""`clir jobs`."""

from __future__ import annotations

import dataclasses
import time
from typing import TYPE_CHECKING

import click

from clir.console import pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir
    from indexer.jobs import Job

_job_argument = click.argument("job_id", metavar="JOB", type=int)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
detach_option = click.option("--detach", is_flag=True, help="Leave the job to the workers, and do not wait for it.")


@click.group(invoke_without_command=True)
@click.pass_context
def jobs(context: click.Context) -> None:
    """List, show, cancel, resume and retry jobs."""
    if context.invoked_subcommand is None:
        context.invoke(list_jobs)


@jobs.command("list")
@click.option("--limit", metavar="N", type=click.IntRange(1, 10_000), default=20, help="How many, newest first.")
@_json_option
@pass_app
def list_jobs(app: Clir, limit: int, as_json: bool) -> None:
    """The latest jobs. This is the default."""
    from tabulate import tabulate

    from indexer.follow import printable
    from indexer.jobs import recent

    found = recent(app, limit)
    if as_json:
        _print_json(list(map(_as_dict, found)))
    elif not found:
        say("There are no jobs yet: `clir index` starts one.")
    else:
        rows = [
            (j.id, j.state, _time(j.created), _progress(j), f"{j.problems:,}", j.collection, printable(j.description))
            for j in found
        ]
        headings = ["job", "state", "started", "progress", "problems", "collection", "what"]
        click.echo(tabulate(rows, headings, "plain", disable_numparse=True))


@jobs.command()
@_job_argument
@_json_option
@pass_app
def show(app: Clir, job_id: int, as_json: bool) -> None:
    """A job's progress, and every row or file that it could not index."""
    from indexer.follow import outcome, printable
    from indexer.jobs import get, problems

    job = get(app, job_id)
    if as_json:
        _print_json(_as_dict(job) | {"problems": problems(app, job_id)})
        return
    lines = [f"Job {job.id}: {job.state}", f"{job.kind}: {job.description}"]
    lines += [f"Started {_time(job.created)}" + (f", ended {_time(job.ended)}" if job.ended else "")]
    lines += [f"Collection {job.collection}: {outcome(job)}"] if job.collection else []
    lines += [f"{name:<10}  {done:,} of {total:,}" for name, done, total in job.stages]
    lines += [f"Waiting: {job.hindrance}"] if job.hindrance else []
    lines += [*job.notes, *(["", f"Problems: {job.problems:,}"] if job.problems else [])]
    for line in [*lines, *map(str, problems(app, job_id))]:
        click.echo(printable(line))


@jobs.command()
@_job_argument
@pass_app
def cancel(app: Clir, job_id: int) -> None:
    """Stop a job. What it has done stays."""
    from indexer import jobs

    jobs.cancel(app, job_id)
    say(f"Job {job_id} is cancelled. `clir jobs resume {job_id}` takes it up again.")


@jobs.command()
@_job_argument
@detach_option
@pass_app
def resume(app: Clir, job_id: int, detach: bool) -> None:
    """Go on with a job that was interrupted or cancelled, or follow one that is running."""
    from indexer import jobs

    if jobs.get(app, job_id).state == "done":
        say(f"Job {job_id} is done already.")
        return
    jobs.resume(app, job_id)
    see_through(app, job_id, detach)


@jobs.command()
@_job_argument
@detach_option
@pass_app
def retry(app: Clir, job_id: int, detach: bool) -> None:
    """Try again the documents that a job set aside, or a job that failed."""
    from indexer import jobs

    jobs.retry(app, job_id)
    see_through(app, job_id, detach)


def see_through(app: Clir, job_id: int, detach: bool) -> None:
    from indexer import deployment, submit
    from indexer.follow import Follower, conclude

    app = deployment.join(app)
    with Follower(app, job_id, detach) as follower:
        while (job := follower.wait()).state == "interrupted":
            submit.read_into(app, job_id, submit.read_again(app, job_id), follower.glance)
    conclude(job)


def _time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _progress(job: Job) -> str:
    """Of the first stage that is not complete."""
    shown = [stage for stage in job.stages if stage.done < stage.total][:1] or job.stages[-1:]
    return "".join(f"{name} {done:,}/{total:,}" for name, done, total in shown)


def _as_dict(job: Job) -> dict[str, object]:
    return dataclasses.asdict(job) | {"stages": [stage._asdict() for stage in job.stages]}


def _print_json(value: object) -> None:
    import orjson

    click.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2).decode())

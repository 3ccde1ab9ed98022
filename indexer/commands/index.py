"""`clir index`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from clir.console import pass_app, say
from clir.documents.options import ReadOptions, read_options
from indexer.commands.jobs import detach_option

if TYPE_CHECKING:
    from clir.app import Clir
    from indexer.jobs import Job


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--collection", metavar="C", default="default", help="The collection to add them to.")
@click.option(
    "--until",
    type=click.Choice(["searchable", "vectors", "summaries"]),
    default="summaries",
    help="The last stage to run. The next worker that runs does the rest.",
)
@detach_option
@click.option("--replace", is_flag=True, help="Overwrite documents with the same ids, whichever file they came from.")
@click.option("--prune", is_flag=True, help="Delete the documents that came from these paths and have gone from them.")
@read_options
@pass_app
def index(app: Clir, /, paths: Sequence[str], options: ReadOptions, detach: bool, **flags: Any) -> None:
    """Index files, folders, standard input (-) or a search index (URL)."""
    import signal

    from indexer.follow import conclude

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = index_paths(app, paths, options, detach=detach, **flags)
    if detach:
        click.echo(job.id)
    conclude(job)


def index_paths(
    app: Clir,
    paths: Sequence[str],
    options: ReadOptions,
    collection: str = "default",
    until: str = "summaries",
    detach: bool = False,
    replace: bool = False,
    prune: bool = False,
) -> Job:
    """Read the paths into a job, and see it through with progress bars."""
    from indexer import deployment, submit
    from indexer.follow import Follower
    from indexer.readers import sources

    results = sources.read(paths, options)
    app = deployment.join(app)
    if not detach:
        _renew_outdated(app)
    job_id = submit.open_paths(app, paths, options, collection, until, replace, prune)
    with Follower(app, job_id, detach) as follower:
        submit.read_into(app, job_id, results, follower.glance)
        return follower.wait()


def _renew_outdated(app: Clir) -> None:
    """Without this, an installation that never runs a worker would search an outdated index."""
    from indexer import upkeep
    from indexer.follow import Follower

    if job_id := upkeep.renew_index(app):
        say("The index is missing, or the analysis or the facets have changed, so it is being rebuilt first.")
        with Follower(app, job_id) as follower:
            follower.wait()

"""`clir train`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from clir.console import pair_option, pass_app, progress, say

if TYPE_CHECKING:
    from rich.progress import TaskID

    from clir.app import Clir
    from clir.text.languages import Pair


@click.command()
@pair_option(required=True)
@click.option("--engine", "engines", metavar="E", multiple=True, help="Train only this engine; repeatable.")
@click.option("--selector/--no-selector", default=True, help="Then train the selector on held-out sentences.")
@click.option("--detach", is_flag=True, help="Leave the training to a worker, as a job.")
@pass_app
def train(app: Clir, pair: Pair, engines: Sequence[str], selector: bool, detach: bool) -> None:
    """Train engines and a search lexicon on a pair's corpora, for both directions."""
    from clir.corpus.training import check
    from indexer import deployment, jobs, submit, training
    from indexer.follow import conclude

    check(app, pair, engines)
    if detach:
        options = {"pair": str(pair), "engines": engines, "selector": selector}
        job_id = submit.submit_step(deployment.join(app), "train", f"training {pair}", **options)
        click.echo(job_id)
        conclude(jobs.get(app, job_id))
        return
    with progress() as bars:
        tasks: dict[str, TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
            bars.update(tasks[step], completed=done, total=total)

        report = training.train(app, pair, engines, selector, show)
    say("\n".join(report))

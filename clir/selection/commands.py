"""`clir select`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir.console import language_option, pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_FILE)
@language_option("--from", "source", required=True, help="Language of the sources.")
@language_option("--to", "target", required=True, help="Language of the candidates.")
@click.option("--strategy", type=click.Choice(["learned", "paper"]), default="learned", show_default=True)
@click.option("--train", type=_FILE, help="Learn first from this file, whose rows have references.")
@click.option("--save", is_flag=True, help="Keep what --train learnt, for all later translations of this pair.")
@click.option("--json", "as_json", is_flag=True, help="Show every candidate's scores, and why one won.")
@pass_app
def select(
    app: Clir, file: Path, source: str, target: str, strategy: str, train: Path | None, save: bool, as_json: bool
) -> None:
    """Choose the best of ready-made translations.

    Each line of FILE is {"source": TEXT, "candidates": {ENGINE: TEXT, ...}}, and gives one line of output.
    """
    import orjson

    from clir.selection.examples import read_examples
    from clir.text.languages import Pair

    if train and strategy == "paper":
        say("Strategy paper learns nothing, so --train is ignored.")
    if save and not (train and strategy == "learned"):
        raise click.UsageError("--save needs --train and strategy learned")
    pair = Pair.parse(f"{source}-{target}")
    rows = read_examples(file)
    model = None
    if train and strategy == "learned":
        model = app.selector.fit(read_examples(train), pair)
        say(f"Learnt from {model.examples:,} examples.")
        if save:
            app.selector.save(model, pair)
    choices = app.selector.choose([(row.source, row.candidates) for row in rows], pair, strategy, model)
    for choice in choices:
        text = choice.winner.text if choice.winner else ""
        click.echo(orjson.dumps(choice.as_json()) if as_json else " ".join(text.splitlines()))
    if failed := sum(choice.winner is None for choice in choices):
        say(f"Rows where no candidate passed the checks, which get an empty line: {failed:,}. See --json.")

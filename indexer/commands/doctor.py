"""`clir doctor`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from clir.console import pass_app
from clir.errors import ClirError

if TYPE_CHECKING:
    from clir.app import Clir

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command()
@pass_app
def doctor(app: Clir) -> None:
    """Say what is missing or unreachable, and how to mend it."""
    from indexer.health import examine

    failed = []
    for level, part, text in examine(app):
        click.echo(f"{click.style(level.ljust(4), fg=_COLOURS[level])}  {part:<9}  {text}")
        failed += [part] * (level == "fail")
    if failed:
        raise ClirError(f"not working: {', '.join(failed)}")

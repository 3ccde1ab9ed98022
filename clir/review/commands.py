"""`clir memory`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir.console import pair_option, pass_app, say
from clir.lexicon.commands import FILE, export_to, format_option

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.text.languages import Pair


@click.group()
def memory() -> None:
    """Approved translations, which win over every engine."""


@memory.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=FILE)
@pair_option(help="The direction to approve. Needed if the file doesn't name its languages.")
@pass_app
def import_memory(app: Clir, paths: tuple[Path, ...], pair: Pair | None) -> None:
    """Approve the translations in TMX, XLIFF, PO, CSV, TSV or Excel files. Reviewers' decisions stay."""
    from clir.review import memory
    from clir.review.decisions import Reviewer

    for path in paths:
        count = memory.import_memory(app, Reviewer(click.format_filename(path.name)), path, path.name, pair, say)
        say(f"Translations imported from {path}: {count:,}")


@memory.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@pair_option(help="Only these two languages.")
@format_option
@pass_app
def export_memory(app: Clir, file: Path | None, pair: Pair | None, form: str | None) -> None:
    """Write the approved translations to FILE, or to standard output."""
    from clir.review import memory

    export_to(file, form, memory.approved(app.db, pair, None))

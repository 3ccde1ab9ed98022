"""`clir delete`, `reindex`, `backup` and `restore`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir.console import pass_app, progress, say
from clir.errors import NotFoundError

if TYPE_CHECKING:
    from clir.app import Clir


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--collection", metavar="C", help="The documents' collection. With no ID, delete all of it.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before deleting a whole collection.")
@pass_app
def delete(app: Clir, ids: Sequence[str], collection: str | None, yes: bool) -> None:
    """Delete documents or a collection, with their vectors and translations."""
    from clir.documents import deleting
    from clir.documents.collections import DEFAULT, find_collection
    from indexer.submit import drop_unread_uploads

    if ids:
        typed = [one.encode(errors="replace").decode() for one in ids]
        found = deleting.numbers_of(app.db, collection or DEFAULT, typed)
        say(f"Documents deleted: {deleting.delete_rows(app, found.values()):,}.")
        if missing := [one for one in typed if one not in found]:
            raise NotFoundError(f"collection {collection or DEFAULT} has no document {', '.join(map(repr, missing))}")
    elif collection:
        find_collection(app.db, collection)
        if not (yes or sys.stdin.isatty()):
            raise click.UsageError(f"no ID was given: add --yes to delete all of collection {collection}")
        if yes or click.confirm(f"Delete collection {collection} and its reviewed translations?", abort=True, err=True):
            drop_unread_uploads(app, collection)
            count = deleting.delete_collection(app, collection)
            say(f"Documents deleted from collection {collection}: {count:,}.")
    else:
        raise click.UsageError("name the documents' ids, or a --collection to delete")


@click.command()
@pass_app
def reindex(app: Clir) -> None:
    """Rebuild the index from the database, while searches and writes go on."""
    _rebuild(app)
    say("The new index is in use.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@pass_app
def backup(app: Clir, file: Path) -> None:
    """Write everything that cannot be rebuilt to one file. It is safe while clir runs."""
    from rich import filesize

    from indexer.backup import back_up

    rows = back_up(app, file)
    say(f"Wrote {file} ({filesize.decimal(file.stat().st_size)}). Documents: {rows['documents']:,}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite an installation that is not empty.")
@pass_app
def restore(app: Clir, file: Path, replace: bool) -> None:
    """Fill this installation from a backup, embedded or on servers, and build its index."""
    from clir.app import Clir
    from indexer import backup

    rows = backup.restore(app, file, replace)
    if aside := backup.restore_settings(app, file):
        say(f"The backup's settings are in {aside}: copy what you want to keep into clir.toml.")
    _rebuild(Clir(app.settings.home))
    say(f"Restored {file}. Documents: {rows['documents']:,}.")


def _rebuild(app: Clir) -> None:
    import sqlalchemy as sa

    from clir.search.index.rebuild import rebuild
    from clir.store.tables.documents import documents
    from indexer import deployment

    app = deployment.share_settings(app)
    with app.db.read() as connection:
        total = connection.scalar(sa.select(sa.func.count()).select_from(documents))
    with progress() as bars:
        task = bars.add_task("index", total=total)
        rebuild(app, lambda count: bars.advance(task, count))

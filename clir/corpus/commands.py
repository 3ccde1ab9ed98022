"""`clir corpus`: the parallel text that `clir train` learns from."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir.console import pair_option, pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.text.languages import Pair


@click.group()
def corpus() -> None:
    """Manage the parallel text that engines are trained on."""


@corpus.command()
@click.argument("paths", metavar="FILE...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@pair_option(required=True, help="The languages, in the order of the columns, such as ja-en.")
@click.option("--name", help="The corpus to add to. By default each file is a corpus with the file's name.")
@click.option("--opus", "downloads", metavar="NAME", multiple=True, help="Download this corpus from OPUS.")
@pass_app
def add(app: Clir, paths: tuple[Path, ...], pair: Pair, name: str | None, downloads: tuple[str, ...]) -> None:
    """Add TMX, XLIFF, PO, TSV or CSV files, or line-aligned files such as manual.ja and manual.en."""
    from clir.corpus import store
    from clir.corpus.sources import cleaning, formats, opus
    from clir.errors import ClirError

    if not (paths or downloads):
        raise click.UsageError("give a file, or --opus NAME")
    dropped = cleaning.Dropped()

    def report(message: str) -> None:
        dropped.add("not a pair", message)

    sources = [(group[0].name, formats.read(group, pair, report)) for group in formats.grouped(paths, pair)]
    sources += [(download, opus.read(download, pair, app.settings.offline)) for download in downloads]
    for origin, pairs in sources:
        dropped = cleaning.Dropped()
        kept = cleaning.clean(pairs, pair, dropped)
        added = store.add(app.db, pair, name or origin, kept)
        if dropped.turned:
            say(f"{origin} has {pair.target} first, and was read that way")
        if added < len(kept):
            say(f"Dropped {len(kept) - added:,}: already in the corpus")
        for reason, count in dropped.counts.most_common():
            say(f"Dropped {count:,}: {reason}, such as {dropped.examples[reason]}")
        if not kept:
            raise ClirError(f"{origin} has no usable {pair} pairs")
        click.echo(f"Added {added:,} pair{'s' * (added != 1)} to {name or origin}")
    say(f"To put them to use, run: clir train --pair {pair}")


@corpus.command("list")
@pass_app
def list_corpora(app: Clir) -> None:
    """Show the corpora, and what has been trained on them."""
    from datetime import datetime

    from tabulate import tabulate

    from clir.corpus import store

    if not (corpora := store.listed(app.db)):
        say("There is no corpus yet: add one with `clir corpus add`")
        return
    rows = [("↔".join(found.pair), "corpus", found.name, f"{found.size:,}", "") for found in corpora]
    for model in app.models.trained():
        when = f"{datetime.fromtimestamp(model.trained_at):%Y-%m-%d %H:%M}"
        rows.append(("↔".join(model.pair), "model", model.part, f"{model.sentence_pairs:,}", when))
    click.echo(tabulate(rows, ["languages", "kind", "name", "pairs", "trained"], "plain", disable_numparse=True))


@corpus.command()
@click.argument("name")
@pair_option(required=True)
@pass_app
def remove(app: Clir, name: str, pair: Pair) -> None:
    """Remove a corpus. The pair's trained models go with its last one."""
    from clir.corpus import store

    store.remove(app.db, pair, name)
    if any(found.pair in (pair, pair.reverse) and found.name != store.REVIEWED for found in store.listed(app.db)):
        say(f"Removed {name}. Trained models keep its text until you run: clir train --pair {pair}")
    else:
        app.models.remove(pair)
        say(f"Removed {name}, and any models trained for {pair}")


@corpus.command()
@click.argument("word")
@pair_option(required=True, help="The word's language and the other, such as en-fr.")
@pass_app
def word(app: Clir, word: str, pair: Pair) -> None:
    """Show a word's translations and fertilities under IBM Model 3."""
    from itertools import zip_longest

    from clir.corpus.alignment.word_tables import describe

    for translation, fertility in [
        (("translation", "probability"), ("fertility", "probability")),
        *zip_longest(*describe(app.models, word, pair), fillvalue=("", "")),
    ]:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in (*translation, *fertility))
        click.echo("\t".join(cells).rstrip("\t"))

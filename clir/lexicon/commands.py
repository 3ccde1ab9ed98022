"""`clir glossary` and `clir dictionary`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clir.console import pair_option, pass_app, say
from clir.errors import NotFoundError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from clir.app import Clir
    from clir.lexicon.exchange.unit import Unit
    from clir.text.languages import Pair

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "tsv", "tmx", "xliff", "tbx"], case_sensitive=False),
    help="By default the file's suffix, or csv on standard output.",
)


def export_to(file: Path | None, form: str | None, units: Iterable[Unit]) -> None:
    import gzip

    from clir.lexicon import exchange

    data = exchange.written(units, form or exchange.format_of(str(file or "")) or "csv")
    if file and str(file) != "-":
        file.write_bytes(gzip.compress(data) if file.suffix.lower() == ".gz" else data)
    else:
        click.echo(data, nl=False)


@click.group()
def glossary() -> None:
    """Terms that must be used, avoided or left untranslated."""


@glossary.command("add")
@click.argument("source")
@click.argument("target", default="")
@pair_option(required=True)
@click.option("--forbidden", is_flag=True, help="SOURCE must never be translated as TARGET.")
@click.option("--keep", is_flag=True, help="Do not translate SOURCE.")
@click.option("--note", default="", help="Shown to reviewers.")
@pass_app
def add_term(app: Clir, source: str, target: str, pair: Pair, forbidden: bool, keep: bool, note: str) -> None:
    """Translate SOURCE as TARGET, and the reverse. This replaces the target that SOURCE had."""
    from clir.lexicon.terms import Term

    if keep == bool(target) or (keep and forbidden):
        raise click.UsageError("give either a TARGET, with or without --forbidden, or --keep")
    app.glossary.add(Term(pair, source, target, "keep" if keep else "forbidden" if forbidden else "preferred", note))
    say(f"{source} stays untranslated" if keep else f"{source} {'≠' if forbidden else '='} {target}")


@glossary.command("list")
@pair_option(help="Only these two languages.")
@pass_app
def list_terms(app: Clir, pair: Pair | None) -> None:
    """Print each term's pair, source, target, kind and note."""
    for term in sorted(app.glossary.current().between(pair)):
        click.echo(f"{term.pair}\t{term.source}\t{term.target}\t{term.kind}\t{' '.join(term.note.split())}")


@glossary.command("remove")
@click.argument("source")
@click.argument("target", required=False)
@pair_option(required=True)
@pass_app
def remove_terms(app: Clir, source: str, target: str | None, pair: Pair) -> None:
    """Remove the terms for SOURCE, or only the one with TARGET."""
    if not (terms := app.glossary.named(source, pair, target)):
        raise NotFoundError(f"the {pair} glossary has no such term for {source}")
    app.glossary.remove(*(term.id for term in terms))
    say(f"Terms removed: {len(terms)}")


@glossary.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=FILE)
@pair_option(help="Needed if the file doesn't name its languages.")
@pass_app
def import_terms(app: Clir, paths: tuple[Path, ...], pair: Pair | None) -> None:
    """Add the terms of TMX, XLIFF, TBX, PO, CSV, TSV or Excel files."""
    from clir.lexicon import glossary_files

    for path in paths:
        say(f"Terms imported from {path}: {glossary_files.import_terms(app.glossary, path, path.name, pair, say):,}")


@glossary.command("export")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@pair_option(help="Only these two languages.")
@format_option
@pass_app
def export_terms(app: Clir, file: Path | None, pair: Pair | None, form: str | None) -> None:
    """Write the glossary to FILE, or to standard output."""
    from clir.lexicon.glossary_files import as_units

    export_to(file, form, as_units(app.glossary.current().between(pair)))


@click.group()
def dictionary() -> None:
    """Your own dictionaries, which give queries more translations."""


@dictionary.command("import")
@click.argument("path", metavar="FILE", type=FILE)
@pair_option(help="Needed if neither the file nor its name tells the languages.")
@click.option("--name", help="By default the file's. A dictionary of the same name is replaced.")
@pass_app
def import_dictionary(app: Clir, path: Path, pair: Pair | None, name: str | None) -> None:
    """Add a dictionary: TSV, CSV, EDICT, or FreeDict (.tei, or .index beside its .dict.dz)."""
    from clir.console import progress
    from clir.lexicon import dictionary_files

    name = name or Path(path.name.removesuffix(".gz").removesuffix(".dz")).stem
    pair, senses = dictionary_files.read(path, pair, say)
    with progress() as bars:
        count = app.dictionaries.add(name, pair, bars.track(senses, description=name))
    say(f"Entries in {name} ({pair}): {count:,}")


@dictionary.command("list")
@pass_app
def list_dictionaries(app: Clir) -> None:
    """Print each dictionary's name, pair and number of entries."""
    for one in app.dictionaries.current():
        click.echo(f"{one.name}\t{one.pair}\t{one.entries}")


@dictionary.command("remove")
@click.argument("name")
@pass_app
def remove_dictionary(app: Clir, name: str) -> None:
    """Remove a dictionary."""
    app.dictionaries.remove(name)

"""`clir search`."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from clir.console import language_option, pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir
    from clir.search.model import Hit, Results

_NOT_FOR_A_TERMINAL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_WIDTH = 300
"""Characters of a translation; --json has it all."""
_MARKED = {"fg": "yellow", "underline": True}


def scope_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--no-translate", "translate", flag_value=False, default=True, help="Match only the words as typed."
        ),
        click.option("--collection", "collections", metavar="C", multiple=True, help="Search only this collection."),
        language_option("--lang", help="The query's language; detected if not given."),
    ):
        command = option(command)
    return command


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})  # for -word
@click.argument("query", nargs=-1, required=True)
@scope_options
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="Hits on a page.")
@click.option("--page", type=click.IntRange(1), default=1, help="Which page.")
@language_option("--reading", help="Show titles and summaries in this language.")
@click.option("--explain", is_flag=True, help="Show which alternative matched, its source and its score.")
@click.option("--json", "as_json", is_flag=True, help="Print the object that the API gives.")
@pass_app
def search(app: Clir, /, query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Search in one language, and find documents in all."""
    if unknown := [word for word in query if re.fullmatch(r"--[a-z-]+(=.*)?", word)]:
        raise click.NoSuchOption(unknown[0])
    results = app.search(" ".join(query), **options)
    if as_json:
        import orjson

        click.echo(orjson.dumps(results.as_json()))
        return
    for notice in results.notices:
        say(notice)
    _print_translations(results, options["explain"])
    for number, hit in enumerate(results.hits, options["limit"] * (options["page"] - 1) + 1):
        _print_hit(number, hit)
    say(f"\n{results.total:,} found" if results.total else "Nothing was found.")


def _styled(text: str, marks: Sequence[tuple[int, int]] = (), **style: Any) -> str:
    """A document's control characters must not drive the terminal."""
    text = _NOT_FOR_A_TERMINAL.sub(" ", text)
    edges = [0, *(edge for mark in marks for edge in mark), len(text)]
    parts = (text[start:end] for start, end in itertools.pairwise(edges))
    return "".join(click.style(part, **(style | _MARKED if n % 2 else style)) for n, part in enumerate(parts))


def _print_translations(results: Results, explain: bool) -> None:
    for translation in results.translations:
        if translation.text:
            click.echo(_styled(f"{translation.lang}: {translation.text} ({translation.engine})", dim=True))
        for word in translation.terms if explain else ():
            listed = ", ".join(f"{one.term} {one.weight} ({one.source})" for one in word.alternatives)
            click.echo(_styled(f"    {word.word}: {listed}", dim=True))


def _print_hit(number: int, hit: Hit) -> None:
    place = f"{hit.lang} · {hit.collection}/{hit.id}" + (f" · page {hit.page}" if hit.page else "")
    lines = [
        _styled(hit.title and f"{hit.title}  ", hit.title_marks, bold=True)
        + _styled(f"{place} · {hit.score:.2f}", dim=True)
    ]
    if shown := hit.translated:
        label = "reviewed" if shown.reviewed else shown.engine
        both = " — ".join(filter(None, (shown.title, shown.summary)))
        both = both if len(both) <= _WIDTH else both[:_WIDTH] + "…"
        lines.append(_styled(both, fg="cyan") + _styled(f" ({label})", dim=True))
    lines.append(_styled(hit.snippet.text, hit.snippet.marks))
    if hit.explanation:
        described = "{word} → {term} ({source}, weight {weight}): {score}"
        lines += [_styled(described.format(**match), dim=True) for match in hit.explanation["matches"]]
        if cosine := hit.explanation["cosine"]:
            lines.append(_styled("cosine: passage {passage}, best sentence {sentence}".format(**cosine), dim=True))
    click.echo(f"\n{number:>2}. " + "\n    ".join(lines))

"""`clir translate`, `clir engines` and `clir compare`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clir.console import language_option, pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir

_LINES_AT_ONCE = 512


def _pairs_option(help: str) -> Callable[[Any], Any]:
    def parse(_context: click.Context, _parameter: click.Parameter, written: Sequence[str]) -> list[Any]:
        from clir.text.languages import Pair

        return [Pair.parse(pair) for each in written for pair in each.split(",")]

    return click.option("--pair", "pairs", metavar="L-L", multiple=True, callback=parse, help=help)


@click.command()
@click.argument("texts", metavar="[TEXT]...", nargs=-1)
@language_option("--from", "source", required=True, help="Language of the input.")
@language_option("--to", "target", required=True, help="Language of the output.")
@click.option("--engine", metavar="NAME", help="Ask this engine alone.")
@click.option("--strategy", type=click.Choice(["learned", "paper"]), help="How to choose among the candidates.")
@click.option("--processed", is_flag=True, help="Remove stop words and stem first, and give index terms.")
@click.option("--json", "as_json", is_flag=True, help="Show every candidate, its scores, and why one won.")
@pass_app
def translate(
    app: Clir,
    texts: Sequence[str],
    source: str,
    target: str,
    engine: str | None,
    strategy: str | None,
    processed: bool,
    as_json: bool,
) -> None:
    """Translate standard input, a line out for each line in.

    A line that cannot be translated gives an empty line, and its reason on standard error.
    """
    import itertools
    import sys
    from dataclasses import asdict

    import orjson

    from clir.files import open_text
    from clir.text.languages import Pair
    from clir.translation.model import PROCESSED, Translation, Untranslated
    from clir.translation.processing import index_terms

    pair = Pair.parse(f"{source}-{target}")
    if engine in (None, "neural"):
        app.translator.download_defaults([pair])
    typing = not texts and sys.stdin.isatty()
    lines = iter(texts or (sys.stdin if typing else open_text(sys.stdin.buffer)))
    numbers = itertools.count(1)
    missing: dict[int, Untranslated] = {}
    translated = glosses = 0
    while batch := list(itertools.islice(lines, 1 if typing else _LINES_AT_ONCE)):
        if processed or engine == PROCESSED:
            outcomes = index_terms(app, batch, pair, engine, strategy)
        else:
            outcomes = app.translator.attempt(batch, pair, kind="text", engine=engine, strategy=strategy)
        for outcome, number in zip(outcomes, numbers, strict=False):
            shown = {"text": None, "engine": None, **asdict(outcome)}
            click.echo(orjson.dumps(shown) if as_json else " ".join((shown["text"] or "").split()))
            if isinstance(outcome, Translation):
                translated, glosses = translated + 1, glosses + outcome.gloss
            elif outcome.source:
                missing[number] = outcome
    if glosses and not engine:
        say(f"Lines that are only a word-by-word gloss: {glosses:,}. See `clir engines list`.")
    if missing:
        number, first = max(missing.items(), key=lambda item: item[1].provisional)
        message = f"line {number}: {first.reason}" + (f" ({len(missing):,} lines in all)" if len(missing) > 1 else "")
        if first.provisional or not translated:  # that an engine abstains on some lines is no failure
            raise click.ClickException(message)
        say(f"No translation for {message}")


@click.group()
def engines() -> None:
    """List, add, remove, order and test translation engines."""


@engines.command("list")
@click.option("--json", "as_json", is_flag=True, help="One object for each engine.")
@pass_app
def list_engines(app: Clir, as_json: bool) -> None:
    """The engines in order, with this month's use."""
    from dataclasses import asdict

    import orjson
    from tabulate import tabulate

    from clir.translation.overview import offers

    rows = []
    for status in app.translator.roster.statuses():
        config, offer = status.config, offers(app, status.config)
        if as_json:
            counts = {name: value for name, value in asdict(status).items() if name != "config"}
            click.echo(orjson.dumps({**asdict(config), **counts, "cost": status.cost, "translates": offer}))
        budget = "" if config.budget is None else f" of {config.budget:,}"
        used = f"{status.characters:,}{budget}" + (f", cost {status.cost:.2f}" if config.price else "")
        rows.append([config.name, "web" if status.web else "local", offer, used, status.problem])
    if not as_json:
        click.echo(tabulate(rows, ["engine", "runs", "translates", "characters this month", "problem"], "plain"))


@engines.command()
@click.argument("kind")
@click.option("--name", help="To have several of one kind. The key is read from CLIR_<NAME>_KEY.  [default: KIND]")
@_pairs_option("A pair that it translates, such as ja-en. Repeatable.")
@click.option("--model", help="neural: a folder or a Hugging Face name. chat: the server's name for the model.")
@click.option("--prefix", help="neural: what the model expects before each text, such as '>>jpn<<'.")
@click.option("--url", help="The service's address.")
@click.option("--region", help="azure: the resource's region.")
@click.option(
    "--price", type=float, help="For a million characters. Dearer engines are asked later, and only if needed."
)
@click.option("--budget", type=click.IntRange(0, 10**15), help="Characters a month. A paid engine needs one.")
@pass_app
def add(app: Clir, /, kind: str, **given: Any) -> None:
    """Add an engine, or change one.

    KIND is neural, deepl, google, azure, libretranslate, apertium, chat, a plug-in, or an engine that was removed.
    """
    from clir.translation import setup

    name = setup.add(app, kind, **{key: value for key, value in given.items() if value is not None}).name
    status = next(each for each in app.translator.roster.statuses() if each.config.name == name)
    waits = status.config.price and status.config.budget is None
    say(f"Saved {name}, but {status.problem}" if waits else f"Saved {name}. Try it with: clir engines test {name}")
    modelled = given["pairs"] if status.config.kind == "neural" else ()
    if lacking := [pair.reverse for pair in modelled if not app.translator.roster.ready(name, pair.reverse)]:
        say(f"A model serves only the direction given. If this one translates both ways, add --pair {lacking[0]} too.")
    if status.web:
        say("It gets queries and typed text. It gets a collection's documents only once that collection is allowed.")


@engines.command()
@click.argument("name")
@_pairs_option("neural: remove only this pair's model.")
@pass_app
def remove(app: Clir, name: str, pairs: Sequence[Any]) -> None:
    """Remove an engine, or turn a built-in one off."""
    from clir.translation import setup

    setup.remove(app, name, pairs)
    say(f"Removed {name}" + "".join(f" {pair}" for pair in pairs) + ".")


@engines.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@pass_app
def order(app: Clir, names: Sequence[str]) -> None:
    """Put these engines first. A tie between candidates goes to the earlier engine."""
    app.translator.roster.put_first(names)
    say("Order: " + ", ".join(app.translator.roster.configs()))


@engines.command("test")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@_pairs_option("The pair to try.  [default: one that the engine translates]")
@click.option("--text", help="What to translate.  [default: a short sentence]")
@pass_app
def try_engines(app: Clir, names: Sequence[str], pairs: Sequence[Any], text: str | None) -> None:
    """Send a sentence to the named engines, or to all that are ready."""
    from clir.translation.overview import trials

    failed = []
    for trial in trials(app, names, pairs, text):
        click.echo(
            f"{trial.engine}\t{trial.pair}\t{'ok' if trial.ok else 'FAILED'}\t{trial.seconds:.2f} s\t{trial.text}"
        )
        failed += [] if trial.ok else [f"{trial.engine}: {trial.text}"]
    if failed:
        raise click.ClickException("; ".join(failed))


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@language_option("--from", "source", required=True, help="Language of the sources.")
@language_option("--to", "target", required=True, help="Language of the references.")
@click.option("--engine", "names", metavar="NAME", multiple=True, help="Only these.  [default: all that are ready]")
@click.option("--limit", type=click.IntRange(1), help="Use only the first rows.")
@pass_app
def compare(app: Clir, file: Path, source: str, target: str, names: Sequence[str], limit: int | None) -> None:
    """Score the engines and the strategies on a test set.

    FILE is a table or TMX of sources and references, which every engine translates, paid ones too. Or it is JSON Lines
    with ready candidates, as for `clir select`.
    """
    from clir.evaluation import translation
    from clir.text.languages import Pair
    from clir.translation.comparison import examples

    pair = Pair.parse(f"{source}-{target}")
    rows, usage = examples(app, file, pair, names, limit)
    click.echo(translation.table(translation.compare(app, rows, pair, usage=usage)))

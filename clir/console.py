"""What the commands share: the application, a language option, and messages and progress on standard error."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import click

from clir.text.languages import Pair, language_code

if TYPE_CHECKING:
    from rich.progress import Progress

    from clir.app import Clir

P = ParamSpec("P")


def pass_app(command: Callable[Concatenate[Clir, P], None]) -> Callable[P, None]:
    """Give a command the application as its first argument."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        command(click.get_current_context().obj(), *args, **kwargs)

    return run


def language_option(*names: str, **attributes: Any) -> Callable[[Any], Any]:
    return click.option(*names, metavar="L", callback=lambda _c, _p, code: code and language_code(code), **attributes)


def pair_option(**attributes: Any) -> Callable[[Any], Any]:
    attributes.setdefault("help", "Source and target language, such as ja-en.")
    return click.option("--pair", metavar="L-L", callback=lambda _c, _p, pair: pair and Pair.parse(pair), **attributes)


def say(message: str) -> None:
    click.echo(message, err=True)


def progress() -> Progress:
    """Bars with count, rate and time left."""
    from rich import progress as bars
    from rich.console import Console
    from rich.text import Text

    class Rate(bars.ProgressColumn):
        def render(self, task: bars.Task) -> Text:
            speed = task.finished_speed or task.speed
            return Text(f"{speed:,.0f}/s" if speed else "", style="progress.data.speed")

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        Rate(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
    )

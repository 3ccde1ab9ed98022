"""The `clir` script. Packages register their commands as entry points, which are loaded when called."""

from __future__ import annotations

import atexit
import functools
import gc
import logging
import os
import sys
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

import click

from clir.console import say
from clir.errors import ClirError, follows_interrupt

if TYPE_CHECKING:
    from clir.app import Clir


class Commands(click.Group):
    @functools.cached_property
    def registered(self) -> dict[str, EntryPoint]:
        return {point.name: point for point in entry_points(group="clir.commands")}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.registered)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        point = self.registered.get(cmd_name)
        return point.load() if point else None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="clir")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Type in one language, find documents in others, and read what you found."""

    @functools.cache
    def open_app() -> Clir:
        from clir.app import Clir

        return Clir()

    ctx.obj = ctx.obj or open_app


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and starve the encoder's
    gc.set_threshold(50_000)  # the default spends a tenth of start-up looking for cycles
    atexit.register(gc.freeze)  # and the last look, at exit, as much again
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("clir").setLevel(logging.INFO)
    try:
        sys.exit(cli.main(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        fail(error.format_message(), error.exit_code)
    except click.Abort:
        fail("interrupted", 130)
    except Exception as error:
        if follows_interrupt(error):
            fail("interrupted", 130)
        if isinstance(error, ClirError | OSError):
            fail(str(error), 1)
        raise


def fail(message: str, status: int) -> None:
    say("error: " + " ".join(message.split()))
    sys.exit(status)

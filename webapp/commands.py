"""`clir serve` and `clir demo`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from clir.console import pass_app

if TYPE_CHECKING:
    from clir.app import Clir


def _address_options(command: Callable[..., None]) -> Callable[..., None]:
    host = "The address to listen on. On any but loopback, searching needs a log-in unless the portal is public."
    port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one.")
    return click.option("--host", metavar="H", default="127.0.0.1", show_default=True, help=host)(port(command))


@click.command()
@_address_options
@pass_app
def serve(app: Clir, host: str, port: int) -> None:
    """Serve the portal and the API. Embedded, this runs a worker too."""
    from webapp import server

    with server.listen(host, port) as listener:
        server.serve(app, listener)


@click.command()
@_address_options
@pass_app
def demo(app: Clir, host: str, port: int) -> None:
    """Index a sample collection, and serve the portal."""
    from webapp import sample, server

    with server.listen(host, port) as listener:
        sample.install(app)
        server.serve(app, listener)

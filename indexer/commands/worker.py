"""`clir worker`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from clir.console import pass_app, say

if TYPE_CHECKING:
    from clir.app import Clir

_QUEUES = ("queries", "bulk")
_GRACE_SECONDS = 30


def _queues(_context: click.Context, _option: click.Parameter, written: Sequence[str]) -> list[str]:
    names = " ".join(written).replace(",", " ").split()
    if unknown := set(names) - set(_QUEUES):
        raise click.BadParameter(f"there is no queue {min(unknown)!r}: use queries, bulk or both")
    return [name for name in _QUEUES if name in names or not names]


@click.command()
@click.option("--queues", metavar="Q,Q", multiple=True, callback=_queues, help="queries, bulk, or by default both.")
@click.option("--check", is_flag=True, help="Start nothing, and exit with 0 if a worker is alive on this host.")
@pass_app
def worker(app: Clir, queues: list[str], check: bool) -> None:
    """Run jobs and translate queries until stopped."""
    import signal
    import threading

    from clir.errors import ClirError
    from indexer import deployment, leases
    from indexer.crew import Crew, Post, bulk_processes

    if check:
        if not leases.count(app.db, *queues, here=True):
            raise ClirError("no worker is alive on this host")
        return
    deployment.check(app)
    if not app.settings.broker_url:
        if leases.BULK not in queues:
            raise ClirError("without CLIR_BROKER_URL, queries are translated where they are asked: no worker is needed")
        queues = [leases.BULK]
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    with Crew(app) as crew:
        for queue in queues:
            for n in range(bulk_processes(app) if queue == leases.BULK else 1):
                crew.start(Post(queue, first=n == 0, verbose=True, niceness=5 * (queue != queues[0])))
        say(f"Working on {' and '.join(queues)}, in {len(crew)} process{'es' * (len(crew) > 1)}. Ctrl-C stops.")
        while not stop.wait(0.5):
            crew.tend()
        say("Finishing the work in hand. Ctrl-C stops at once.")
        signal.signal(signal.SIGINT, signal.default_int_handler)
        crew.stop(signal.SIGTERM, _GRACE_SECONDS)

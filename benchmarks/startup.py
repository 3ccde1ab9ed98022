"""The first demo's time to a usable portal, the memory of its processes, and the size of the default install."""

from __future__ import annotations

import statistics
import tempfile
import time
from functools import partial
from importlib import metadata
from pathlib import Path

import psutil
from packaging.requirements import Requirement

from benchmarks import report
from benchmarks.installations import CLIR, Client, Installation, free_port, installation
from clir.lexicon.jmdict import JMdict
from indexer import jobs

_QUERIES = "refund", "地震", "train ticket", "返金にかかる日数", "what to do in an earthquake"


def installed_megabytes() -> float:
    """Of the distributions that clir needs without extras, by their own lists of files."""
    sizes, wanted = {}, ["clir"]
    while wanted:
        if (found := metadata.distribution(wanted.pop())).name not in sizes:
            sizes[found.name] = sum(file.size or 0 for file in found.files or ())
            needs = map(Requirement, found.requires or ())
            wanted += [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return sum(sizes.values()) / 1e6


def demo(made: Installation) -> tuple[float, float, list[float]]:
    """Seconds until a search is answered and until the jobs are done, and each process's megabytes at the end."""
    port, start = free_port(), time.perf_counter()
    with made.running(CLIR, "demo", "--port", port) as server:
        Client(port).wait_for("/?q=refund", server)
        usable = time.perf_counter() - start
        while not all(job.over for job in jobs.recent(made.app)):
            time.sleep(0.2)
        done = time.perf_counter() - start
        Client(port).call("/?q=earthquake+drill")
        portal = psutil.Process(server.pid)
        return usable, done, [one.memory_info().rss / 1e6 for one in (portal, *portal.children())]


def main() -> None:
    report.arguments(__doc__).parse_args()
    with installation() as made:  # once for each machine
        made.app.prepare_encoder()
        made.app.jmdict.prepare()
    with installation(offline="1") as made:
        (usable, done, (portal, *workers)), (again, _, _) = demo(made), demo(made)
        commands = {
            "`clir --help`": [report.seconds(partial(made.output, "--help")) for _ in range(5)],
            "`clir search` in that home": [report.seconds(partial(made.output, "search", query)) for query in _QUERIES],
        }
    with tempfile.TemporaryDirectory() as cache:
        compiling = report.seconds(JMdict(Path(cache)).prepare)
    rows = [
        ["Compiling the dictionary, once for each machine", f"{compiling:.0f} s"],
        ["The first demo, until it answers a search", f"{usable:.1f} s"],
        ["The same, until it has vectors, summaries and trained engines", f"{done:.0f} s"],
        ["The second demo, until it answers a search", f"{again:.1f} s"],
        *([name, f"{statistics.median(runs):.2f} s"] for name, runs in commands.items()),
        ["The portal, resident", f"{portal:,.0f} MB"],
        ["The largest bulk process, resident", f"{max(workers):,.0f} MB"],
        ["The default install, without bytecode", f"{installed_megabytes():,.0f} MB"],
    ]
    report.table("Start-up and size", ["Measure", "Measured"], rows)


if __name__ == "__main__":
    main()

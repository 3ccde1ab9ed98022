"""The results page, the API and suggestions over HTTP, alone and with 16 clients beside a bulk job."""

from __future__ import annotations

import itertools
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from benchmarks.indexing import bulk
from benchmarks.installations import CLIR, Client, Installation, installation, write_jsonl
from benchmarks.report import arguments, seconds, table

PAGE, API, FACETS, SUGGEST = "/?q=", "/api/search?q=", "/api/search?facets=1&q=", "/api/suggest?q="
NAMES = {API: "API", FACETS: "API with facets", PAGE: "results page", SUGGEST: "suggestions"}
CLIENTS = 16


def get(client: Client, path: str) -> float | None:
    """Milliseconds, or None for a failure."""
    with suppress(OSError):
        return 1000 * seconds(lambda: client.call(path))
    return None


def summary(times: Sequence[float | None]) -> tuple[float, float, int]:
    """The median, the 95th percentile and the number of failures."""
    good = [one for one in times if one is not None]
    return statistics.median(good), statistics.quantiles(good, n=20)[-1], len(times) - len(good)


def one_client(made: Installation, queries: Sequence[str]) -> None:
    """A query is new only once, so three fresh servers take turns, and each route meets every query."""
    times: dict[tuple[str, str], list[float | None]] = defaultdict(list)
    routes = (API, FACETS, PAGE)
    for turn in range(len(routes)):
        with made.portal() as port:
            connection = Client(port)
            for route in NAMES:
                connection.call(route + quote("warm 温"))
            for kind, (n, query) in itertools.product(("new", "repeated"), enumerate(queries)):
                route = routes[(n + turn) % len(routes)]
                times[kind, route].append(get(connection, route + quote(query)))
                times[kind, SUGGEST].append(get(connection, SUGGEST + quote(query[: 3 + turn])))
    rows = []
    for kind, route in itertools.product(("new", "repeated"), NAMES):
        median, p95, failed = summary(times[kind, route])
        ratio = median / summary(times[kind, API])[0]
        rows.append((NAMES[route], kind, f"{median:.1f}", f"{p95:.1f}", f"{ratio:.2f}", failed))
    table(
        "One client, on documents without vectors",
        ("Route", "Queries", "Median ms", "p95 ms", "Times the API", "Failed"),
        rows,
    )


def crowd(port: int, queries: Sequence[str], duration: float) -> list[float | None]:
    end = time.monotonic() + duration

    def client(seed: int) -> list[float | None]:
        chance, connection, times = random.Random(seed), Client(port), []
        while time.monotonic() < end:
            times.append(get(connection, chance.choice((PAGE, API)) + quote(chance.choice(queries))))
        return times

    with ThreadPoolExecutor(CLIENTS) as clients:
        return [one for times in clients.map(client, range(CLIENTS)) for one in times]


def beside_a_job(made: Installation, queries: Sequence[str], file: Path, duration: float) -> None:
    with made.portal() as port:
        connection = Client(port)
        for query in queries:
            get(connection, PAGE + quote(query))
        runs = {"no job": crowd(port, queries, duration)}
        with made.running(CLIR, "index", file, "--collection", "more") as job:
            runs["a bulk job"] = crowd(port, queries, duration)
            if job.poll() is not None:
                raise SystemExit("the job ended before the clients did: give more --documents")
    rows = []
    for name, times in runs.items():
        median, p95, failed = summary(times)
        rows.append(
            (name, len(times), f"{median:.0f}", f"{p95:.0f}", f"{median / summary(runs['no job'])[0]:.2f}", failed)
        )
    header = ("Beside", "Requests", "Median ms", "p95 ms", "Times without", "Failed")
    table(f"Many clients: {CLIENTS} for {duration:.0f} s, on the page and the API", header, rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--documents", type=int, help="default: all")
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60, help="of each run with many clients; 0 skips them")
    given = parser.parse_args()
    sources = [
        given.data / "collections" / name / f"queries.{lang}.tsv"
        for name in ("debian-ja", "kyoto")
        for lang in ("en", "ja")
    ]
    queries = sorted({line.partition("\t")[2] for path in sources for line in path.read_text().splitlines()})
    queries = random.Random(0).sample(queries, given.queries)
    with installation(offline="1") as made:
        file = write_jsonl(made.folder / "bulk.jsonl", bulk(given.data, given.documents))
        made.run("index", file, "--until", "searchable")
        one_client(made, queries)
        if given.seconds:
            beside_a_job(made, queries, file, given.seconds)


if __name__ == "__main__":
    main()

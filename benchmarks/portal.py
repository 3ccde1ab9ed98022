"""The results page, the API and suggestions over HTTP, alone and with 16 clients beside a bulk job."""

from __future__ import annotations

import itertools
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import quote

from benchmarks.report import arguments, read_jsonl, table

PAGE, API, FACETS, SUGGEST = "/?q=", "/api/search?q=", "/api/search?facets=1&q=", "/api/suggest?q="
NAMES = {API: "API", FACETS: "API with facets", PAGE: "results page", SUGGEST: "suggestions"}
CLIENTS = 16
_SCRIPTS = Path(sys.executable).parent


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def portal() -> Iterator[int]:
    """The server of `clir serve` without its worker, which would start on the stages that are left."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (f"--listen=127.0.0.1:{port}", "--threads=8", "--call", "webapp.app:create_app")
    with running(_SCRIPTS / "waitress-serve", *options) as server:
        while get(HTTPConnection("127.0.0.1", port), "/healthz") is None:
            if server.poll() is not None:
                raise SystemExit("the portal did not start")
            time.sleep(0.2)
        for path in NAMES:
            get(HTTPConnection("127.0.0.1", port), path + quote("warm 温"))
        yield port


def get(connection: HTTPConnection, path: str) -> float | None:
    """Milliseconds, or None for a failure."""
    start = time.perf_counter()
    with suppress(OSError, HTTPException):
        connection.request("GET", path)
        reply = connection.getresponse()
        reply.read()
        if reply.status == 200:
            return 1000 * (time.perf_counter() - start)
    connection.close()
    return None


def summary(times: Sequence[float | None]) -> tuple[float, float, int]:
    """The median, the 95th percentile and the number of failures."""
    good = [one for one in times if one is not None]
    return statistics.median(good), statistics.quantiles(good, n=20)[-1], len(times) - len(good)


def one_client(queries: Sequence[str]) -> None:
    """A query is new only once, so three fresh servers take turns, and each route meets every query."""
    times: dict[tuple[str, str], list[float | None]] = defaultdict(list)
    routes = (API, FACETS, PAGE)
    for turn in range(len(routes)):
        with portal() as port:
            connection = HTTPConnection("127.0.0.1", port)
            for kind, (n, query) in itertools.product(("new", "repeated"), enumerate(queries)):
                route = routes[(n + turn) % len(routes)]
                times[kind, route].append(get(connection, route + quote(query)))
                times[kind, SUGGEST].append(get(connection, SUGGEST + quote(query[: 3 + turn])))
    rows = []
    for kind, route in itertools.product(("new", "repeated"), NAMES):
        median, p95, failed = summary(times[kind, route])
        ratio = median / summary(times[kind, API])[0]
        rows.append((NAMES[route], kind, f"{median:.1f}", f"{p95:.1f}", f"{ratio:.2f}", failed))
    table("One client", ("Route", "Queries", "Median ms", "p95 ms", "Times the API", "Failed"), rows)


def crowd(port: int, queries: Sequence[str], seconds: float) -> list[float | None]:
    end = time.monotonic() + seconds

    def client(seed: int) -> list[float | None]:
        chance, connection, times = random.Random(seed), HTTPConnection("127.0.0.1", port, timeout=30), []
        while time.monotonic() < end:
            times.append(get(connection, chance.choice((PAGE, API)) + quote(chance.choice(queries))))
        return times

    with ThreadPoolExecutor(CLIENTS) as clients:
        return [one for times in clients.map(client, range(CLIENTS)) for one in times]


def beside_a_job(queries: Sequence[str], files: Sequence[Path], seconds: float) -> None:
    with portal() as port:
        connection = HTTPConnection("127.0.0.1", port)
        for query in queries:
            get(connection, PAGE + quote(query))
        runs = {"no job": crowd(port, queries, seconds)}
        with running(_SCRIPTS / "clir", "index", *files, "--collection", "more") as job:
            runs["a bulk job"] = crowd(port, queries, seconds)
            if job.poll() is not None:
                raise SystemExit("the job ended before the clients did: give more --documents")
    rows = []
    for name, times in runs.items():
        median, p95, failed = summary(times)
        rows.append(
            (name, len(times), f"{median:.0f}", f"{p95:.0f}", f"{median / summary(runs['no job'])[0]:.2f}", failed)
        )
    header = ("Beside", "Requests", "Median ms", "p95 ms", "Times without", "Failed")
    table(f"{CLIENTS} clients for {seconds:.0f} s, on the page and the API", header, rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--documents", type=int, help="from each of the four bulk files (default: all)")
    parser.add_argument("--queries", type=int, default=150)
    parser.add_argument("--seconds", type=float, default=60, help="of each run with many clients; 0 skips them")
    parser.add_argument("--until", default="searchable", help="the last stage of indexing before the clock starts")
    given = parser.parse_args()
    sources = [
        given.data / "collections" / name / f"queries.{lang}.tsv"
        for name in ("debian-ja", "kyoto")
        for lang in ("en", "ja")
    ]
    queries = sorted({line.partition("\t")[2] for path in sources for line in path.read_text().splitlines()})
    queries = random.Random(0).sample(queries, given.queries)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CLIR_HOME=f"{folder}/home", CLIR_OFFLINE="1")
        files = []
        for path in sorted((given.data / "bulk").glob("*.jsonl.gz")):
            rows = [row | {"id": f"{path.stem}/{row['id']}"} for row in read_jsonl(path)[: given.documents]]
            files.append(Path(folder, path.stem))
            files[-1].write_text("".join(json.dumps(row) + "\n" for row in rows))
        subprocess.run([_SCRIPTS / "clir", "index", *files, "--until", given.until], check=True, stdout=sys.stderr)
        one_client(queries)
        if given.seconds:
            beside_a_job(queries, files, given.seconds)


if __name__ == "__main__":
    main()

"""Indexing, searching and reading through each interface, on both set-ups, for collections of every shape."""

from __future__ import annotations

import itertools
import statistics
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from benchmarks import report
from benchmarks.installations import Client, Installation, cost, installation, running_servers, write_jsonl
from benchmarks.search import Searcher, encode_then_scan
from benchmarks.workloads import Workload, queries, workloads
from clir.settings import Settings
from clir.text.languages import Pair

_WARM_UP = 4
_COMMANDS = 3


def median_ms(work: Callable[[str], object], inputs: Iterable[str], count: int, warm_up: int = _WARM_UP) -> float:
    times = [report.seconds(lambda one=one: work(one)) for one in itertools.islice(inputs, warm_up + count)]
    return 1000 * statistics.median(times[warm_up:])


def indexing(made: Installation, workload: Workload) -> list[str]:
    file = write_jsonl(made.folder / "documents.jsonl", workload.rows)
    (made.folder / "plain").mkdir()
    plain = cost([sys.executable, "-m", "benchmarks.plain_indexer", file, made.folder / "plain"]).seconds
    first = made.run("index", file, "--until", "searchable").seconds
    vectors = made.run("index", file, "--until", "vectors").seconds if workload.until == "vectors" else None
    return [f"{first:.1f}", f"{plain:.1f}", f"{vectors:.1f}" if vectors else ""]


def searching(made: Installation, client: Client, asked: Iterator[str], peer: Searcher, count: int) -> list[str]:
    ways: list[Callable[[str], object]] = [
        made.app.search,
        lambda query: client.call("/api/search?q=" + quote(query)),
        lambda query: client.call("/?q=" + quote(query)),
        lambda query: peer(query, ""),
    ]
    library, api, page, usual = (median_ms(way, asked, count) for way in ways)
    command = median_ms(lambda query: made.output("search", "--", query), asked, _COMMANDS, 0)
    return [f"{ms:,.0f}" for ms in (library, api, page, command, usual)]


def reading(made: Installation, client: Client, asked: Iterator[str]) -> list[str]:
    hit = next(hits[0] for query in asked if (hits := made.app.search(query).hits))
    paths = f"/api/document?id={quote(hit.id)}&", f"/documents/{hit.number}?q={quote(hit.snippet.text[:20])}&"
    times = [median_ms(client.call, itertools.repeat(path), 10, 1) for path in paths]
    times.append(median_ms(lambda query: client.call("/api/suggest?q=" + quote(query[:3])), asked, 10))
    return [f"{ms:,.0f}" for ms in times]


def translating(made: Installation, model: Path, asked: Iterator[str], count: int) -> list[str]:
    made.run("engines", "add", "neural", "--pair", "en-ja", "--model", model)
    english = (one for one in asked if one.isascii())
    with made.portal() as port:
        client = Client(port)
        library = median_ms(
            lambda text: made.app.translator.translate([text], Pair("en", "ja"), kind="text"), english, count
        )
        body = {"source": "en", "target": "ja"}
        api = median_ms(lambda text: client.call("/api/translate", body | {"texts": [text]}), english, count)
    command = median_ms(
        lambda text: made.output("translate", "--from", "en", "--to", "ja", given=text), english, _COMMANDS, 0
    )
    return [f"{ms:,.0f}" for ms in (library, api, command)]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--queries", type=int, default=20, help="of each kind, through each interface")
    parser.add_argument("--workloads", type=int, nargs="+", default=range(4), help="by number, from 0")
    parser.add_argument("--embedded-only", action="store_true")
    options = parser.parse_args()
    rows: dict[str, list[list[str]]] = defaultdict(list)
    peer = encode_then_scan(Settings.model_fields["encoder"].default)
    with ExitStack() as stack:
        for setup in ("embedded",) if options.embedded_only else ("embedded", "servers"):
            servers = stack.enter_context(running_servers()) if setup == "servers" else None
            for workload in (one for n, one in enumerate(workloads(options.data)) if n in options.workloads):
                where, asked = [workload.name, setup], queries(options.data)
                passages = sum(len(row["text"]) // 2_000 + 1 for row in workload.rows)
                with installation(servers, offline="1") as made:
                    rows["indexing"].append(where + indexing(made, workload))
                    with made.portal() as port:
                        client, usual = Client(port), peer(passages)
                        for kind, some in asked.items():
                            rows["searching"].append(
                                [*where, kind, *searching(made, client, some, usual, options.queries)]
                            )
                        rows["reading"].append(where + reading(made, client, asked["a sentence"]))
            with installation(servers, offline="1") as made:
                model, sentences = options.data.absolute() / "models/small-ja-en", queries(options.data)["a sentence"]
                rows["translating"].append([setup, *translating(made, model, sentences, options.queries)])

    where = ["Collection", "Set-up"]
    header = [*where, "Query", "Library", "API", "Page", "Command", "sentence-transformers and a scan"]
    report.table("Searching, median ms", header, rows["searching"])
    report.table("`clir index`, seconds", [*where, "Searchable", "The plain script", "Vectors"], rows["indexing"])
    report.table("Reading, median ms", [*where, "Document, API", "Document page", "Suggestions"], rows["reading"])
    report.table("Translating a new sentence, median ms", ["Set-up", "Library", "API", "Command"], rows["translating"])


if __name__ == "__main__":
    main()

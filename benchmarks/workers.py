"""Two bulk workers against one, each held to a core, on OpenSearch, PostgreSQL and Valkey. Linux only.

The workers are running and have loaded their models before the clock starts. The servers and the command that reads
are not pinned, so on a small machine they take their time from the workers' cores.
"""

from __future__ import annotations

import random
import time
from typing import Any

from benchmarks import report
from benchmarks.indexing import bulk
from benchmarks.installations import Installation, Servers, installation, running_servers, write_jsonl
from indexer import jobs

_WARM_UP_SHARE = 0.15


def job_seconds(cluster: Installation, collection: str, rows: list[dict[str, Any]]) -> float:
    cluster.run("index", write_jsonl(cluster.folder / f"{collection}.jsonl", rows), "--collection", collection)
    job = next(job for job in jobs.recent(cluster.app) if job.collection == collection)
    return (job.ended or time.time()) - job.created


def rate(servers: Servers, workers: int, rows: list[dict[str, Any]], model: str) -> float:
    with installation(servers, offline="1") as cluster:
        cluster.run("engines", "add", "neural", "--pair", "ja-en", "--pair", "en-ja", "--model", model)
        with cluster.workers(workers, pinned=True):
            first = round(len(rows) * _WARM_UP_SHARE)
            job_seconds(cluster, "warm-up", rows[:first])
            return len(rows[first:]) / job_seconds(cluster, "measured", rows[first:])


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--documents", type=int, default=600, help="the first 15%% warm the workers up")
    options = parser.parse_args()
    rows = random.Random(0).sample(bulk(options.data, None), options.documents)
    with installation() as embedded:  # once for each machine
        embedded.app.prepare_encoder()
        embedded.app.jmdict.prepare()
    model = str(options.data.absolute() / "models" / "small-ja-en")
    with running_servers() as servers:
        rates = {workers: rate(servers, workers, rows, model) for workers in (1, 2)}
    report.table(
        f"All three stages of {options.documents:,} documents",
        ["Workers", "Documents/s", "Times as fast"],
        [[workers, f"{one:.1f}", f"{one / rates[1]:.2f}"] for workers, one in rates.items()],
    )


if __name__ == "__main__":
    main()

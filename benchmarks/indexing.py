"""The searchable stage of `clir index` beside a plain script, an unchanged second run, and a tenth of the documents.

Every figure is of a whole command, start-up included, in an empty home.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import report
from benchmarks.installations import Cost, cost, installation, write_jsonl

UNTIL = ("--until", "searchable")


def bulk(data: Path, count: int | None) -> list[dict[str, Any]]:
    """The same share from the start of each file."""
    files = [report.read_jsonl(path) for path in sorted((data / "bulk").glob("*.jsonl.gz"))]
    share = count / sum(map(len, files)) if count else 1
    return [row for rows in files for row in rows[: round(len(rows) * share)]]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--documents", type=int, help="default: all")
    options = parser.parse_args()
    rows = bulk(options.data, options.documents)
    with tempfile.TemporaryDirectory() as scratch:
        whole = write_jsonl(Path(scratch, "whole.jsonl"), rows)
        tenth = write_jsonl(Path(scratch, "tenth.jsonl"), bulk(options.data, len(rows) // 10))
        Path(scratch, "plain").mkdir()
        plain = cost([sys.executable, "-m", "benchmarks.plain_indexer", whole, Path(scratch, "plain")])
        with installation(offline="1") as embedded:
            embedded.app.jmdict.prepare()  # once for each machine
            first, again = embedded.run("index", whole, *UNTIL), embedded.run("index", whole, *UNTIL)
        with installation(offline="1") as embedded:
            small = embedded.run("index", tenth, *UNTIL)
        costs: dict[str, Cost] = {"A plain script, with no database": plain, "clir, embedded": first}

    report.table(
        f"Making {len(rows):,} documents searchable",
        ["Way", "Documents/s", "Times as fast", "CPU seconds", "Peak MB"],
        [
            [
                name,
                f"{len(rows) / c.seconds:,.0f}",
                f"{plain.seconds / c.seconds:.2f}",
                f"{c.cpu:.1f}",
                f"{c.megabytes:.0f}",
            ]
            for name, c in costs.items()
        ],
    )
    report.headline("Making documents searchable", plain.seconds / first.seconds)
    report.table(
        "Indexing again, and scale",
        ["Measure", "Measured", "Target"],
        [
            ["An unchanged second run, times as fast", f"{first.seconds / again.seconds:.1f}", "5 or more"],
            ["Ten times the documents, times the time", f"{first.seconds / small.seconds:.1f}", "12 or less"],
            ["Ten times the documents, times the memory", f"{first.megabytes / small.megabytes:.2f}", "1.5 or less"],
        ],
    )


if __name__ == "__main__":
    main()

"""Run every benchmark, and write the tables for docs/ and the chart of the ranking."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.report import arguments

SPEED = "search portal indexing vectors summaries workers review_queue selection_speed alignment statistical examples"
QUALITY = "ranking agreement selection selection_engines processed competition"


def chart(tables: str, file: Path) -> None:
    """From the first table that benchmarks.ranking prints."""
    from matplotlib import pyplot

    first = tables.split("###")[1]
    rows = [line.strip("| ").split(" | ") for line in first.splitlines() if "→" in line]
    figure, axes = pyplot.subplots(figsize=(7.5, 4), layout="constrained")
    names = [row[0] for row in rows]
    axes.barh(names, [float(row[4]) for row in rows], 0.75, color="#e3e0d8", label="BM25, a person's translation")
    bars = axes.barh(names, [float(row[1]) for row in rows], 0.45, color="#27458a", label="clir, no neural engine")
    axes.bar_label(bars, fmt="%.3f", label_type="center", color="white", fontsize=8)
    axes.set(xlabel="nDCG@10", xlim=(0, 1))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(file, dpi=110)


def main() -> None:
    names = f"{SPEED} {QUALITY}".split()
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--out", type=Path, default=Path("build/benchmarks"))
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the clir command does
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        command = [sys.executable, "-m", f"benchmarks.{name}", options.data]
        tables = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        (options.out / f"{name}.md").write_text(tables)
        print(tables, flush=True)
        if name == "ranking":
            chart(tables, options.out / "ranking.png")


if __name__ == "__main__":
    main()

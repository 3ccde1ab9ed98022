"""Run every benchmark. Each one's tables replace those under its mark in docs/, and the charts are drawn again.

Tables that no page has a mark for go to build/benchmarks.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from benchmarks import charts
from benchmarks.report import arguments

SPEED = "startup search interfaces portal indexing vectors summaries workers review_queue selection_speed"
TRAINING = "alignment statistical examples processed"
QUALITY = "ranking agreement selection selection_engines competition"
DOCS, BUILD = Path("docs"), Path("build/benchmarks")


def publish(name: str, tables: str) -> None:
    place = re.compile(rf"(?s)(?<=<!-- benchmarks\.{name} -->).*?(?=<!-- end -->)")
    pages = [page for page in DOCS.glob("*.md") if place.search(page.read_text())]
    for page in pages:
        page.write_text(place.sub(lambda _: f"\n{tables}\n", page.read_text()))
    if not pages:
        BUILD.mkdir(parents=True, exist_ok=True)
        (BUILD / f"{name}.md").write_text(tables)


def main() -> None:
    names = f"{SPEED} {TRAINING} {QUALITY}".split()
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the clir command does
    for name in options.only:
        command = [sys.executable, "-m", f"benchmarks.{name}", options.data]
        tables = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        print(tables, flush=True)
        publish(name, tables)
        if name == "ranking":
            charts.ranking(tables, DOCS / "images/ranking.png")
        elif "times as fast -->" in tables:
            charts.speed((DOCS / "performance.md").read_text(), DOCS / "images/speed.png")


if __name__ == "__main__":
    main()

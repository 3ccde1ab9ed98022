"""Run every benchmark, write its tables to build/benchmarks and into docs/, and draw the charts again.

In docs/, `<!-- benchmarks.NAME: WORDS -->` and `<!-- end -->` enclose the table whose title starts with those words.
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


def publish(name: str, output: str) -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    (BUILD / f"{name}.md").write_text(output)
    tables = dict(re.findall(r"(?s)### ([^\n]+)\n\n(.*?)(?=\n### |\Z)", output))

    def filled(place: re.Match[str]) -> str:
        (table,) = (table for title, table in tables.items() if title.startswith(place[2]))
        return f"{place[1]}\n{table}"

    mark = re.compile(rf"(?s)(<!-- benchmarks\.{name}: (.+?) -->).*?(?=<!-- end -->)")
    for page in DOCS.glob("*.md"):
        page.write_text(mark.sub(filled, page.read_text()))
    if name == "ranking":
        charts.ranking(tables["across"], DOCS / "images/ranking.png")
    elif "times as fast -->" in output:
        charts.speed((DOCS / "performance.md").read_text(), DOCS / "images/speed.png")


def main() -> None:
    names = f"{SPEED} {TRAINING} {QUALITY}".split()
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the clir command does
    for name in options.only:
        command = [sys.executable, "-m", f"benchmarks.{name}", options.data]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        print(output, flush=True)
        publish(name, output)


if __name__ == "__main__":
    main()

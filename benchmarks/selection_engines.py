"""The selector on the product's own engines: small-ja-en, and those trained on the Kyoto corpus."""

from __future__ import annotations

import gzip
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.report import arguments, table
from benchmarks.selection import chrf, nearest, texts
from clir.app import Clir
from clir.corpus import store
from clir.selection.choice import Example
from clir.selection.model import Model
from clir.text.languages import Pair
from clir.translation import setup
from clir.translation.comparison import run_engines
from indexer import training

PAIRS = (Pair("ja", "en"), Pair("en", "ja"))


def spread(path: Path, size: int) -> list[tuple[str, str]]:
    """Rows from all over the file."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    return [(japanese, english) for japanese, english in rows[:: max(len(rows) // size, 1)][:size]]


def prepare(app: Clir, data: Path, corpus_size: int) -> None:
    """What `clir engines add`, `clir corpus add` and `clir train` do."""
    setup.add(app, "neural", pairs=PAIRS, model=str(data / "models/small-ja-en"))
    store.add(app.db, PAIRS[0], "kyoto", spread(data / "bitext/train.kyoto.ja-en.tsv.gz", corpus_size))
    training.train(app, PAIRS[0], (), True, lambda *_: None)


def translated(app: Clir, rows: Sequence[tuple[str, str]], pair: Pair) -> list[Example]:
    turned = [row if pair == PAIRS[0] else row[::-1] for row in rows]
    candidates, _ = run_engines(app, [source for source, _ in turned], pair)
    return [Example(source, [reference], candidates[source]) for source, reference in turned]


def scores(app: Clir, rows: Sequence[Example], pair: Pair) -> dict[str, float]:
    outputs = [{each.engine: each.text for each in row.candidates} for row in rows]
    engines = ("neural", "statistical", "example", "pattern", "gloss")
    found = {engine: chrf([output.get(engine, "") for output in outputs], rows) for engine in engines}
    contests = [(row.source, row.candidates) for row in rows]
    for name, strategy, model in (
        ("paper", "paper", None),
        ("untrained", "learned", Model()),
        ("trained", "learned", None),
    ):
        found[name] = chrf(texts(app.selector.choose(contests, pair, strategy, model)), rows)
    return found | {"oracle": chrf(list(map(nearest, rows)), rows)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpus", type=int, default=40_000, help="training pairs")
    parser.add_argument("--size", type=int, default=300, help="sentences of each test set")
    options = parser.parse_args()
    results: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as home:
        app = Clir(home)
        prepare(app, options.data, options.corpus)
        for name in ("kyoto", "ntrex"):
            rows = spread(options.data / f"bitext/test.{name}.ja-en.tsv.gz", options.size)
            results |= {f"{name} {pair}": scores(app, translated(app, rows, pair), pair) for pair in PAIRS}
    rows_shown = ([name, *(f"{score:.1f}" for score in row.values())] for name, row in results.items())
    table("chrF on the product's own engines", ["", *results[f"kyoto {PAIRS[0]}"]], rows_shown)


if __name__ == "__main__":
    main()

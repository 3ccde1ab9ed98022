"""The time to choose among five candidates, as a share of small-ja-en's time to translate the sentence."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import arguments, seconds, table
from clir.app import Clir
from clir.selection.examples import read_examples
from clir.text.encoder import Encoder
from clir.text.languages import Pair
from clir.translation import setup


def measure(app: Clir, encoder: Encoder, data: Path, pair: Pair, size: int) -> Iterator[str]:
    """One sentence at a time, none seen before."""
    setup.add(app, "neural", pairs=[pair], model=str(data / "models/small-ja-en"))
    neural = app.translator.roster.ready("neural", pair)
    assert neural
    train, test = (read_examples(data / f"selection/wmt21.{pair}.{half}.jsonl.gz") for half in ("train", "test"))
    training = seconds(lambda: app.selector.learn_from_references(train, pair))
    neural.translate([train[0].source], pair)
    rows = test[:size]
    translating = seconds(lambda: [neural.translate([row.source], pair) for row in rows])
    choosing = seconds(lambda: [app.selector.choose([(row.source, row.candidates)], pair) for row in rows])
    encoding = seconds(lambda: [encoder.encode([row.source, *{each.text for each in row.candidates}]) for row in rows])
    yield from (f"{1000 * time / len(rows):.1f}" for time in (translating, choosing))
    yield from (f"{choosing / translating:.3f}", f"{1000 * encoding / len(rows):.1f}", f"{training:.1f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--size", type=int, default=200, help="sentences")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        app, encoder = Clir(home, encoder="none"), Clir(home).prepare_encoder()
        table(
            "Choosing among five candidates",
            ["", "small-ja-en, ms", "choosing, ms", "share", "encoder besides, ms", "training on 500, s"],
            (
                [pair, *measure(app, encoder, options.data, pair, options.size)]
                for pair in map(Pair.parse, ("ja-en", "en-ja"))
            ),
        )


if __name__ == "__main__":
    main()

"""Sumita's competition (section 4): three engines trained on one corpus, the selector over them, and the oracle."""

from __future__ import annotations

import argparse
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpora, report
from clir.app import Clir
from clir.corpus import store, training
from clir.corpus.store import Texts
from clir.evaluation.translation import chrf, word_error_rate
from clir.selection.choice import Example
from clir.text.languages import Pair
from clir.translation import setup

PAIR = Pair("ja", "en")
ENGINES = ("statistical", "example", "pattern")
HELD_OUT = 300


class Split(NamedTuple):
    name: str
    training: list[Texts]
    held_out: list[Texts]
    """Taken from the training file, to train the selector and to choose defaults."""
    test: list[Texts]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = report.arguments(description)
    parser.add_argument("--pairs", type=int, help="training pairs of each corpus; all by default")
    parser.add_argument("--sentences", type=int, default=500, help="test sentences of each set")
    parser.add_argument("--homes", type=Path, help="a folder in which to keep the trained models for the next run")
    return parser


def split(name: str, options: argparse.Namespace) -> Split:
    """LibreOffice has no test file, so a fiftieth of its distinct sources is left out of all training."""
    pairs = corpora.training_pairs(options.data, PAIR, None, name)
    distinct = list(dict(pairs).items())
    if name == "libreoffice":
        sliced = [texts for texts in distinct if zlib.crc32(texts[0].encode()) % 50 == 0]
        test = corpora.spread(sliced, options.sentences)
    else:
        sliced, test = [], corpora.test_pairs(options.data, name, PAIR, options.sentences)
    held = corpora.spread([texts for texts in distinct if zlib.crc32(texts[0].encode()) % 50 == 1], HELD_OUT)
    # A training pair that shares a held-out pair's English would teach the selector to trust examples too far.
    sources, targets = {source for source, _ in sliced + held}, {target for _, target in held}
    rest = [texts for texts in pairs if texts[0] not in sources and texts[1] not in targets]
    return Split(name, corpora.spread(rest, options.pairs), held, test)


def trained(data: Split, homes: Path, **settings: Any) -> Clir:
    name = "-".join(map(str, [data.name, len(data.training), *settings, *settings.values()]))
    app = Clir(homes / name, encoder="none", offline=True, neural_threads=1, **settings)
    if not app.models.trained():
        store.add(app.db, PAIR, data.name, data.training)
        training.train(app, PAIR)
    return app


def entries(app: Clir, engines: Sequence[str], pairs: Sequence[Texts]) -> list[Example]:
    sources = [source for source, _ in pairs]
    replies = [
        app.translator.roster.route_named(name, PAIR).legs[0].engine.translate(sources, PAIR) for name in engines
    ]
    return [
        Example(source, (reference,), list(filter(None, candidates)))
        for (source, reference), *candidates in zip(pairs, *replies, strict=True)
    ]


def only(rows: Sequence[Example], engines: Sequence[str]) -> list[Example]:
    return [row._replace(candidates=[each for each in row.candidates if each.engine in engines]) for row in rows]


def scores(texts: Sequence[str], rows: Sequence[Example]) -> list[str]:
    """A sentence with no answer counts as an empty translation."""
    references = [row.references[0] for row in rows]
    measured = chrf(texts, references), word_error_rate(texts, references, PAIR.target)
    return [*(f"{score:.1f}" for score in measured), f"{sum(map(bool, texts)) / len(texts):.0%}"]


def best_of(rows: Sequence[Example]) -> list[str]:
    return [
        max((each.text for each in row.candidates), key=lambda text: chrf([text], row.references), default="")
        for row in rows
    ]


def contest(app: Clir, held: list[Example], rows: list[Example], engines: Sequence[str]) -> Iterator[list[str]]:
    for engine in engines:
        yield [engine, *scores(best_of(only(rows, [engine])), rows)]
    for name, field in {"the three": ENGINES, "all four": engines}.items():
        if name == "the three" or field != ENGINES:
            model = app.selector.fit(only(held, field), PAIR)
            choices = app.selector.choose(
                [(row.source, row.candidates) for row in only(rows, field)], PAIR, model=model
            )
            yield [
                f"selector over {name}",
                *scores([each.winner.text if each.winner else "" for each in choices], rows),
            ]
            yield [f"oracle over {name}", *scores(best_of(only(rows, field)), rows)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", default=["tatoeba", "libreoffice", "kyoto"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.corpora:
            data = split(name, options)
            app, tests, engines = trained(data, options.homes or Path(scratch)), {name: data.test}, list(ENGINES)
            if name == "kyoto":  # the neural model was trained on the other two, test sentences and all
                setup.add(app, "neural", pairs=[PAIR], model=str(options.data / "models/small-ja-en"))
                tests["ntrex"] = corpora.test_pairs(options.data, "ntrex", PAIR, options.sentences)
                engines.append("neural")
            held = entries(app, engines, data.held_out)
            for test, pairs in tests.items():
                title = f"{test}: {len(pairs)} sentences, after training on {len(data.training):,} pairs of {name}"
                results = contest(app, held, entries(app, engines, pairs), tuple(engines))
                report.table(title, ["", "chrF", "WER", "Answered"], results)


if __name__ == "__main__":
    main()

"""Example retrieval against a RapidFuzz scan; what adaptation gains; and paraphrases and chunks, on and off."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from rapidfuzz import fuzz, process

from benchmarks import competition, corpora, report
from benchmarks.competition import PAIR
from clir.corpus.compact.bitext import Side
from clir.corpus.examples import retrieval, thesaurus
from clir.corpus.examples.model import MOST_EXAMPLES, NEAR, Finder
from clir.corpus.examples.retrieval import Index, Query, dist, empty_table, match
from clir.corpus.sentences import tags, tokenise
from clir.corpus.sentences.paraphrases import paraphrases
from clir.engines.example import Example
from clir.evaluation.translation import chrf

VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "English normalised": {"normalise_paraphrases": "en"},
    "Japanese normalised": {"normalise_paraphrases": "ja"},
    "chunks": {"statistical_chunks": True},
}


@njit(nogil=True)
def least_distance(index: Index, query: Query) -> float:
    """By DP matching with every example."""
    table, least = empty_table(index, query), 1.0
    for example in range(len(index.by_length)):
        lengths = len(query.words) + index.starts[example + 1] - index.starts[example]
        least = min(least, dist(match(index, query, example, table), index.classes.shape[1] + 1, lengths))
    return least


def milliseconds(search: Callable[[str], object], inputs: Sequence[str]) -> float:
    """Of processor time, for each input."""
    search(inputs[0])
    return 1000 * corpora.cpu_seconds(lambda: list(map(search, inputs))) / len(inputs)


def retrieval_table(options: argparse.Namespace, _homes: Path) -> None:
    """Ours tokenises its input, and within the limit finds the 20 nearest. The scan finds one, with the same limit."""
    files = sorted((options.data / "bitext").glob(f"train.*.{PAIR}.tsv.gz"))
    sliced = competition.split("libreoffice", options).test
    others = (corpora.test_pairs(options.data, name, PAIR, options.sentences) for name in ("tatoeba", "kyoto"))
    inputs = [source for source, _ in corpora.spread(sum(others, sliced), options.sentences)]
    left_out = set(inputs)
    pairs = corpora.spread([texts for file in files for texts in corpora.rows(file)], options.pairs)
    sources = [source for source, _ in pairs if source not in left_out]
    side = Side.of(tokenise.split(source, PAIR.source) for source in sources)
    finder = Finder.of(side, thesaurus.cluster(side, tags.own_tags(side, PAIR.source)))

    def query(text: str) -> Query:
        return finder.query(tokenise.split(text, PAIR.source))

    truth = np.array([least_distance(finder.lists, query(text)) for text in inputs])

    def row(limit: float, most: int) -> list[str]:
        def ours(text: str) -> float:
            return float(retrieval.nearest(finder.lists, query(text), limit, most)[1].min(initial=1))

        def scan(text: str) -> object:
            return process.extractOne(text, sources, scorer=fuzz.ratio, score_cutoff=100 * (1 - limit))

        within = truth <= limit + 1e-9
        agrees = np.isclose(list(map(ours, inputs)), np.where(within, truth, 1))
        own, peer = milliseconds(ours, inputs), milliseconds(scan, inputs)
        return [
            f"{limit:.2f}",
            f"{within.mean():.0%}",
            f"{agrees.mean():.1%}",
            f"{own:.2f}",
            f"{peer:.1f}",
            f"{peer / own:.1f}",
        ]

    header = ["Limit", "Inputs with an example", "As near as exhaustive", "Ours, ms", "RapidFuzz, ms", "Times as fast"]
    rows = [row(NEAR, MOST_EXAMPLES), row(0.99, 1)]
    report.table(f"Retrieval: {len(inputs)} inputs, {len(sources):,} examples", header, rows)
    report.headline("The nearest example, against RapidFuzz", float(rows[0][-1]))


def adaptation_table(options: argparse.Namespace, homes: Path) -> None:
    data = competition.split("libreoffice", options)
    app = competition.trained(data, homes)

    def rows() -> Iterator[list[str]]:
        for pair, test in ((PAIR, data.test), (PAIR.reverse, [(target, source) for source, target in data.test])):
            engine = Example(app)
            analogy = engine.analogy(pair)
            assert analogy
            answered = []
            for (source, reference), candidate in zip(test, engine.translate([s for s, _ in test], pair), strict=True):
                tokens = tokenise.split(source, pair.source)
                found = retrieval.nearest(analogy.examples.finder.lists, analogy.examples.finder.query(tokens), 0.99, 1)
                if candidate and len(found[0]):
                    answered.append(
                        (
                            candidate.text,
                            tokenise.detokenise(analogy.examples.target(found[0][0]), pair.target),
                            reference,
                        )
                    )
            adapted, nearest, references = zip(*answered, strict=True)
            measured = (f"{chrf(texts, references):.1f}" for texts in (nearest, adapted))
            yield [str(pair), f"{len(answered) / len(test):.0%}", *measured]

    title = f"{len(data.test)} LibreOffice sentences, {len(data.training):,} examples: chrF where `example` answers"
    report.table(title, ["", "Answered", "Nearest example", "Adapted"], rows())


def variants_table(options: argparse.Namespace, homes: Path) -> None:
    data = competition.split("tatoeba", options)

    def rows() -> Iterator[list[object]]:
        for name, settings in VARIANTS.items():
            app = competition.trained(data, homes, **settings)
            found = [app.models.open(pair, "example", paraphrases) for pair in (PAIR, PAIR.reverse)]
            for engine in ("statistical", "example"):
                sets = (competition.entries(app, [engine], pairs) for pairs in (data.held_out, data.test))
                measured = (" / ".join(competition.scores(competition.best_of(each), each)) for each in sets)
                yield [name, sum(len(each.norms) for each in found if each), engine, *measured]

    title = f"Tatoeba, {len(data.training):,} pairs: chrF / WER / answered"
    header = ["Training", "Paraphrases", "Engine", f"Held out, {len(data.held_out)}", f"Test, {len(data.test)}"]
    report.table(title, header, rows())


TABLES = {"retrieval": retrieval_table, "adaptation": adaptation_table, "variants": variants_table}


def main() -> None:
    parser = competition.arguments(__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=["retrieval"])
    parser.set_defaults(sentences=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.tables:
            TABLES[name](options, options.homes or Path(scratch))


if __name__ == "__main__":
    main()

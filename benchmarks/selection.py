"""The selector on five online services' outputs: trained on each train half, and measured on the test half."""

from __future__ import annotations

import functools
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sacrebleu.metrics.chrf import CHRF

from benchmarks.report import arguments, read_jsonl, table
from clir.app import Clir
from clir.engines.base import Candidate
from clir.evaluation import ranker
from clir.evaluation.translation import word_error_rate
from clir.selection import paper
from clir.selection.choice import RANKS, Choice, Example
from clir.selection.examples import read_examples
from clir.selection.model import Model
from clir.text.analysis import words
from clir.text.encoder import Encoder, Vectors
from clir.text.languages import UNSPACED, Pair

SETS = ("wmt21.ja-en", "wmt21.en-ja", "wmt22.ja-en", "wmt22.en-ja", "wmt22.de-en")
REVIEWS = (0, 50, 200, 500)
_CHRF = CHRF()

Row = dict[str, float]


class RememberingEncoder:
    """The same texts are chosen among many times over."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.vectors: dict[str, Vectors] = {}

    def encode(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in texts if text not in self.vectors]
        self.vectors.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self.vectors[text] for text in texts])


@contextmanager
def empty_home(encoder: RememberingEncoder | None) -> Iterator[Clir]:
    with tempfile.TemporaryDirectory() as home:
        yield type("Bench", (Clir,), {"encoder": encoder})(home)


@functools.cache
def _statistics(text: str, reference: str) -> list[int]:
    return list(_CHRF._extract_corpus_statistics([text], [[reference]])[0])


def chrf(texts: Sequence[str], rows: Sequence[Example]) -> float:
    """sacreBLEU's corpus chrF, with each sentence counted only once however many tables it is in."""
    counts = [_statistics(text, row.references[0]) for text, row in zip(texts, rows, strict=True)]
    return float(_CHRF._aggregate_and_compute(counts).score)


def texts(choices: Sequence[Choice]) -> list[str]:
    return [choice.winner.text if choice.winner else "" for choice in choices]


def nearest(row: Example) -> str:
    return max((each.text for each in row.candidates), key=lambda text: chrf([text], [row]), default="")


class Trial:
    def __init__(self, app: Clir, pair: Pair, train: Sequence[Example], test: Sequence[Example]) -> None:
        self.app, self.pair, self.train, self.test = app, pair, train, test
        self.model = app.selector.fit(train, pair)
        self.trained, self.untrained = self.choose(test, self.model), self.choose(test)
        outputs = defaultdict(list)
        for row in test:
            for each in row.candidates:
                outputs[each.engine].append(each.text)
        self.outputs = dict(outputs)
        self.best = max(outputs, key=lambda engine: chrf(outputs[engine], test))

    def choose(self, rows: Sequence[Example], model: Model | None = None, strategy: str = "learned") -> list[Choice]:
        return self.app.selector.choose([(row.source, row.candidates) for row in rows], self.pair, strategy, model)

    def score(self, choices: Sequence[Choice]) -> float:
        return chrf(texts(choices), self.test)

    def quality(self) -> Row:
        def consensus(row: Example) -> str:
            bigrams = [paper.word_bigrams(each.text, self.pair.target) for each in row.candidates]
            return row.candidates[paper.consensus_translation(bigrams).winner].text

        best = chrf(self.outputs[self.best], self.test)
        return {
            "mean engine": fmean(chrf(output, self.test) for output in self.outputs.values()),
            "best engine": best,
            "Dice consensus": chrf(list(map(consensus, self.test)), self.test),
            "paper": self.score(self.choose(self.test, strategy="paper")),
            "untrained": self.score(self.untrained),
            "trained": self.score(self.trained),
            "gain": self.score(self.trained) - best,
            "oracle": chrf(list(map(nearest, self.test)), self.test),
        }

    def length(self) -> Row:
        def size(output: Sequence[str]) -> int:
            return len("".join("".join(output).split()))

        wanted = size([row.references[0] for row in self.test])
        outputs = {"best engine": self.outputs[self.best], "trained": texts(self.trained)}
        return {name: size(output) / wanted for name, output in outputs.items()}

    def errors(self) -> Row:
        references = [row.references[0] for row in self.test]
        outputs = {"best engine": self.outputs[self.best], "trained": texts(self.trained)}
        return {name: word_error_rate(output, references, self.pair.target) for name, output in outputs.items()}

    def garbage(self) -> Row:
        """Both kinds pass most checks, and come first in the operator's order."""
        rng = random.Random(0)

        def unrelated(row: Example) -> str:
            return rng.choice(self.train).candidates[0].text

        def shuffled(row: Example) -> str:
            parts = words(rng.choice(row.candidates).text, self.pair.target)
            return ("" if self.pair.target in UNSPACED else " ").join(rng.sample(parts, len(parts)))

        def added(rows: Sequence[Example], engine: Callable[[Example], str]) -> list[Example]:
            return [row._replace(candidates=[Candidate("sixth", engine(row)), *row.candidates]) for row in rows]

        changes = {}
        for engine in (unrelated, shuffled):
            test, model = added(self.test, engine), self.app.selector.fit(added(self.train, engine), self.pair)
            changes[f"{engine.__name__}, untrained"] = self.score(self.choose(test)) - self.score(self.untrained)
            changes[f"{engine.__name__}, trained"] = self.score(self.choose(test, model)) - self.score(self.trained)
        return changes

    def cascade(self) -> Row:
        sent, choices = 0, []
        for row in self.test:
            for count in range(1, len(self.model.cascade) + 1):
                asked = [each for each in row.candidates if each.engine in self.model.cascade[:count]]
                sent += len(row.source)
                [choice] = self.choose([row._replace(candidates=asked)], self.model)
                if not choice.looks_poor:
                    break
            choices.append(choice)
        everything = sum(len(row.source) * len(row.candidates) for row in self.test)
        return {"share of characters": sent / everything, "chrF change": self.score(choices) - self.score(self.trained)}

    def ranks(self) -> Row:
        ranked = defaultdict(list)
        for text, choice, row in zip(texts(self.trained), self.trained, self.test, strict=True):
            ranked[choice.rank].append(chrf([text], [row]))
        means = {rank: fmean(ranked[rank] or [np.nan]) for rank in RANKS}
        return means | {f"% {rank}": 100 * len(ranked[rank]) / len(self.test) for rank in RANKS}

    def reviews(self) -> Row:
        """One reviewer picks the candidate nearest to the reference; the other types the reference."""
        queue = random.Random(0).sample(list(self.train), min(len(self.train), max(REVIEWS)))
        picks = [row._replace(references=[nearest(row)]) for row in queue]
        scores = {}
        for name, reviewed in (("picks", picks), ("edits", queue)):
            for count in REVIEWS[name == "edits" :]:
                self.app.selector.learn_from_reviews(reviewed[:count], self.pair)
                scores[f"{count} {name}"] = self.score(self.choose(self.test))
        self.app.selector.learn_from_reviews([], self.pair)
        return scores

    def human(self, ratings: Sequence[Row]) -> Row:
        """On the sentences where every engine was rated."""
        kept = [at for at, rated in enumerate(ratings) if len(rated) == len(self.outputs)]
        means = {engine: fmean(ratings[at][engine] for at in kept) for engine in self.outputs}

        def rating(choices: Sequence[Choice]) -> float:
            return fmean(ratings[at][winner.engine] for at in kept if (winner := choices[at].winner))

        return {
            "sentences": len(kept),
            "mean engine": fmean(means.values()),
            "best engine by chrF": means[self.best],
            "best engine by rating": max(means.values()),
            "untrained": rating(self.untrained),
            "trained": rating(self.trained),
        }


def akiba(train: Sequence[dict[str, Any]], test: Sequence[dict[str, Any]], lang: str) -> Row:
    def encoded(rows: Sequence[dict[str, Any]]) -> tuple[list[list[float]], list[str]]:
        rated = [(row, engine, z) for row in rows for engine, z in row.get("human_z", {}).items()]
        vectors = [
            ranker.edit_distances(row["candidates"][engine], row["references"], lang) for row, engine, _ in rated
        ]
        return vectors, ranker.quartile_ranks([z for _, _, z in rated])

    (seen, seen_ranks), (unseen, ranks) = encoded(train), encoded(test)

    def accuracy(distances: int) -> float:
        tree = ranker.learn_tree([vector[:distances] for vector in seen], seen_ranks)
        return 100 * fmean(ranker.rank(tree, vector) == rank for vector, rank in zip(unseen, ranks, strict=True))

    return {"chance": 25.0, "one distance": accuracy(1), "sixteen distances": accuracy(16)}


def measure(folder: Path, names: Sequence[str], size: int | None, encoder: RememberingEncoder | None) -> None:
    tables: dict[str, dict[str, Row]] = defaultdict(dict)
    for name in names:
        pair = Pair.parse(name.split(".")[1])
        paths = [folder / f"{name}.{half}.jsonl.gz" for half in ("train", "test")]
        train, test = (read_jsonl(path)[:size] for path in paths)
        with empty_home(encoder) as app:
            trial = Trial(app, pair, *(read_examples(path)[:size] for path in paths))
            tables["chrF"][name] = trial.quality()
            tables["Length as a share of the references'"][name] = trial.length()
            tables["Word error rate"][name] = trial.errors()
            tables["Change in chrF with a garbage engine"][name] = trial.garbage()
            tables["Cascade at one price"][name] = trial.cascade()
            tables["Mean sentence chrF of each rank"][name] = trial.ranks()
            tables["chrF after simulated reviews"][name] = trial.reviews()
            if any(len(row.get("human_z", ())) == len(trial.outputs) for row in test):
                tables["Mean human_z"][name] = trial.human([row.get("human_z", {}) for row in test])
                tables["Akiba's ranker: quartiles of human_z right, %"][name] = akiba(train, test, pair.target)
    for title, rows in tables.items():
        columns = list(next(iter(rows.values())))
        rows["mean"] = {column: fmean(row[column] for row in rows.values()) for column in columns}
        table(title, ["", *columns], ([name, *(f"{x:.2f}" for x in row.values())] for name, row in rows.items()))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--size", type=int, help="rows of each half; default: all")
    parser.add_argument("--encoder", action="store_true", help="use the sentence encoder too; several minutes more")
    options = parser.parse_args()
    with empty_home(None) as app:
        encoder = RememberingEncoder(app.prepare_encoder()) if options.encoder else None
    measure(options.data / "selection", options.sets, options.size, encoder)


if __name__ == "__main__":
    main()

"""Magdy and Jones's table: ordinary against processed translation of queries, followed by BM25.

It is repeated with a tenth of the corpus, and with stop words and stems taken from the neural engine's input.
"""

from __future__ import annotations

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array

from benchmarks import corpora, report
from clir.app import Clir
from clir.corpus import store, tokenise, training
from clir.corpus.decoding.decoder import Decoder, decoder
from clir.corpus.decoding.limits import ordinary_limits, processed_limits
from clir.corpus.decoding.search import Search
from clir.corpus.vocabulary import number
from clir.engines.neural import BEAM, Model
from clir.engines.processed import Processed
from clir.engines.statistical import Statistical
from clir.evaluation import retrieval
from clir.text import analysis
from clir.text.languages import Pair

COLLECTIONS = {"ja-en": ("squad", "debian-ja", "kyoto"), "fr-en": ("squad",)}
MEASURES = ("MAP", "PRES", "nDCG@10")
K1, B = 0.9, 0.4
Scores = dict[str, dict[str, float]]


class Collection:
    def __init__(self, folder: Path, pair: Pair) -> None:
        self.name = folder.name
        self.queries = retrieval.read_queries(folder / f"queries.{pair.source}.tsv")
        self.texts = list(self.queries.values())
        self.qrels = retrieval.read_qrels(folder / "qrels.txt")
        documents = report.read_jsonl(folder / f"docs.{pair.target}.jsonl.gz")
        self.ids = [str(document["id"]) for document in documents]
        terms, found, starts = number(
            analysis.terms(f"{d.get('title', '')} {d['text']}", pair.target) for d in documents
        )
        self.terms = {term: n for n, term in enumerate(terms)}
        lengths = np.diff(starts)
        self.index = csc_array((np.ones(len(found)), (np.repeat(np.arange(len(lengths)), lengths), found)))
        held = np.diff(self.index.indptr)
        idf = np.log(1 + (len(lengths) - held + 0.5) / (held + 0.5))
        saturation = K1 * (1 - B + B * lengths[self.index.indices] / lengths.mean())
        self.index.data *= np.repeat(idf, held) / (self.index.data + saturation)

    def measure(self, queries: Sequence[Mapping[str, float]]) -> Scores:
        run = {}
        for name, query in zip(self.queries, queries, strict=True):
            known = {self.terms[term]: weight for term, weight in query.items() if term in self.terms}
            scores = self.index[:, list(known)] @ np.array(list(known.values()))
            run[name] = [self.ids[n] for n in np.argsort(-scores, kind="stable")[: retrieval.DEPTH] if scores[n]]
        return retrieval.measure(run, self.qrels)

    def measure_texts(self, texts: Sequence[str]) -> Scores:
        return self.measure([Counter(analysis.terms(text, "en")) for text in texts])


def cells(scores: Scores, baseline: Scores) -> Iterator[str]:
    for name in MEASURES:
        test = "" if scores is baseline else f" ({retrieval.wilcoxon(scores[name], baseline[name]):.2f})"
        yield f"{retrieval.mean(scores[name]):.3f}{test}"


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(app: Clir, collection: Collection, pair: Pair) -> Iterator[list[object]]:
    engine = Processed(app)
    ordinary = collection.measure_texts(
        [reply.text if reply else "" for reply in Statistical(app).translate(collection.texts, pair)]
    )
    best = collection.measure([Counter(engine.document_terms(text, pair)) for text in collection.texts])
    weighted = collection.measure([engine.weighted_terms(text, pair) for text in collection.texts])
    for name, scores in (("ordinary", ordinary), ("processed", best), ("processed, weighted", weighted)):
        yield [collection.name, name, *cells(scores, ordinary)]


def fastest_settings(model: Decoder, test: Sequence[store.Texts], pair: Pair) -> Search:
    """The cheapest search within 0.5 BLEU of the best."""
    texts, usual, tried = [text for text, _ in test], ordinary_limits(pair), []
    grid = product((1, 3, 10, 30), (0, usual.distortion // 2, usual.distortion), (5, usual.translations))
    for limits in (usual, *(Search(*settings) for settings in grid)):
        start = time.process_time()
        translations = corpora.decoded(model, texts, pair, limits)
        tried.append((time.process_time() - start, corpora.bleu(translations, test, pair), limits))
    best = max(bleu for _, bleu, _ in tried)
    return min(attempt for attempt in tried if attempt[1] >= best - 0.5)[2]


def decoding(app: Clir, data: Path, texts: Sequence[str], pair: Pair) -> list[object]:
    """From tokens to tokens. Analysing the text, which both engines must do, is left out."""
    ordinary, processed = (app.models.open(pair, part, decoder) for part in ("statistical", "processed"))
    test = [texts for corpus in ("tatoeba", "ntrex") for texts in corpora.test_pairs(data, corpus, pair, 150)]
    fastest = fastest_settings(ordinary, test, pair)
    words, terms = ([split(text, pair.source) for text in texts] for split in (tokenise.split, analysis.terms))
    times = [
        min(cpu_seconds(lambda run=run: run[0].translate(*run[1:])) for _ in range(2))
        for run in (
            (ordinary, words, ordinary_limits(pair)),
            (ordinary, words, fastest),
            (processed, terms, processed_limits(pair)),
        )
    ]
    return [*(f"{seconds:.3f}" for seconds in times), f"{times[1] / times[2]:.1f}", tuple(fastest)]


def switches(data: Path, collection: Collection, pair: Pair) -> Iterator[list[object]]:
    model = Model(data / "models/small-ja-en", "cpu", 1)
    runs = {}
    for name in ("neither", "stop", "stem", "stop and stem"):
        texts = [
            analysis.process(text, pair.source, stop="stop" in name, stem="stem" in name) for text in collection.texts
        ]
        runs[name] = collection.measure_texts([found.text for found in model.decode(texts, pair, None, beam_size=BEAM)])
        yield [collection.name, name, *cells(runs[name], runs["neither"])]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--pairs", type=int, default=20_000, help="for each pair of languages; 0 is all")
    parser.add_argument("--languages", nargs="*", default=list(COLLECTIONS), choices=COLLECTIONS)
    parser.add_argument("--home", type=Path, help="keep the models here, and use those that are here")
    parser.add_argument("--timed", type=int, default=1000, help="queries whose decoding is timed; 0 for none")
    parser.add_argument("--neural", action="store_true", help="also measure the switches on the neural engine")
    options = parser.parse_args()
    quality, speed = [], []
    with tempfile.TemporaryDirectory() as scratch:
        whole, tenth = (
            Clir(options.home or Path(scratch, "all"), offline=True),
            Clir(Path(scratch, "tenth"), offline=True),
        )
        for pair in map(Pair.parse, options.languages):
            if not whole.models.version(pair, "statistical"):
                store.add(whole.db, pair, "benchmark", corpora.training_pairs(options.data, pair, options.pairs))
            texts = list(store.read(whole.db, pair))
            store.add(tenth.db, pair, "benchmark", corpora.spread(texts, len(texts) // 10))
            collections = [Collection(options.data / "collections" / name, pair) for name in COLLECTIONS[str(pair)]]
            for app, size in ((tenth, len(texts) // 10), (whole, len(texts))):
                trained = [
                    ""
                    if app.models.version(pair, part)
                    else f"{cpu_seconds(lambda a=app, p=pair, part=part: training.train(a, p, [part])):.0f}"
                    for part in ("statistical", "processed")
                ]
                quality += [[pair, size, *row] for each in collections for row in compare(app, each, pair)]
                queries = [text for each in collections for text in each.texts][: options.timed]
                speed.append([pair, size, *trained, *(decoding(app, options.data, queries, pair) if queries else ())])
    report.table("Retrieval (Wilcoxon p against ordinary)", ("Pair", "Pairs", "Collection", "MT", *MEASURES), quality)
    header = ("Train ordinary", "Train processed", "Decode ordinary", "At its fastest", "Decode processed", "Ratio")
    report.table("CPU seconds", ("Pair", "Pairs", *header, "Fastest beam, distortion, translations"), speed)
    if options.neural:
        pair = Pair("ja", "en")
        collections = [Collection(options.data / "collections" / name, pair) for name in COLLECTIONS[str(pair)]]
        rows = [row for each in collections for row in switches(options.data, each, pair)]
        report.table("small-ja-en (Wilcoxon p against neither)", ("Collection", "Switches", *MEASURES), rows)


if __name__ == "__main__":
    main()

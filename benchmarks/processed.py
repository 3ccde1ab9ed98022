"""Magdy and Jones's table: ordinary against processed translation of queries, followed by BM25.

It is repeated with a tenth of the corpus, and with stop words and stems taken from the neural engine's input.
"""

from __future__ import annotations

import resource
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from benchmarks import corpora, report
from benchmarks.corpora import cpu_seconds
from clir.app import Clir
from clir.corpus import store, training
from clir.corpus.compact.vocabulary import number
from clir.corpus.phrases.decoder import Decoder, decoder
from clir.corpus.phrases.recipes import ordinary_limits
from clir.corpus.phrases.search import Search
from clir.corpus.sentences import tokenise
from clir.corpus.terms.decoder import TermDecoder
from clir.engines.neural import BEAM, Model
from clir.engines.processed import Processed
from clir.engines.statistical import Statistical
from clir.evaluation import retrieval
from clir.text import analysis
from clir.text.languages import Pair

COLLECTIONS = {"ja-en": ("squad", "debian-ja", "kyoto"), "fr-en": ("squad",)}
IN_DOMAIN = {"ja-en": {"tatoeba": 600, "kyoto": 600}, "fr-en": {"tatoeba": 500}}
"""The test sentences on which the ordinary engine's settings are compared."""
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


def compare(app: Clir, collection: Collection, pair: Pair) -> Iterator[list[object]]:
    engine = Processed(app)
    ordinary = collection.measure_texts(
        [reply.text if reply else "" for reply in Statistical(app).translate(collection.texts, pair)]
    )
    best = collection.measure([Counter(engine.document_terms(text, pair)) for text in collection.texts])
    weighted = collection.measure([engine.weighted_terms(text, pair) for text in collection.texts])
    for name, scores in (("ordinary", ordinary), ("processed", best), ("processed, weighted", weighted)):
        yield [collection.name, name, *cells(scores, ordinary)]


def fastest_settings(model: Decoder, data: Path, pair: Pair) -> Search:
    """The cheapest search within 0.5 BLEU of the usual one, which is the widest."""
    test = [both for name, size in IN_DOMAIN[str(pair)].items() for both in corpora.test_pairs(data, name, pair, size)]
    texts, usual = [text for text, _ in test], ordinary_limits(pair)
    sentences = [tokenise.split(text, pair.source) for text in texts]

    @cache
    def bleu(limits: Search) -> float:
        return corpora.bleu(corpora.decoded(model, texts, pair, limits), test, pair)

    def seconds(limits: Search) -> float:
        return cpu_seconds(partial(model.translate, sentences[::4], limits))

    wanted, fastest, least = bleu(usual) - 0.5, usual, seconds(usual)
    for distortion in (0, usual.distortion // 2, usual.distortion):
        for translations in (usual.translations, 5, 2, 1):
            if bleu(Search(usual.beam, distortion, translations)) < wanted:
                break
            beams = (Search(beam, distortion, translations) for beam in (1, 2, 3, 5, 10, 20, 30, 50, usual.beam))
            limits = next(limits for limits in beams if bleu(limits) >= wanted)
            least, fastest = min((least, fastest), (seconds(limits), limits))
    return fastest


def decoding(app: Clir, texts: Sequence[str], pair: Pair, fastest: Search) -> list[Any]:
    """From tokens to tokens, by turns. Analysing the text, which both engines must do, is left out."""
    ordinary, processed = app.models.open(pair, "statistical", decoder), app.models.open(pair, "processed", TermDecoder)
    words, terms = ([split(text, pair.source) for text in texts] for split in (tokenise.split, analysis.terms))
    usual = cpu_seconds(partial(ordinary.translate, words, ordinary_limits(pair)))
    rivals = partial(ordinary.translate, words, fastest), partial(processed.translate, terms, lambda term: [term])
    times = np.median([list(map(cpu_seconds, rivals)) for _ in range(5)], axis=0)
    return [*(f"{1000 * seconds:.1f}" for seconds in (usual, *times)), f"{times[0] / times[1]:.1f}", tuple(fastest)]


def training_seconds(app: Clir, pair: Pair) -> list[str]:
    """Empty for a part that the home already had."""
    return [
        "" if app.models.version(pair, part) else f"{cpu_seconds(partial(training.train, app, pair, [part])):.1f}"
        for part in ("statistical", "processed")
    ]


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
    parser.add_argument("--pairs", type=int, help="for each pair of languages; all by default")
    parser.add_argument("--languages", nargs="*", default=list(COLLECTIONS), choices=COLLECTIONS)
    parser.add_argument("--home", type=Path, help="keep the models here, and use those that are here")
    parser.add_argument("--timed", type=int, default=300, help="queries whose decoding is timed; 0 for none")
    parser.add_argument("--neural", action="store_true", help="also measure the switches on the neural engine")
    options = parser.parse_args()
    quality, costs, speed = [], [], []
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
            queries = [text for each in collections for text in each.texts][: options.timed]
            first = Clir(Path(scratch, "first"), offline=True)  # loads the compiled loops, which is not timed
            store.add(first.db, pair, "benchmark", corpora.warm_up(pair))
            training_seconds(first, pair)
            fastest = None
            for app, size in ((whole, len(texts)), (tenth, len(texts) // 10)):
                costs.append([pair, f"{size:,}", *training_seconds(app, pair)])
                quality += [[pair, f"{size:,}", *row] for each in collections for row in compare(app, each, pair)]
                if queries:
                    model = app.models.open(pair, "statistical", decoder)
                    fastest = fastest or fastest_settings(model, options.data, pair)
                    speed.append([pair, f"{size:,}", *decoding(app, queries, pair, fastest)])
    report.table("Retrieval (Wilcoxon p against ordinary)", ("Pair", "Pairs", "Collection", "MT", *MEASURES), quality)
    report.table("Training, CPU seconds", ("Pair", "Pairs", "`statistical`, s", "`processed`, s"), costs)
    print(f"\nThe run's peak memory was {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB.")
    header = ("`statistical`, ms", "At its fastest", "`processed`", "Times as fast", "Fastest beam, jump, options")
    report.table(f"Decoding {options.timed} queries, CPU time", ("Pair", "Pairs", *header), speed)
    if speed:
        report.headline("Processed decoding, against ordinary", min(float(row[5]) for row in speed))
    if options.neural:
        pair = Pair("ja", "en")
        collections = [Collection(options.data / "collections" / name, pair) for name in COLLECTIONS[str(pair)]]
        rows = [row for each in collections for row in switches(options.data, each, pair)]
        report.table("small-ja-en (Wilcoxon p against neither)", ("Collection", "Switches", *MEASURES), rows)


if __name__ == "__main__":
    main()

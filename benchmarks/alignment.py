"""Word alignment against NLTK's Model 1 and against eflomal: speed, and the BLEU of an engine built on the links."""

from __future__ import annotations

import tempfile
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
from nltk.translate import AlignedSent, IBMModel1

from benchmarks import corpora, report
from clir.corpus.alignment import model1
from clir.corpus.alignment.align import align
from clir.corpus.alignment.symmetrise import symmetrise
from clir.corpus.alignment.table import maximise, uniform
from clir.corpus.compact.arrays import Array
from clir.corpus.compact.bitext import Bitext, Side
from clir.corpus.phrases.decoder import decoder
from clir.corpus.phrases.model import translation_model
from clir.corpus.phrases.recipes import ORDINARY, ordinary_limits
from clir.corpus.run import Run
from clir.corpus.sentences import tokenise
from clir.text.languages import Pair

ROUNDS = 5
SETS = {
    "tatoeba-fr": ("tatoeba", Pair("fr", "en")),
    "tatoeba-ja": ("tatoeba", Pair("ja", "en")),
    "kyoto": ("kyoto", Pair("ja", "en")),
}
Sentences = list[list[str]]


def sentences(side: Side) -> Sentences:
    words = side.vocabulary.strings()
    return [[words[word] for word in side.sentence(n)] for n in range(side.size)]


def our_model1(sources: Sentences, targets: Sentences) -> None:
    table = uniform(Side.of(sources), Side.of(targets))
    for _ in range(ROUNDS):
        model1.expect(table)
        maximise(table)


def by_hmm(sources: Sentences, targets: Sentences) -> tuple[Array, Array]:
    return align(Side.of(sources), Side.of(targets), ORDINARY.null_share)[1:]


def by_eflomal(sources: Sentences, targets: Sentences) -> tuple[Array, Array]:
    import eflomal

    with tempfile.TemporaryDirectory() as folder:
        paths = [str(Path(folder, name)) for name in ("forward", "backward")]
        lines = ([" ".join(sentence) for sentence in side] for side in (sources, targets))
        eflomal.Aligner().align(*lines, links_filename_fwd=paths[0], links_filename_rev=paths[1])
        directions = []
        for path, side, step in zip(paths, (targets, sources), (1, -1), strict=True):
            origins = []
            for line, sentence in zip(Path(path).read_text().splitlines(), side, strict=True):
                links = (link.split("-")[::step] for link in line.split())
                places = {int(made): int(given) + 1 for given, made in links}
                origins += [places.get(at, 0) for at in range(len(sentence))]
            directions.append(np.array(origins, np.int16))
    return directions[0], directions[1]


ALIGNERS = {"clir": by_hmm, "eflomal": by_eflomal}


def sides(data: Path, corpus: str, pair: Pair, size: int) -> tuple[Side, Side]:
    return Run(pair, corpora.training_pairs(data, pair, size, corpus)).read(tokenise.split, "")[:2]


def against_nltk(source: Side, target: Side) -> tuple[float, float]:
    sources, targets = sentences(source), sentences(target)
    ours = report.seconds(lambda: our_model1(sources, targets))
    return ours, report.seconds(lambda: IBMModel1(list(map(AlignedSent, targets, sources)), ROUNDS))


def whole(options: Namespace, name: str, aligner: str) -> tuple[float, list[str]]:
    """Seconds for both directions and their symmetrisation, and BLEU into English and from it."""
    corpus, pair = SETS[name]
    source, target = sides(options.data, corpus, pair, options.pairs)
    words = sentences(source), sentences(target)
    start = time.perf_counter()
    links = symmetrise(source, target, *ALIGNERS[aligner](*words))
    seconds = time.perf_counter() - start
    arrays = translation_model(Bitext(pair, source, target, links), ORDINARY)
    scores = []
    for way in (pair, pair.reverse):
        test = corpora.test_pairs(options.data, corpus, way, options.tests)
        made = corpora.decoded(decoder(arrays, way), [text for text, _ in test], way, ordinary_limits(way))
        scores.append(f"{corpora.bleu(made, test, way):.1f}")
    return seconds, scores


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["tatoeba-fr", "tatoeba-ja"])
    parser.add_argument("--nltk-pairs", type=int, default=3000)
    parser.add_argument("--tests", type=int, default=500)
    options = parser.parse_args()
    tiny = Side.of([["a"]])
    symmetrise(tiny, tiny, *by_hmm([["a"]], [["a"]]))  # loads the compiled loops
    runs = {(name, aligner): whole(options, name, aligner) for name in options.sets for aligner in ALIGNERS}
    times = {
        "IBM Model 1, against NLTK": [
            against_nltk(*sides(options.data, *SETS[name], options.nltk_pairs)) for name in options.sets
        ],
        "Word alignment, against eflomal": [(runs[name, "clir"][0], runs[name, "eflomal"][0]) for name in options.sets],
    }
    rows = (
        [step, name, f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"]
        for step, pairs in times.items()
        for name, (ours, theirs) in zip(options.sets, pairs, strict=True)
    )
    report.table("Seconds", ("Step", "Corpus", "clir, s", "Peer, s", "Times as fast"), rows)
    for step, pairs in times.items():
        report.headline(step, min(theirs / ours for ours, theirs in pairs))
    header = ("Corpus", "Aligner", "BLEU into English", "From English")
    report.table("BLEU", header, ([*run, *scores] for run, (_, scores) in runs.items()))


if __name__ == "__main__":
    main()

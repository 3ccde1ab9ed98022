"""Word alignment against NLTK's Model 1 and against eflomal: speed, and the BLEU of an engine built on the links."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from nltk.translate import AlignedSent, IBMModel1

from benchmarks import corpora, report
from clir.corpus import learning, tokenise
from clir.corpus.alignment import model1, model3
from clir.corpus.alignment.align import align
from clir.corpus.alignment.symmetrise import symmetrise
from clir.corpus.alignment.table import maximise, uniform
from clir.corpus.arrays import Array
from clir.corpus.bitext import Bitext, Side
from clir.corpus.decoding.decoder import decoder
from clir.corpus.decoding.limits import ordinary_limits
from clir.text.languages import Pair

ROUNDS = 5
SETS = (("tatoeba", Pair("fr", "en")), ("tatoeba", Pair("ja", "en")), ("kyoto", Pair("ja", "en")))
Sentences = list[list[str]]


def sentences(side: Side) -> Sentences:
    words = side.vocabulary.strings()
    return [[words[word] for word in side.sentence(n)] for n in range(len(side.lengths))]


def our_model1(sources: Sentences, targets: Sentences) -> None:
    table = uniform(Side.of(sources), Side.of(targets))
    for _ in range(ROUNDS):
        model1.expect(table)
        maximise(table)


def by_hmm(sources: Sentences, targets: Sentences) -> tuple[Array, Array]:
    return align(Side.of(sources), Side.of(targets), learning.ORDINARY.null_share)[1:]


def by_model3(sources: Sentences, targets: Sentences) -> tuple[Array, Array]:
    return model3.train(Side.of(sources), Side.of(targets), lambda *_: None)[0][1:]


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


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--nltk-pairs", type=int, default=3000)
    parser.add_argument("--tests", type=int, default=500)
    options = parser.parse_args()
    by_model3([["a"]], [["b"]])  # loads the compiled loops
    aligners: dict[str, Callable[[Sentences, Sentences], tuple[Array, Array]]] = {
        "clir": by_hmm,
        "clir, Model 3": by_model3,
        "eflomal": by_eflomal,
    }
    first, whole = [], []
    for corpus, pair in SETS:
        texts = corpora.training_pairs(options.data, pair, options.pairs, corpus)
        source, target = learning.Run(pair, texts).sides(tokenise.split, "")
        words = sentences(source), sentences(target)
        few = [side[: options.nltk_pairs] for side in words]
        ours = report.seconds(lambda few=few: our_model1(*few))
        theirs = report.seconds(lambda few=few: IBMModel1(list(map(AlignedSent, few[1], few[0])), ROUNDS))
        first.append((f"{corpus} {pair}", len(few[0]), f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.0f}"))
        test = corpora.test_pairs(options.data, corpus, pair, options.tests)
        for name, aligner in aligners.items():
            start, cpu = time.perf_counter(), sum(os.times()[:4])
            links = symmetrise(source, target, *aligner(*words))
            times = f"{time.perf_counter() - start:.1f}", f"{sum(os.times()[:4]) - cpu:.1f}"
            model = decoder(learning.translation_model(Bitext(pair, source, target, links), learning.ORDINARY), pair)
            translations = corpora.decoded(model, [text for text, _ in test], pair, ordinary_limits(pair))
            whole.append(
                (f"{corpus} {pair}", len(texts), name, *times, f"{corpora.bleu(translations, test, pair):.1f}")
            )
    title = f"Model 1, {ROUNDS} rounds: both directions for clir, one for NLTK"
    report.table(title, ("Corpus", "Pairs", "clir (s)", "NLTK (s)", "Ratio"), first)
    report.table(
        "Both directions, symmetrised", ("Corpus", "Pairs", "Aligner", "Seconds", "CPU seconds", "BLEU"), whole
    )


if __name__ == "__main__":
    main()

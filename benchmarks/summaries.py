"""The summaries stage beside the usual way: one beam-4 CTranslate2 call for each document, on the same model."""

from __future__ import annotations

import random
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from benchmarks import report
from clir.app import Clir
from clir.documents.adding import add
from clir.documents.model import Document
from clir.documents.summaries import add_summaries
from clir.evaluation.translation import chrf
from clir.text.languages import Pair
from clir.text.summary import summary_of
from clir.translation import pieces, setup
from clir.translation.comparison import read_test_set

PAIRS = (Pair("ja", "en"), Pair("en", "ja"))
CHUNK = 250
SENTENCES_IN_A_SUMMARY = 2

Peer = Callable[[Sequence[str]], list[str]]


def usual_way(model: Path, threads: int) -> Peer:
    """It gets the same sentences and threads, and its time leaves out summarising, checking and storing."""
    translator = ctranslate2.Translator(str(model), compute_type="int8", intra_threads=threads)
    subwords = SentencePieceProcessor(str(model / "joint.spm.model"))

    def translate(sentences: Sequence[str]) -> list[str]:
        sources = [[*subwords.encode(sentence, out_type=str), "</s>"] for sentence in sentences]
        return [subwords.decode(result.hypotheses[0]) for result in translator.translate_batch(sources, beam_size=4)]

    return translate


def sentences_of(*texts: str) -> list[str]:
    return [piece.sentence for text in texts for piece in pieces.cut(text)]


def speed(app: Clir, peer: Peer, data: Path, size: int) -> None:
    everything = [row for file in sorted((data / "bulk").glob("*.jsonl.gz")) for row in report.read_jsonl(file)]
    sample = random.Random(0).sample(everything, size)
    ids = add(app, (Document(row["id"], row["text"], row["title"], row["lang"]) for row in sample))
    work = [sentences_of(row["title"], summary_of(row["title"], row["text"])) for row in sample]
    for pair, text in zip(PAIRS, ("雨が降っている。", "It is raining. It is cold."), strict=True):
        app.translator.translate([text], pair, kind="text", store=False)  # neither side is timed loading
        peer([text])

    def timed(run: Callable[[], object]) -> tuple[float, float]:
        started = time.process_time()
        return report.seconds(run), time.process_time() - started

    usual = timed(lambda: [peer(sentences) for sentences in work])
    ours = timed(lambda: [add_summaries(app, ids[start : start + CHUNK]) for start in range(0, size, CHUNK)])
    report.table(
        f"Summaries of {size:,} documents, on {app.settings.neural_threads} threads",
        ["Way", "Documents/s", "Times as fast", "CPU seconds"],
        [
            [name, f"{size / seconds:.1f}", f"{usual[0] / seconds:.2f}", f"{cpu:.1f}"]
            for name, (seconds, cpu) in (("A beam-4 call for each document", usual), ("clir, the whole stage", ours))
        ],
    )
    report.headline("Translated summaries", usual[0] / ours[0])


def quality(app: Clir, peer: Peer, data: Path, name: str, pair: Pair, size: int) -> list[str]:
    """Extracts have no references, so runs of test sentences stand in for summaries."""
    rows = read_test_set(data / "bitext" / f"test.{name}.ja-en.tsv.gz", pair)
    starts = range(0, len(rows), SENTENCES_IN_A_SUMMARY)
    runs = [rows[start : start + SENTENCES_IN_A_SUMMARY] for start in random.Random(0).sample(starts, size)]
    sources, references = (["\n\n".join(row[side] for row in run) for run in runs] for side in (0, 1))
    found = app.translator.translate(sources, pair, kind="text", store=False)
    usual = chrf([" ".join(peer(sentences_of(source))) for source in sources], references)
    ours = chrf([each.text if each else "" for each in found], references)
    glossed = sum(each is None or each.gloss for each in found) / size
    return [f"{name} {pair}", f"{usual:.1f}", f"{ours:.1f}", f"{ours - usual:+.1f}", f"{glossed:.1%}"]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--documents", type=int, default=2000, help="for speed; 0 leaves it out")
    parser.add_argument("--summaries", type=int, default=50, help="for quality, of each test set; 0 leaves it out")
    options = parser.parse_args()
    model = options.data / "models" / "small-ja-en"
    with tempfile.TemporaryDirectory() as home:
        app = Clir(home, offline=True, encoder="none")
        setup.add(app, "neural", pairs=PAIRS, model=str(model))
        peer = usual_way(model, app.settings.neural_threads)
        if options.documents:
            speed(app, peer, options.data, options.documents)
        if options.summaries:
            report.table(
                f"chrF on {options.summaries} summaries of {SENTENCES_IN_A_SUMMARY} sentences",
                ["Test set", "Beam 4", "clir", "Difference", "Fell back to a gloss"],
                (
                    quality(app, peer, options.data, name, pair, options.summaries)
                    for name in ("kyoto", "ntrex")
                    for pair in PAIRS
                ),
            )


if __name__ == "__main__":
    main()

"""The statistical engine: its BLEU, and its decoder against NLTK's on the same tables."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from nltk.translate import PhraseTable, StackDecoder

from benchmarks import corpora, report
from clir.app import Clir
from clir.corpus import store, training
from clir.corpus.phrases import features as f
from clir.corpus.phrases.decoder import Decoder, decoder
from clir.corpus.phrases.language_model import advance, sentence_ends
from clir.corpus.phrases.recipes import ordinary_limits
from clir.corpus.phrases.search import Options, best_paths
from clir.corpus.sentences import tokenise
from clir.engines.statistical import Statistical
from clir.text.languages import Pair

TESTS = {"ja-en": ("tatoeba", "kyoto", "ntrex"), "fr-en": ("tatoeba", "ntrex"), "de-en": ("tatoeba", "ntrex")}
LONGEST_FOR_NLTK = 8
"""Tokens. NLTK tries every order, and takes minutes over a long sentence."""


class Peer(StackDecoder):
    """NLTK's decoder with our phrases and language model. It has no orientations, so both sides go without."""

    def __init__(self, model: Decoder, options: Options, size: int, cache: dict[Any, tuple[float, int]]) -> None:
        phrases = PhraseTable()
        for start, extra in np.argwhere(options.last > options.first).tolist():
            for option in range(options.first[start, extra], options.last[start, extra]):
                words = tuple(options.words[option, : options.lengths[option]].tolist())
                phrases.add(tuple(range(start, start + extra + 1)), words, float(options.scores[option]))
        super().__init__(phrases, self)
        self.distortion_factor = math.exp(model.weights[f.DISTORTION])
        self.model, self.size, self.cache, self.best = model, size, cache, -math.inf
        self.opening, self.closing = sentence_ends(model.language_model)

    def scored(self, state: int, words: tuple[int, ...]) -> tuple[float, int]:
        if (state, words) not in self.cache:
            total, after = 0.0, state
            for word in words:
                score, after = advance(self.model.language_model, after, word)
                total += score
            self.cache[state, words] = total * float(self.model.weights[f.LANGUAGE]), after
        return self.cache[state, words]

    def probability(self, source: tuple[int, ...]) -> float:
        return self.scored(0, self.phrase_table.translations_for(source)[0].trg_phrase)[0]

    def state(self, hypothesis: Any) -> int:
        if not hasattr(hypothesis, "state"):
            before = hypothesis.previous
            hypothesis.state = self.scored(self.state(before), hypothesis.trg_phrase)[1] if before else self.opening
        return hypothesis.state

    def probability_change(self, hypothesis: Any, words: tuple[int, ...]) -> float:
        return self.scored(self.state(hypothesis), words)[0]

    def distortion_score(self, hypothesis: Any, span: tuple[int, int]) -> float:
        """NLTK lets the first phrase come from anywhere at no cost, and we don't."""
        first = 0 if hypothesis.previous else span[0] * math.log(self.distortion_factor)
        return first + super().distortion_score(hypothesis, span)

    def future_score(self, hypothesis: Any, table: Any, size: int) -> float:
        """Also notes the best complete score, which `translate` does not give."""
        if hypothesis.untranslated_spans(size):
            return super().future_score(hypothesis, table, size)
        ending = self.scored(self.state(hypothesis), (self.closing,))[0]
        self.best = max(self.best, hypothesis.raw_score + ending)
        return ending


def against_nltk(model: Decoder, texts: Sequence[str], pair: Pair) -> list[Any]:
    weights = np.where(np.arange(f.FEATURES) < f.ENTERING, model.weights, 0)
    weights[f.DISTORTION] = f.DEFAULT_WEIGHTS[f.DISTORTION] * 3  # to make up for the orientations
    model, limits = replace(model, weights=weights), ordinary_limits(pair)._replace(distortion=30)
    sentences = [tokenise.split(text, pair.source) for text in texts]
    model.translate(sentences, limits)
    ours = corpora.cpu_seconds(lambda: model.translate(sentences, limits))
    batches = [model.prepare([sentence], limits, lambda token: [token]) for sentence in sentences]
    scores = [best_paths(batch.options, batch.starts, model.language_model, weights, limits)[1][0] for batch in batches]
    cache: dict[Any, tuple[float, int]] = {}
    peers = [Peer(model, batch.options, batch.starts[-1], cache) for batch in batches]
    for _ in range(2):  # the second time, NLTK's language model is a dictionary
        theirs = corpora.cpu_seconds(lambda: [peer.translate(range(peer.size)) for peer in peers])
    means = (f"{np.mean(values):.3f}" for values in (scores, [peer.best for peer in peers]))
    worse = sum(score < peer.best - 1e-3 for score, peer in zip(scores, peers, strict=True))
    return [pair, len(texts), f"{ours:.3f}", f"{theirs:.1f}", f"{theirs / ours:.0f}", *means, worse]


def main() -> None:
    parser = report.arguments(__doc__)
    parser.add_argument("--pairs", type=int, help="for each pair of languages; all by default")
    parser.add_argument("--languages", nargs="+", default=["ja-en", "fr-en"], choices=TESTS)
    parser.add_argument("--tests", type=int, default=500)
    parser.add_argument("--nltk-tests", type=int, default=20)
    parser.add_argument("--home", type=Path, help="keep the models here, and use those that are here")
    options = parser.parse_args()
    quality, decoding = [], []
    with tempfile.TemporaryDirectory() as scratch:
        app = Clir(options.home or Path(scratch, "home"), offline=True)
        for pair in map(Pair.parse, options.languages):
            if not app.models.version(pair, "statistical"):
                store.add(app.db, pair, "benchmark", corpora.training_pairs(options.data, pair, options.pairs))
                training.train(app, pair, ["statistical"])
            for corpus in TESTS[str(pair)]:
                row: list[object] = [pair, corpus]
                for direction in (pair, pair.reverse):
                    test = corpora.test_pairs(options.data, corpus, direction, options.tests)
                    replies = Statistical(app).translate([text for text, _ in test], direction)
                    row.append(
                        f"{corpora.bleu([reply.text if reply else '' for reply in replies], test, direction):.1f}"
                    )
                quality.append(row)
            if options.nltk_tests:
                sources = [text for text, _ in corpora.test_pairs(options.data, "tatoeba", pair, 500)]
                short = [text for text in sources if len(tokenise.split(text, pair.source)) <= LONGEST_FOR_NLTK]
                model = app.models.open(pair, "statistical", decoder)
                decoding.append(against_nltk(model, short[: options.nltk_tests], pair))
    report.table("BLEU", ("Pair", "Test set", "Into English", "From English"), quality)
    header = (
        "Pair",
        "Sentences",
        "clir, s",
        "NLTK, s",
        "Times as fast",
        "clir's score",
        "NLTK's score",
        "Sentences worse",
    )
    report.table("Decoding", header, decoding)
    if decoding:
        report.headline("Decoding, against NLTK", min(float(row[4]) for row in decoding))


if __name__ == "__main__":
    main()

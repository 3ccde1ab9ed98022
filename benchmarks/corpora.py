"""What the benchmarks of trained engines share: the parallel text, and BLEU."""

from __future__ import annotations

import gzip
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import sacrebleu

from clir.corpus.phrases.decoder import Decoder
from clir.corpus.phrases.search import Search
from clir.corpus.sentences import tokenise
from clir.corpus.sentences.unknown import unknown_word
from clir.corpus.sources import cleaning
from clir.corpus.store import Texts
from clir.lexicon.mixed import Lexicon
from clir.text.languages import UNSPACED, Pair


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def rows(path: Path) -> list[Texts]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [(source, target) for source, target in (line.rstrip("\n").split("\t") for line in lines)]


def spread(pairs: Sequence[Texts], size: int | None) -> list[Texts]:
    """The same random sample each time, or all."""
    return random.Random(0).sample(pairs, size) if size and size < len(pairs) else list(pairs)


def training_pairs(data: Path, pair: Pair, size: int | None, corpus: str = "*") -> list[Texts]:
    """Filtered as `clir corpus add` filters them. English is the pair's target."""
    files = sorted((data / "bitext").glob(f"train.{corpus}.{pair}.tsv.gz"))
    return cleaning.clean(spread([texts for file in files for texts in rows(file)], size), pair, cleaning.Dropped())


def warm_up(pair: Pair) -> list[Texts]:
    """Enough pairs to go through every step of training, with no real words to fill its caches."""
    return [(f"{n} {'番' if pair.source == 'ja' else 'x'}", f"y {n}") for n in range(10_000)]


def test_pairs(data: Path, corpus: str, pair: Pair, size: int) -> list[Texts]:
    if pair.source == "en":
        return [(target, source) for source, target in test_pairs(data, corpus, pair.reverse, size)]
    return spread(rows(data / "bitext" / f"test.{corpus}.{pair}.tsv.gz"), size)


def decoded(model: Decoder, texts: Sequence[str], pair: Pair, limits: Search) -> list[str]:
    """As the engine translates, but with no dictionary for unknown words."""
    sentences = [tokenise.split(text, pair.source) for text in texts]
    translated = model.translate(sentences, limits, partial(unknown_word, Lexicon([]), pair))
    return [tokenise.written(tokens, pair.target, text) for tokens, text in zip(translated, texts, strict=True)]


def bleu(translations: Sequence[str], test: Sequence[Texts], pair: Pair) -> float:
    """sacreBLEU's, with case. Japanese is cut into our own MeCab tokens."""
    sides = [list(translations), [reference for _, reference in test]]
    if pair.target in UNSPACED:
        sides = [[" ".join(tokenise.split(text, pair.target)) for text in side] for side in sides]
    return sacrebleu.corpus_bleu(sides[0], sides[1:], force=True).score

"""Neural translation on CTranslate2. Its option `models` names a folder or a hub model for each pair."""

from __future__ import annotations

import functools
import logging
import math
import os
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clir.engines.base import Candidate, Config, RefusedError
from clir.engines.neural_files import layout_of, locate
from clir.errors import ClirError
from clir.selection.checks import rejection
from clir.text.languages import UNSPACED, Pair

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)

BATCH_TOKENS = 1536
MOST_TOKENS = 500
"""Many models know only 512 positions, and one sentence beyond them would fail its whole batch."""
BEAM = 2
"""Within half a point of chrF of a beam of 4, at two thirds of the cost. Greedy search loses up to two points."""
_NO_LOOPS: dict[str, Any] = {"no_repeat_ngram_size": 4, "repetition_penalty": 1.2}
_PAUSE = re.compile(r"[,;:] |[、，；]")
_SHORTEST_HALF = 12
_MODELS_IN_MEMORY = 8
_loading = threading.Lock()


class Hypothesis(NamedTuple):
    text: str
    probability: float
    """The geometric mean over its tokens; 0 if it or its source ran into the length limit."""


class Model:
    def __init__(self, folder: Path, device: str, threads: int) -> None:
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        self._layout = layout_of(folder)
        self._source = SentencePieceProcessor(str(folder / self._layout.source))
        self._target = SentencePieceProcessor(str(folder / self._layout.target))
        # A batch for each thread is faster than all threads on one batch, above all on a busy machine.
        load = functools.partial(
            ctranslate2.Translator, str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
        )
        if device == "auto" and ctranslate2.get_cuda_device_count():
            try:
                self._translator = load(device="cuda")
                self._translator.translate_batch([["</s>"]], max_decoding_length=2)  # loads the CUDA libraries
                return
            except (RuntimeError, ValueError) as error:
                log.warning("Translating on the CPU, since the GPU cannot be used: %s", error)
        self._translator = load(device="cpu")

    def decode(self, texts: Sequence[str], pair: Pair, prefix: str | None, **search: Any) -> list[Hypothesis]:
        prefix = self._layout.prefix(pair) if prefix is None else prefix
        # Language tags, such as >>jpn<<, are single tokens that SentencePiece does not know.
        head = [prefix] if prefix.startswith((">>", "__")) else self._source.encode(prefix, out_type=str)
        start = self._layout.start(pair)
        sources = [[*head, *self._source.encode(text, out_type=str), "</s>"] for text in texts]
        pending: dict[int, tuple[Any, int]] = {}
        for batch in _batches([len(source) for source in sources]):
            limit = min(3 * len(sources[batch[-1]]) + 12, MOST_TOKENS)  # a model that is lost would go on for ever
            results = self._translator.translate_batch(
                [sources[n] for n in batch],
                target_prefix=[start] * len(batch) if start else None,
                max_decoding_length=limit,
                disable_unk=True,
                return_scores=True,
                asynchronous=True,
                **search,
            )
            pending |= {n: (result, limit) for n, result in zip(batch, results, strict=True)}
        found = {n: self._hypothesis(result, limit, len(start)) for n, (result, limit) in pending.items()}
        return [found.get(n, Hypothesis("", 0)) for n in range(len(texts))]

    def _hypothesis(self, pending: Any, limit: int, skip: int) -> Hypothesis:
        result = pending.result()
        tokens = result.hypotheses[0]
        text = self._target.decode(tokens[skip:]).replace("▁", " ").strip()
        return Hypothesis(text, math.exp(result.scores[0]) if len(tokens) < limit else 0)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Positions, shortest first, in groups of like length: padding is work wasted. Overlong ones are left out."""
    batch: list[int] = []
    for n in sorted((n for n, length in enumerate(lengths) if length <= MOST_TOKENS), key=lengths.__getitem__):
        if batch and (lengths[n] * (len(batch) + 1) > BATCH_TOKENS or lengths[n] > 1.5 * lengths[batch[0]] + 4):
            yield batch
            batch = []
        batch.append(n)
    if batch:
        yield batch


@functools.lru_cache(maxsize=_MODELS_IN_MEMORY)
def _loaded(folder: Path, version: str, device: str, threads: int, process: int) -> Model:
    """The process is part of the key because a model's threads do not survive a fork."""
    return Model(folder, device, threads)


class Neural:
    def __init__(self, app: Clir, config: Config) -> None:
        self.name = config.name
        self._settings = app.settings
        self._models = config.options.get("models", {})

    def version(self, pair: Pair) -> str | None:
        entry = self._models.get(str(pair))
        return f"{entry['version']} {entry.get('prefix')}" if entry else None

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        entry = self._models[str(pair)]
        decode = functools.partial(self._model(entry).decode, pair=pair, prefix=entry.get("prefix"), beam_size=BEAM)
        found = decode(texts)
        # A model drops clauses from long sentences, and loops on odd ones. Those get a second, more careful try.
        doubtful = {n: halves(texts[n]) for n, each in enumerate(found) if _is_faulty(texts[n], each, pair)}
        retried = iter(decode([half for cut in doubtful.values() for half in cut], **_NO_LOOPS))
        for n, cut in doubtful.items():
            parts = [next(retried) for _ in cut]
            text = ("" if pair.target in UNSPACED else " ").join(part.text for part in parts)
            second = Hypothesis(text, min(part.probability for part in parts))
            if not _is_faulty(texts[n], second, pair):
                found[n] = second
        return [Candidate(self.name, text, score=probability) if probability else None for text, probability in found]

    def _model(self, entry: dict[str, str]) -> Model:
        settings = self._settings
        try:
            folder = locate(entry["model"], settings, download=False)
        except ClirError as error:
            raise RefusedError(str(error)) from error
        with _loading:
            return _loaded(folder, entry["version"], settings.neural_device, settings.neural_threads, os.getpid())


def halves(sentence: str) -> list[str]:
    """Cut at the pause nearest to the middle, or whole if it has none."""
    pauses = [m.end() for m in _PAUSE.finditer(sentence) if _SHORTEST_HALF <= m.end() <= len(sentence) - _SHORTEST_HALF]
    at = min(pauses, key=lambda at: abs(2 * at - len(sentence)), default=0)
    return [sentence[:at].rstrip(), sentence[at:]] if at else [sentence]


def _is_faulty(source: str, hypothesis: Hypothesis, pair: Pair) -> bool:
    return not hypothesis.probability or rejection(source, hypothesis.text, pair) is not None

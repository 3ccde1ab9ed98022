"""The multilingual sentence encoder, on ONNX Runtime."""

from __future__ import annotations

import functools
import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from clir import hub
from clir.text.frequency import frequencies

if TYPE_CHECKING:
    from clir.settings import Settings

Vectors = NDArray[np.float32]

LONGEST_INPUT = 128
"""Tokens; the rest of a text is ignored."""
_BATCH_TOKENS = 256
_XLMR_PIECES = 250_000
_NOISE_AXES = 5
_REMEMBERED_WORDS = 20_000
_FILES = ("config.json", "model.safetensors", "tokenizer.json", "sentencepiece.bpe.model", "1_Pooling/config.json")


def signature(model: str) -> str:
    """Stored beside every vector, so that two models' vectors are never compared."""
    return hashlib.sha256(f"1 {model}".encode()).hexdigest()[:8]


def load_encoder(settings: Settings, download: bool) -> Encoder:
    def build(folder: Path) -> None:
        from clir.text.bert import convert

        checkpoint = hub.fetch(settings.encoder, _FILES, settings, download)
        convert(checkpoint, folder)
        for file in (*checkpoint.glob("tokenizer.json"), *checkpoint.glob("sentencepiece.bpe.model")):
            shutil.copy(file, folder)
        pooling = checkpoint / "1_Pooling/config.json"
        first_token = pooling.exists() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token", False)
        (folder / "pooling").write_text("first" if first_token else "mean")

    name = signature(settings.encoder)
    folder = settings.cache / "encoders" / name
    if not folder.exists():  # so that a search does not wait on the lock of a download
        hub.fetch(settings.encoder, _FILES, settings, download)
    return Encoder(name, hub.built_once(folder, build))


def _tokeniser(folder: Path) -> Callable[[str], list[int]]:
    """A model with XLM-R's vocabulary has it in two forms, and SentencePiece's loads faster."""
    if (pieces := folder / "sentencepiece.bpe.model").exists():
        from sentencepiece import SentencePieceProcessor

        model = SentencePieceProcessor(model_file=str(pieces))
        if model.vocab_size() == _XLMR_PIECES:  # its ids are one higher, after <s>, <pad>, </s> and <unk>
            return lambda text: [0, *(n + 1 if n else 3 for n in model.encode(text)[: LONGEST_INPUT - 2]), 2]
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_INPUT)
    return lambda text: list(tokenizer.encode(text).ids)


class Encoder:
    """Each call uses one core; callers get more by calling from several threads or processes."""

    def __init__(self, name: str, folder: Path) -> None:
        import onnxruntime

        self.signature = name
        self._folder = folder
        self._remembered: dict[tuple[str, str], Vectors] = {}
        self._sample = functools.cache(self._word_sample)
        self._words = np.asarray(np.load(folder / "words.npy", mmap_mode="r"))
        self._scales = np.load(folder / "scales.npy")
        self._positions = np.load(folder / "positions.npy")
        self._first_token = (folder / "pooling").read_text() == "first"
        self.size: int = self._words.shape[1]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # fused already
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._tokenise = _tokeniser(folder)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors. Texts are batched with others of exactly their length, so no time goes on padding."""
        ids = [self._tokenise(text) for text in texts]
        by_length = defaultdict(list)
        for row, tokens in enumerate(ids):
            by_length[len(tokens)].append(row)
        vectors = np.empty((len(texts), self.size), np.float32)
        for length, rows in by_length.items():
            step = max(1, _BATCH_TOKENS // length)
            for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
                vectors[batch] = self._pooled(np.array([ids[row] for row in batch]))
        return unit(vectors)

    def encode_words(self, words: Sequence[str], lang: str) -> Vectors:
        """Lone words all look alike to the model, so what they share is taken out: their language's mean, and the
        directions in which words vary without regard to meaning."""
        vectors = self.encode(words)
        if lang == "de":  # the model knows German nouns by their capital
            vectors = unit(vectors + self.encode([word.title() for word in words]))
        vectors -= self._sample(lang)[0]
        noise = self._sample("en")[1:]
        return unit(vectors - vectors @ noise.T @ noise)

    def remembered_words(self, words: Sequence[str], lang: str) -> Vectors:
        """`encode_words` for queries, whose words recur."""
        if len(self._remembered) > _REMEMBERED_WORDS:
            self._remembered = {}
        known = self._remembered
        if new := [word for word in dict.fromkeys(words) if (word, lang) not in known]:
            known.update(zip(((word, lang) for word in new), self.encode_words(new, lang), strict=True))
        return np.array([known[word, lang] for word in words])

    def _word_sample(self, lang: str) -> Vectors:
        """The mean of a sample of common words, and then the main axes of one that has rare words too."""

        def build(folder: Path) -> None:
            common = self.encode(list(frequencies(lang) or frequencies("en"))[200:20_000:40])
            rare = self.encode(list(frequencies("en", "best"))[100_000::400] if lang == "en" else [])
            axes = np.linalg.svd(np.vstack([common, rare]) - common.mean(axis=0), full_matrices=False)[2]
            np.save(folder / "sample.npy", np.vstack([common.mean(axis=0), axes[:_NOISE_AXES]]))

        sample: Vectors = np.load(hub.built_once(self._folder / f"words-{lang}", build) / "sample.npy")
        return sample

    def _pooled(self, ids: NDArray[np.int64]) -> Vectors:
        embedded = self._words[ids] * self._scales[ids][..., None] + self._positions[: ids.shape[1]]
        states: Vectors = self._session.run(None, {"embedded": embedded})[0]
        return states[:, 0] if self._first_token else states.mean(axis=1)


def unit(vectors: Vectors) -> Vectors:
    return vectors / (np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None] + np.float32(1e-9))  # type: ignore[no-any-return]


def pack(vectors: Vectors) -> bytes:
    """A byte for each number. Only directions are kept."""
    return bytes(np.rint(vectors * (127 / (np.abs(vectors).max(axis=1, keepdims=True) + 1e-9))).astype(np.int8).data)


def unpack(packed: bytes, size: int) -> Vectors:
    vectors = np.frombuffer(packed, np.int8).reshape(-1, size).astype(np.float32)
    vectors *= 1 / (np.sqrt(np.vecdot(vectors, vectors))[:, None] + 1e-9)  # in place: this is on every search's path
    return vectors

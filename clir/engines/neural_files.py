"""Neural models on disk: finding them, telling their families apart, and converting those made for Transformers."""

from __future__ import annotations

import hashlib
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clir import hub
from clir.errors import ClirError, UnavailableError
from clir.text.languages import Pair, language

if TYPE_CHECKING:
    from clir.settings import Settings

log = logging.getLogger(__name__)


class Layout(NamedTuple):
    source: str
    target: str
    """The names of its SentencePiece files, by which a family is recognised."""
    prefix: Callable[[Pair], str] = lambda pair: ""
    """What the source starts with."""
    start: Callable[[Pair], list[str]] = lambda pair: []
    """The tokens that the translation is made to start with."""


LAYOUTS = {
    "quickmt, joint": Layout("joint.spm.model", "joint.spm.model"),
    "quickmt": Layout("src.spm.model", "tgt.spm.model"),
    "Marian": Layout("source.spm", "target.spm"),
    "M2M100": Layout(
        "sentencepiece.bpe.model",
        "sentencepiece.bpe.model",
        prefix=lambda pair: f"__{pair.source}__",
        start=lambda pair: [f"__{pair.target}__"],
    ),
    "T5": Layout(
        "spiece.model",
        "spiece.model",
        prefix=lambda pair: f"translate {language(pair.source).name} to {language(pair.target).name}:",
    ),
}
_PIECES = sorted({name for layout in LAYOUTS.values() for name in (layout.source, layout.target)})
_READY = ["model.bin", "config.json", "shared_vocabulary.*", "source_vocabulary.*", "target_vocabulary.*", *_PIECES]
_TOKENIZER = ["config.json", "generation_config.json", "tokenizer*.json", "*vocab.json", "*tokens*.json", *_PIECES]


def layout_of(folder: Path) -> Layout:
    for layout in LAYOUTS.values():
        if (folder / layout.source).exists() and (folder / layout.target).exists():
            return layout
    raise ClirError(f"{folder} is not a quickmt, Marian, M2M100 or T5 model: it has none of their SentencePiece files")


def fingerprint(folder: Path) -> str:
    """Of the weights, so that it is the same wherever they lie."""
    with (folder / "model.bin").open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()[:16]


def locate(model: str, settings: Settings, *, download: bool) -> Path:
    """The CTranslate2 folder for a folder or a hub name. `download` also allows converting, which is as slow."""
    if (model.startswith(("/", ".", "~")) or model.count("/") > 1) and not Path(model).expanduser().is_dir():
        raise ClirError(f"there is no model folder {model}")
    folder = hub.fetch(model, _READY, settings, download)
    layout_of(folder)
    if (folder / "model.bin").exists():
        return folder
    if not ((config := folder / "config.json").exists() and b'"model_type"' in config.read_bytes()):
        raise ClirError(f"{model} has no model.bin, and is not a Transformers model either")
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime) for file in sorted(folder.iterdir())]
    converted = settings.cache / "converted" / hashlib.sha256(f"{folder}{stamps}".encode()).hexdigest()[:16]
    if not (download or converted.exists()):
        raise UnavailableError(f"{model} has not been converted on this host yet")
    return hub.built_once(converted, lambda draft: _convert(model, settings, draft))


def _convert(model: str, settings: Settings, draft: Path) -> None:
    try:
        import torch  # noqa: F401
        import transformers  # noqa: F401
    except ImportError:
        raise ClirError(f"{model} needs converting: install the extra with pip install '.[convert]'") from None
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_tokenizer(self, *arguments: Any, **options: Any) -> Any:
            """Transformers 5 leaves M2M100's language tags out of the vocabulary that CTranslate2 reads."""
            tokenizer = super().load_tokenizer(*arguments, **options)
            tokenizer.add_tokens(list(getattr(tokenizer, "lang_token_to_id", ())), special_tokens=True)
            return tokenizer

    folder = hub.fetch(model, [*_TOKENIZER, "model*.safetensors*"], settings)
    if not any(folder.glob("*.safetensors")):  # Transformers reads the older format as tensors only, running no code
        folder = hub.fetch(model, [*_TOKENIZER, "pytorch_model*.bin*"], settings)
    log.info("Converting %s, once", model)
    try:
        Converter(str(folder)).convert(str(draft), quantization="int8", force=True)
    except (OSError, ValueError) as error:
        raise ClirError(f"{model} cannot be converted: {str(error).splitlines()[0]}") from error
    layout = layout_of(folder)
    for name in {layout.source, layout.target}:
        shutil.copyfile(folder / name, draft / name)

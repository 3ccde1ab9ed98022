"""Models by folder or by Hugging Face name, and things built once into the cache folder."""

from __future__ import annotations

import fnmatch
import hashlib
import logging
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from clir.errors import UnavailableError

if TYPE_CHECKING:
    from clir.settings import Settings

log = logging.getLogger(__name__)


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Fill a cache folder unless it exists. Other processes wait, and never see it half made."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    draft = Path(scratch) / "draft"
                    draft.mkdir()
                    build(draft)
                    draft.rename(folder)
    return folder


def fetch(name: str, patterns: Sequence[str], settings: Settings, download: bool = True) -> Path:
    """The folder itself, or a cached copy of the model's files that match the patterns."""
    if (local := Path(name).expanduser()).is_dir():
        return local
    selection = hashlib.sha256(" ".join(sorted(patterns)).encode()).hexdigest()[:8]
    folder = settings.cache / "hub" / f"{name.replace('/', '--')}-{selection}"
    if not folder.exists() and (settings.offline or not download):
        raise UnavailableError(f"{name} is not downloaded" + (", and CLIR_OFFLINE is set" if settings.offline else ""))
    return built_once(folder, lambda draft: _download(name, patterns, draft))


def _download(name: str, patterns: Sequence[str], folder: Path) -> None:
    import huggingface_hub as hub

    try:
        files = [file.rfilename for file in hub.model_info(name, timeout=20).siblings or []]
        wanted = [file for file in files if any(fnmatch.fnmatch(file, pattern) for pattern in patterns)]
        size = sum(hub.get_hf_file_metadata(hub.hf_hub_url(name, file), timeout=20).size or 0 for file in wanted)
        log.info("Downloading %s (%.0f MB), once", name, size / 1e6)
        for file in wanted:
            hub.hf_hub_download(name, file, local_dir=folder)
    except Exception as error:  # the hub's client lets the errors of several libraries through
        cause = str(error).strip().partition("\n")[0].removesuffix(": None.") or type(error).__name__
        raise UnavailableError(f"{name} is not a folder, and the hub did not serve it ({cause})") from error
    shutil.rmtree(folder / ".cache", ignore_errors=True)

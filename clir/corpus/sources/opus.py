"""Corpora from OPUS, the open collection of parallel text, by name."""

from __future__ import annotations

import logging
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO

import httpx

from clir import files
from clir.corpus.models import undirected
from clir.corpus.sources.formats import line_aligned
from clir.corpus.store import Texts
from clir.errors import ClirError, NotFoundError, UnavailableError
from clir.text.languages import Pair

log = logging.getLogger(__name__)

API = "https://opus.nlpl.eu/opusapi/"
_LARGEST_KIB = 1_000_000


def read(name: str, pair: Pair, offline: bool, api: str = API) -> Iterator[Texts]:
    """The latest version, from its download of two line-aligned files."""
    if offline:
        raise UnavailableError(f"{name} can't be downloaded while CLIR_OFFLINE is set")
    with tempfile.TemporaryFile() as download:
        try:
            _download(name, undirected(pair), api, download)
            with zipfile.ZipFile(download) as archive:
                by_language = {member.filename.rpartition(".")[2]: member for member in archive.infolist()}
                source, target = (by_language[lang] for lang in pair)
                files.check_expansion(source.file_size + target.file_size, source.compress_size + target.compress_size)
                yield from line_aligned(archive.open(source), archive.open(target), [source.filename, target.filename])
        except httpx.HTTPError as error:
            raise UnavailableError(f"OPUS did not serve {name}: {str(error).partition(chr(10))[0]}") from error
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            raise UnavailableError(f"OPUS sent something other than the corpus {name} ({error!r})") from error


def _download(name: str, pair: Pair, api: str, file: IO[bytes]) -> None:
    query = {"source": pair.source, "target": pair.target, "preprocessing": "moses", "version": "latest"}
    with httpx.Client(timeout=60, follow_redirects=True) as client:
        offered = client.get(api, params=query).raise_for_status().json()["corpora"]
        corpora = {found["corpus"].casefold(): found for found in offered if found["url"].endswith(".txt.zip")}
        if not (corpus := corpora.get(name.casefold())):
            names = ", ".join(sorted(found["corpus"] for found in corpora.values())) or "none"
            raise NotFoundError(f"OPUS has no {name} for {pair}; it has {names}")
        size = f"{corpus['size'] * 1024 / 1e6:,.0f} MB"
        if corpus["size"] > _LARGEST_KIB:
            raise ClirError(f"{name} is {size}, more than can be trained on: download it and add a part")
        log.info("Downloading %s (%s)", corpus["corpus"], size)
        with client.stream("GET", corpus["url"]) as reply:
            file.writelines(reply.raise_for_status().iter_bytes())

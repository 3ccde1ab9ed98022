"""Zip archives. Members are read as streams; nothing is unpacked under its own name."""

import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from indexer.readers.file import File, Problem, Results
from indexer.readers.formats import is_clutter, read_file

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read(file: File, stream: io.BufferedReader) -> Results:
    with _seekable(file, stream) as packed, zipfile.ZipFile(packed) as archive:
        members = archive.infolist()
        expansion = file.expansion
        expansion.compressed = expansion.compressed or packed.seek(0, os.SEEK_END)
        expansion.add(sum(member.file_size for member in members))

        seen: set[str] = set()
        for number, (member, name) in enumerate(zip(members, _names(file, members), strict=True), 1):
            parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
            if name.endswith(("/", "\\")) or any(map(is_clutter, parts)):
                continue
            name = "/".join(parts)
            inner = file.member(f"{number}/{name}" if name in seen else name)
            seen.add(name)
            if member.flag_bits & _ENCRYPTED:
                yield Problem(inner.source, None, "the file is encrypted; unpack the archive with its password")
            else:
                yield from read_file(inner, partial(archive.open, member))


@contextmanager
def _seekable(file: File, stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    """A member of another archive can seek too, but only by unpacking itself again from the start."""
    if stream.seekable() and not file.depth:
        yield stream
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def _names(file: File, members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in the local code page, such as CP932, and zipfile reads them as CP437."""
    local = [member for member in members if not member.flag_bits & _UTF8_NAME]
    listing = b"\n".join(b" ".join(member.orig_filename.encode("cp437", "replace").splitlines()) for member in local)
    with file.open_text(io.BytesIO(listing)) as text:
        decoded = dict(zip(local, text.read().split("\n"), strict=False))
    return [decoded.get(member, member.filename) for member in members]

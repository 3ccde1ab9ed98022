"""The bytes of a file, gzipped or not, within limits on size and expansion."""

import gzip
import io
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from clir.errors import ClirError

Source = str | os.PathLike[str] | IO[bytes]

SAMPLE_BYTES = 200_000
MAX_WHOLE_BYTES = 500_000_000  # of a file that has to be in memory all at once
MAX_EXPANSION = 200  # times the compressed size; text shrinks by 3 to 20
FREE_EXPANSION = 10_000_000  # bytes that may expand at any ratio

ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"


def check_expansion(expanded: int, compressed: int) -> None:
    if expanded > max(FREE_EXPANSION, MAX_EXPANSION * compressed):
        raise ClirError(f"the file expands to more than {MAX_EXPANSION} times its size, which is the limit")


@dataclass(slots=True)
class Expansion:
    """Bytes, counted across all that is packed inside one file. The outermost layer gives `compressed`."""

    compressed: int = 0
    expanded: int = 0

    def add(self, size: int) -> None:
        self.expanded += size
        check_expansion(self.expanded, self.compressed)


class _Gunzipped(io.RawIOBase):
    """Unlike GzipFile, this closes its file, limits expansion and reports damage as a ClirError."""

    def __init__(self, file: io.BufferedReader, expansion: Expansion) -> None:
        self._file = file
        self._expansion, self._outermost = expansion, not expansion.compressed
        self._gzip = gzip.GzipFile(fileobj=file)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._gzip.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ClirError(f"the gzip file is damaged or cut short: {error}") from error
        if self._outermost:  # a pipe can't say how much of it was read
            self._expansion.compressed = (self._file if self._file.seekable() else self._gzip).tell()
        self._expansion.add(size)
        return size

    def close(self) -> None:
        self._file.close()
        super().close()


def open_binary(source: Source, expansion: Expansion | None = None) -> io.BufferedReader:
    """The bytes of a file, gunzipped if need be. `peek()` shows the first SAMPLE_BYTES, even of a pipe."""
    stream: Any = source
    if isinstance(source, str | os.PathLike):
        try:
            stream = Path(source).open("rb")  # noqa: SIM115
        except OSError as error:
            raise ClirError(f"can't read {os.fspath(source)}: {error.strerror}") from error
    file = io.BufferedReader(stream, SAMPLE_BYTES)
    if file.peek().startswith(b"\x1f\x8b"):
        return io.BufferedReader(_Gunzipped(file, expansion or Expansion()), SAMPLE_BYTES)
    return file


def read_whole(file: IO[bytes]) -> io.BytesIO:
    whole = io.BytesIO()
    while block := file.read(1 << 20):
        whole.write(block)
        if whole.tell() > MAX_WHOLE_BYTES:
            raise ClirError(f"the file is larger than {MAX_WHOLE_BYTES // 10**6} MB, the limit for its format")
    whole.seek(0)
    return whole


def read_package(file: IO[bytes]) -> io.BytesIO:
    """An Office file, in memory. Most are zip archives, which their libraries unpack with no limit."""
    whole = read_whole(file)
    if whole.read(4) == ZIP_MAGIC:
        with zipfile.ZipFile(whole) as archive:
            members = archive.infolist()
        check_expansion(sum(member.file_size for member in members), whole.seek(0, os.SEEK_END))
    elif "EncryptedPackage".encode("utf-16-le") in whole.getvalue():
        raise ClirError("the file is encrypted; save a copy with no password")
    whole.seek(0)
    return whole

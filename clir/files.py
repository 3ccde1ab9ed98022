"""Text and tables from files as people save them: gzipped or not, in any usual encoding, with any usual separator."""

import codecs
import csv
import datetime
import gzip
import io
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TextIO

from clir.errors import ClirError

Source = str | os.PathLike[str] | IO[bytes]
Row = tuple[int, list[str]]

SAMPLE_BYTES = 200_000
MAX_LINE = 50_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_WHOLE_BYTES = 500_000_000  # of a file that has to be in memory all at once
MAX_EXPANSION = 200  # times the compressed size; text shrinks by 3 to 20
FREE_EXPANSION = 10_000_000  # bytes that may expand at any ratio

ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"
UNDECODABLE = "\udcff"  # a lone surrogate, which no decoded text contains
WRONG_ENCODING = "some bytes aren't text in the file's encoding; save it as UTF-8, or name its encoding"

# What programs really write under these names: "Shift_JIS" from Excel has ㈱ and 髙, and UTF-8 may have a BOM.
_SUPERSETS = {
    "ascii": "utf-8-sig",
    "utf-8": "utf-8-sig",
    "shift_jis": "cp932",
    "shift_jis_2004": "cp932",
    "iso8859-1": "cp1252",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
}
_TABLE_SAMPLE = 1_000_000  # characters
_MIN_CONFIDENCE = 0.001  # UTF-8 with a damaged byte scores below this, as some other script


def _refuse(error: UnicodeError) -> tuple[str, int]:
    raise ClirError(WRONG_ENCODING) from error


def _mark(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return UNDECODABLE, error.end


codecs.register_error("clir.refuse", _refuse)
codecs.register_error("clir.mark", _mark)
csv.field_size_limit(MAX_LINE)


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


def codec_name(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
        "".encode(name)  # refuses codecs that aren't for text, such as base64
    except LookupError:
        raise ClirError(f"unknown encoding {encoding!r}; usual ones are utf-8, cp932, utf-16 and cp1252") from None
    return _SUPERSETS.get(name, name)


def open_text(source: Source, encoding: str | None = None, *, strict: bool = True) -> TextIO:
    """A text stream whose lines end in "\\n". Closing it closes `source`.

    Bytes that don't decode raise ClirError. If `strict` is false they become UNDECODABLE instead, so that the
    caller can report one row and keep the others.
    """
    codec = codec_name(encoding) if encoding else None
    file = open_binary(source)
    return io.TextIOWrapper(file, codec or _detected(file.peek()), errors="clir.refuse" if strict else "clir.mark")


def _detected(sample: bytes) -> str:
    import chardet

    guess = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, compat_names=False)
    return codec_name(guess["encoding"] if guess["encoding"] and guess["confidence"] > _MIN_CONFIDENCE else "utf-8")


def table_rows(source: Source, encoding: str | None = None, *, quoted: bool = True) -> Iterator[Row]:
    """(line number, cells) for each row of a CSV or TSV file, or of every sheet of a workbook in turn.

    Cells are stripped, empty cells at the end of a row are dropped, and empty rows are skipped. With `quoted`
    false, quotation marks are ordinary text, as in tab-separated corpora, unless they enclose every cell of a row.
    """
    with open_binary(source) as file:
        if file.peek().startswith((ZIP_MAGIC, OLE_MAGIC)):
            for _, rows in sheets(file):
                yield from rows
        else:
            with open_text(file, encoding) as text:
                yield from delimited_rows(text, quoted=quoted)


def sheets(file: IO[bytes]) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet of a workbook. Whole numbers have no ".0", and dates are ISO."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(read_package(file)) as book:
            for about in book.sheets_metadata:
                if about.visible != SheetVisibleEnum.Visible:
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start is not None:
                    filled = ((n, row) for n, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
                    yield about.name, _tidy((n, [_cell_text(value) for value in row]) for n, row in filled)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ClirError(f"the workbook can't be read: {error}") from error


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"  # the digits that Excel shows
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def delimited_rows(text: TextIO, *, quoted: bool = True, default: str = ",") -> Iterator[Row]:
    """The rows of CSV or TSV text, as `table_rows` gives them. `default` separates if the sample shows nothing."""
    lines = _numbered_lines(text)
    sample, size = [], 0
    for item in islice(lines, 200):
        sample.append(item)
        if (size := size + len(item[1])) > _TABLE_SAMPLE:
            break
    first = sample[0][1].strip('\n"') if sample else ""
    if len(first) == 5 and first.lower().startswith("sep="):  # Excel's way to name the separator
        delimiter, sample = first[4], sample[1:]
    else:
        delimiter = _delimiter([(n, line[:_TABLE_SAMPLE]) for n, line in sample], quoted) or default
    return _tidy(_records(chain(sample, lines), delimiter, quoted))


def unquoted(cell: str) -> str:
    """A spreadsheet quotes a cell that has a comma or a quote. Other quotes are the text's own."""
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if quoted else cell


def _numbered_lines(text: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise ClirError(f"line {number} is longer than {MAX_LINE:,} characters, which is the limit")
        yield number, line


def _delimiter(sample: list[tuple[int, str]], quoted: bool) -> str | None:
    """The separator that gives the largest share of rows one width. Titles and prose mislead csv.Sniffer."""
    scores = {}
    for delimiter in "\t,;|":
        rows = [cells for _, cells in _records(iter(sample), delimiter, quoted) if any(map(str.strip, cells))]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if delimiter == "\t" and 2 * widths.total() > len(rows):
            return delimiter
        if widths and 3 * widths.total() >= len(rows):
            scores[delimiter] = max((count / len(rows), width) for width, count in widths.items())
    return max(scores, key=scores.__getitem__, default=None)


def _records(lines: Iterator[tuple[int, str]], delimiter: str, quoted: bool) -> Iterator[Row]:
    """Split lines into cells. A quotation mark that doesn't enclose a cell is text, and swallows no later rows."""
    again: list[tuple[int, str]] = []
    while start := (again.pop() if again else next(lines, None)):
        number, line = start
        all_quoted = not quoted and line[0] == '"' and all(unquoted(c) != c.strip() for c in line.split(delimiter))
        if not (quoted or all_quoted) or '"' not in line:
            yield number, line.split(delimiter)
            continue
        taken: list[tuple[int, str]] = []
        # Of the lines given back only the last may run on, which keeps the time linear.
        cells = _quoted_cells(chain([line], () if again else _noting(lines, taken)), delimiter)
        if cells is None or (taken and delimiter == "\t" and any("\t" in cell for cell in cells)):
            cells = line.split(delimiter)
            again.extend(reversed(taken))
        yield number, cells


def _noting(lines: Iterator[tuple[int, str]], taken: list[tuple[int, str]]) -> Iterator[str]:
    for item in lines:
        taken.append(item)
        yield item[1]


def _quoted_cells(lines: Iterable[str], delimiter: str) -> list[str] | None:
    try:
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def _tidy(rows: Iterable[Row]) -> Iterator[Row]:
    for number, row in rows:
        if len(row) > MAX_COLUMNS:
            raise ClirError(f"line {number} has more than {MAX_COLUMNS:,} cells, which is the limit")
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells

"""The rows of a workbook, or of text with any usual separator."""

import csv
import datetime
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, TextIO

from clir.errors import ClirError
from clir.files.binary import OLE_MAGIC, ZIP_MAGIC, Source, open_binary, read_package
from clir.files.text import MAX_LINE, open_text

Row = tuple[int, list[str]]

MAX_COLUMNS = 16_384  # as in Excel
_TABLE_SAMPLE = 1_000_000  # characters

csv.field_size_limit(MAX_LINE)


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

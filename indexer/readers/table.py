"""The rows of a table as documents, wherever its header is and whether or not it has a column of text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_high

from clir.documents.columns import Columns, find_columns, missing_columns
from clir.documents.options import ReadOptions
from clir.documents.rows import document
from clir.errors import ClirError
from clir.files import UNDECODABLE, WRONG_ENCODING, Row
from indexer.readers.file import File, Problem, Results

_HEADER_SEARCH = 30  # rows
_MAX_TITLE_ROWS = 5  # above a header that is in any doubt
_NOT_A_NAME = re.compile(r".{41}|^[\W\d]+$|[.。!?！？]$", re.S)
_JOINED = "\0text"  # the key of a row's cells joined into one text; no column has this name


def documents(file: File, rows: Iterator[Row], *, may_be_split: bool) -> Results:
    """`may_be_split`: whether cells beyond the header are a sign of an unquoted separator, as they are in CSV."""
    sample = list(islice(rows, _HEADER_SEARCH))
    if not sample:
        return
    at = _header_index([cells for _, cells in sample], file.options)
    header_line, header = (None, []) if at is None else sample[at]
    names = _distinct(header)
    if any(UNDECODABLE in name for name in names):
        yield Problem(file.source, None, WRONG_ENCODING)
        return
    if missing := missing_columns(names, file.options):
        found = ", ".join(map(repr, names[:20])) if header_line else "no header"
        yield Problem(file.source, None, f"there is no column {missing[0]!r} (found: {found})")
        return

    roles = find_columns(names, file.options, False)
    spare = set(roles.others)
    for line, cells in chain(sample if at is None else sample[at + 1 :], rows):
        if cells == header:  # exports joined end to end
            continue
        try:
            if UNDECODABLE in "".join(cells):
                raise ClirError(WRONG_ENCODING)
            if may_be_split and header and len(cells) > len(header):
                raise ClirError(
                    f"the row has {len(cells)} cells but the header has {len(header)}: "
                    "put quotes around a cell that has the separator in it"
                )
            record, columns = _record(names, roles, spare, cells)
            yield document(record, file.options, source=file.source, line=line, url=file.url, columns=columns)
        except ClirError as error:
            yield Problem(file.source, line, str(error))


def _header_index(rows: list[list[str]], options: ReadOptions) -> int | None:
    """The row with the most known names or, failing that, the first full row if it reads like a header."""
    filled = [sum(map(bool, cells)) for cells in rows]
    width = median_high(filled)
    known = [len(cells) - len(find_columns(tuple(cells), options, False).others) for cells in rows]
    best = known.index(max(known))
    # A row of data can hold such names too, but then there is a header as wide above it.
    widest_so_far = all(len({*cells} - {""}) < filled[best] for cells in rows[:best])
    if known[best] >= min(2, width) and (widest_so_far or (known[best] == filled[best] and best <= _MAX_TITLE_ROWS)):
        return best
    first_full = next(index for index, count in enumerate(filled) if count >= width)
    if known[first_full]:
        return first_full
    like_names = width > 1 and not any(map(_NOT_A_NAME.search, rows[first_full]))
    return first_full if like_names and first_full <= min(_MAX_TITLE_ROWS, len(rows) - 2) else None


def _distinct(header: list[str]) -> tuple[str, ...]:
    """In lower case, so that "Category" and "category" in two exports are one filter."""
    names: dict[str, None] = {}
    for number, name in enumerate(map(str.lower, header), 1):
        names[name if name and name not in names else f"{name or 'column'} {number}"] = None
    return tuple(names)


def _record(
    names: tuple[str, ...], columns: Columns, spare: set[str], cells: list[str]
) -> tuple[dict[str, str], Columns]:
    """`spare` are the names that have no role."""
    record = defaultdict(str, zip(names, cells, strict=False))
    others = tuple(name for name, cell in record.items() if cell and name in spare)
    beyond = {f"column {n}": cell for n, cell in enumerate(cells[len(names) :], len(names) + 1) if cell}
    record |= beyond
    others += tuple(beyond)
    if columns.text:
        return record, columns._replace(others=others)
    labelled = names and len(spare) + len(beyond) > 1
    joined = "\n".join(f"{key}: {record[key]}" if labelled else record[key] for key in others)
    record[_JOINED] = joined or record[columns.summary or ""] or record[columns.title or ""]
    # Short cells are worth filtering by. Long ones are only text.
    labels = tuple(key for key in others if labelled and len(record[key]) <= 100)
    return record, columns._replace(text=(_JOINED,), others=labels)

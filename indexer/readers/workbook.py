"""Excel and OpenDocument workbooks. Each sheet is a source of its own, since each may number its rows from 1."""

import io

from clir.files import sheets
from indexer.readers import table
from indexer.readers.file import File, Results


def read(file: File, stream: io.BufferedReader) -> Results:
    for name, rows in sheets(stream):
        yield from table.documents(file.member(name), rows, may_be_split=False)

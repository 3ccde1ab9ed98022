"""CSV and TSV."""

import io

from clir.files import delimited_rows
from indexer.readers import table
from indexer.readers.file import File, Results


def read(file: File, stream: io.BufferedReader) -> Results:
    commas = (file.options.format or file.name.suffix.lower()[1:]) == "csv"
    with file.open_text(stream) as text:
        yield from table.documents(file, delimited_rows(text, default="," if commas else "\t"), may_be_split=True)

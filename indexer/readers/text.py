"""Plain text: one document, named after its file."""

import io

from indexer.readers.file import File, Results


def read(file: File, stream: io.BufferedReader) -> Results:
    yield file.document(file.read_text(stream))

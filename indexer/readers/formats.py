"""The table of formats. A new one is a module with `read(file, stream)`, and a line here."""

import importlib
import io
from collections.abc import Callable

from clir.errors import ClirError
from clir.files import Source, open_binary
from indexer.readers.file import File, Problem, Results

# Modules are imported when their format is met.
READERS = {
    "json": ("jsonl", "ndjson", "json"),
    "delimited": ("csv", "tsv", "tab"),
    "workbook": ("xlsx", "xlsm", "xlsb", "xls", "ods"),
    "text": ("txt", "text", "rst", "log"),
    "markdown": ("md", "markdown"),
    "html": ("html", "htm", "xhtml"),
    "pdf": ("pdf",),
    "word": ("docx",),
    "slides": ("pptx",),
    "mail": ("eml",),
    "archive": ("zip",),
}
FORMATS = {extension: module for module, extensions in READERS.items() for extension in extensions}


def read_file(file: File, opener: Callable[[], Source]) -> Results:
    """Whatever goes wrong with the file, from opening it on, is a Problem and not the end of the job."""
    kind = ""
    try:
        with open_binary(opener(), file.expansion) as stream:
            if not stream.peek():
                raise ClirError("the file is empty")
            kind = _format(file, stream)
            yield from importlib.import_module(f"indexer.readers.{FORMATS[kind]}").read(file, stream)
    except ClirError as error:
        yield Problem(file.source, None, str(error))
    except MemoryError:
        yield Problem(file.source, None, "the file needs more memory than there is")
    except Exception as error:  # on a damaged file, format libraries raise anything from KeyError to struct.error
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200].encode(errors="replace").decode()
        yield Problem(file.source, None, f"the file is damaged, or is not {kind or 'readable'} ({cause})")


def is_clutter(name: str) -> bool:
    """Hidden files, and what Windows, macOS and Office leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def _format(file: File, stream: io.BufferedReader) -> str:
    extension = file.name.suffix.lower().removeprefix(".")
    if file.options.format and extension != "zip":
        return file.options.format
    if extension in FORMATS:
        return extension
    if extension in ("tmx", "tbx", "xliff", "xlf", "po"):
        raise ClirError("the file has translations, not documents: use `clir corpus add` or `clir glossary import`")
    if extension:
        raise ClirError(f"unknown file type .{extension[:20]}: convert it, or pass --format if it is a known type")
    if stream.peek()[:1000].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"[")):
        return "jsonl"
    raise ClirError("unknown file type: it has no extension and is not JSON; pass --format, such as --format txt")

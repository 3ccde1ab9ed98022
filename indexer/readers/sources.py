"""Everything under the paths that an operator names, as a stream of documents and problems."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from clir.documents.options import ReadOptions
from clir.documents.rows import under
from clir.errors import ClirError, NotFoundError
from clir.files import codec_name
from clir.text.languages import language_code
from indexer.readers.file import STDIN, File, Problem, Results
from indexer.readers.formats import FORMATS, is_clutter, read_file

__all__ = ["Problem", "ReadOptions", "read", "source_of"]

_INDEX_URL = re.compile(r"(?P<scheme>\w+://)([^/?#]*@)?(?P<place>[^/?#@]+(/[^/?#@]+)+)/?")


def read(paths: Sequence[str], options: ReadOptions) -> Results:
    """Files, folders, "-" for standard input, and URLs of search indexes, in order and with bounded memory.

    A missing path or a bad option raises ClirError at once. Anything later is yielded as a Problem.
    """
    for path in paths:
        if path != STDIN and not _is_url(path) and not os.path.exists(path):  # noqa: PTH110 (Path("") exists)
            raise NotFoundError(f"no such file or folder: {path}")
    return _read({source_of(path): path for path in paths}, _checked(options))


def source_of(path: str) -> str:
    """What the `source` of a document read from `path` is, or starts with before a "/"."""
    if path == STDIN:
        return path
    if _is_url(path):
        if not (match := _INDEX_URL.fullmatch(path)):
            raise ClirError(
                "a URL must name a search index, as in https://user:password@host:9200/index, "
                "with any of / ? # @ in the password percent-encoded"
            )
        return match["scheme"].lower() + match["place"]
    return _spelled(_absolute(path))


def _checked(options: ReadOptions) -> ReadOptions:
    kind = options.format and options.format.lower().removeprefix(".")
    if kind and kind not in FORMATS:
        raise ClirError(f"unknown format {options.format!r}: use one of {', '.join(FORMATS)}")
    return replace(
        options,
        format=kind,
        lang=language_code(options.lang) if options.lang else None,
        encoding=codec_name(options.encoding) if options.encoding else None,
    )


def _read(paths: dict[str, str], options: ReadOptions) -> Results:
    for source, given in paths.items():
        if given == STDIN:
            yield from read_file(File(STDIN, options), lambda: sys.stdin.buffer)
        elif _is_url(given):
            from indexer.readers import server

            yield from server.read(given, source, options)
        elif (path := _absolute(given)).is_dir():
            yield from _folder(path, path, options, paths)
        else:
            yield from _file(path, path.parent, options)


def _folder(folder: Path, root: Path, options: ReadOptions, named: dict[str, str]) -> Results:
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        yield Problem(_spelled(folder), None, f"the folder can't be read: {error.strerror}")
        return
    for name in names:
        path = folder / name
        if is_clutter(name) or _spelled(path) in named:
            continue
        # os.path answers False where pathlib would raise for want of permission.
        if os.path.isfile(path):  # noqa: PTH113
            yield from _file(path, root, options)
        elif not os.path.isdir(path):  # noqa: PTH112
            yield Problem(_spelled(path), None, "not a readable file: a broken link, a pipe or a device")
        elif not path.is_symlink():
            yield from _folder(path, root, options, named)
        elif not (target := path.resolve()).is_relative_to(root) and _spelled(target) not in named:
            yield Problem(_spelled(path), None, "a link to another folder is not followed: name it as a path too")


def _file(path: Path, root: Path, options: ReadOptions) -> Results:
    relative = quote(os.fsencode(path.relative_to(root).as_posix()))
    url = under(options.url_prefix, relative) if options.url_prefix else ""
    return read_file(File(_spelled(path), options, url), lambda: path)


def _absolute(given: str) -> Path:
    """A link to a file keeps its own name, as it does when its folder is read."""
    path = Path(given)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _spelled(path: Path) -> str:
    """A name that isn't UTF-8 has lone surrogates in Python, which no database takes."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _is_url(path: str) -> bool:
    return re.match(r"(?i)https?://", path) is not None

"""JSON Lines, and JSON: an array of records, one record, or an object around a list of them."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, TextIO

import orjson

from clir.documents.columns import find_columns, named_columns
from clir.documents.rows import document
from clir.errors import ClirError
from clir.files import MAX_LINE, UNDECODABLE, WRONG_ENCODING
from indexer.readers.file import File, Problem, Results

# For what orjson refuses but programs write: NaN, half of an emoji, a bare tab in a string.
_LENIENT = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_LIST_NAMES = {"documents", "docs", "records", "rows", "results", "items", "data", "value", "articles", "posts"}
_TOO_LONG = f"the record is longer than {MAX_LINE:,} characters, which is the limit"

Values = Iterator[tuple[int, Any]]
"""Line numbers, each with a parsed value or a ClirError."""


def read(file: File, stream: io.BufferedReader) -> Results:
    start = stream.peek()
    with file.open_text(stream) as text:
        head = start.decode(text.encoding, "ignore").lstrip()
        if (file.options.format or file.name.suffix.lower()[1:]) == "json":
            by_line = re.match(r"\{.*\}\s*[\r\n]\{", head) is not None
        else:
            by_line = re.match(r"\[\s*[{\]]|\{\s*[\r\n]\s+\"", head) is None
        yield from documents(file, _lines(text) if by_line else _values(text))


def documents(file: File, values: Values) -> Results:
    options, source, url = file.options, file.source, file.url
    dotted = [name for name in named_columns(options) if "." in name]
    keys, columns = (), find_columns((), options)
    for line, value in values:
        if type(value) is not dict:
            reason = value if isinstance(value, ClirError) else 'a record must be an object, such as {"text": "..."}'
            yield Problem(source, line, str(reason))
            continue
        for name in dotted:
            _lift(value, name)
        if keys != (found := tuple(value)):
            keys, columns = found, find_columns(found, options)
        if not columns.text and (inner := _wrapped(value)):
            yield from documents(file, ((line, record) for record in inner))
            continue
        try:
            yield document(value, options, source=source, line=line, url=url, columns=columns)
        except ClirError as error:
            yield Problem(source, line, str(error))


def _lift(record: dict[str, Any], dotted: str) -> None:
    """Move {"body": {"plain": x}} to {"body.plain": x}."""
    *parents, last = dotted.split(".")
    inner: Any = record
    for key in parents:
        inner = inner.get(key) if isinstance(inner, dict) else None
    if isinstance(inner, dict) and last in inner:
        record[dotted] = inner.pop(last)
        if record[parents[0]] == {}:
            del record[parents[0]]


def _wrapped(value: dict[str, Any]) -> list[Any]:
    """The records in {"count": 2, "results": [...]}, or the one in a hit from Elasticsearch."""
    if isinstance(source := value.get("_source"), dict):
        return [{"_id": value.get("_id")} | source]
    lists = (
        item
        for key, item in value.items()
        if isinstance(item, list) and item and isinstance(item[0], dict) and (len(value) == 1 or key in _LIST_NAMES)
    )
    return next(lists, [])


def _lines(text: TextIO) -> Values:
    next_line = partial(text.readline, MAX_LINE)
    for number, line in enumerate(iter(next_line, ""), 1):
        if line == "\n":
            continue
        try:
            yield number, orjson.loads(line)
        except orjson.JSONDecodeError:
            if len(line) == MAX_LINE:
                while line and not line.endswith("\n"):
                    line = next_line()
                yield number, ClirError(_TOO_LONG)
            elif line := line.strip().removeprefix("\ufeff").removesuffix(","):
                yield number, _leniently(line)


def _leniently(line: str) -> Any:
    try:
        return ClirError(WRONG_ENCODING) if UNDECODABLE in line else _LENIENT.decode(line)
    except (ValueError, RecursionError) as error:
        return ClirError(_fault(error))


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "not valid JSON: it is nested too deeply, or has a number that is too long"


def _values(text: TextIO) -> Values:
    """The items of an array, or values one after another, holding little more than one of them in memory."""
    buffer, position, line, open_arrays = "", 0, 1, 0
    while True:
        gap = _BETWEEN_RECORDS.match(buffer, position)
        assert gap
        position = gap.end()
        line += gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        try:
            value, end = _LENIENT.raw_decode(buffer, position)
        except (ValueError, RecursionError) as error:
            held = len(buffer) - position
            if held < MAX_LINE and (more := text.read(max(held, 1 << 16))):
                buffer, position = buffer[position:] + more, 0
                continue
            if held:
                stop = getattr(error, "pos", position)
                cut_by_limit = held >= MAX_LINE and (stop > len(buffer) - 10 or "Unterminated" in str(error))
                reason = _TOO_LONG if cut_by_limit else _fault(error).partition(" at column")[0]
                yield line + buffer.count("\n", position, stop), ClirError(f"{reason}; nothing after it was read")
            elif open_arrays > 0:
                yield line, ClirError("the file is cut short: its array is never closed")
            return
        yield line, ClirError(WRONG_ENCODING) if buffer.find(UNDECODABLE, position, end) >= 0 else value
        line += buffer.count("\n", position, end)
        position = end

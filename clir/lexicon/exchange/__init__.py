"""Bilingual files: TMX, XLIFF, TBX, PO, and CSV, TSV or Excel tables."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from clir import files
from clir.errors import ClirError
from clir.lexicon.exchange import tables
from clir.lexicon.exchange.unit import Report, Unit
from clir.text.languages import Pair

FORMATS = ("csv", "tsv", "tmx", "xliff", "tbx")
"""Those that can be written."""
_SUFFIXES = {"xlf": "xliff", "sdlxliff": "xliff", "mqxliff": "xliff", "pot": "po"}


def format_of(name: str) -> str:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    return _SUFFIXES.get(suffix, suffix)


def read(source: files.Source, name: str, pair: Pair | None, report: Report, *, quoted: bool = True) -> Iterator[Unit]:
    """The translated units of a file, turned to `pair`; without one, in the languages that the file names.

    `name` tells the format. `report` is given a message for each row that is left out. With `quoted` false,
    quotation marks in a table are ordinary text.
    """
    form = format_of(name)
    if form in ("tmx", "xliff", "tbx", "xml"):
        from clir.lexicon.exchange import markup

        units = markup.read(source, pair)
    elif form == "po":
        from clir.lexicon.exchange import po

        units = po.read(source, pair)
    else:
        units = tables.read(files.table_rows(source, quoted=quoted), pair, report)
    others = set()
    empty = True
    try:
        for unit in units:
            if pair in (None, unit.pair, unit.pair.reverse):
                empty = False
                yield unit if pair in (None, unit.pair) else unit.reverse
            else:
                others.add(str(unit.pair))
    except ClirError as error:
        raise ClirError(f"{name}: {error}") from error
    if empty:
        found = f"; it has {', '.join(sorted(others))}" if others else ""
        raise ClirError(f"{name} has no translations{f' for {pair}' if pair else ''}{found}")


def pairs(source: files.Source, name: str, pair: Pair, report: Report) -> Iterator[tuple[str, str]]:
    """Parallel text. As is usual for corpora, only a CSV file has quoting."""
    for unit in read(source, name, pair, report, quoted=format_of(name) == "csv"):
        if unit.kind == "preferred":
            yield unit.source, unit.target


def written(units: Iterable[Unit], form: str) -> bytes:
    if form not in FORMATS:
        raise ClirError(f"can't write {form!r} files: use one of {', '.join(FORMATS)}")
    out = io.BytesIO()
    if form in ("csv", "tsv"):
        tables.write(units, out, "," if form == "csv" else "\t")
    else:
        from clir.lexicon.exchange import writers

        writers.WRITERS[form](units).serialize(out)
    return out.getvalue()

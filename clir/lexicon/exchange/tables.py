"""Tables with a translation in each row. A header is optional, and may name the columns by role or by language."""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, NamedTuple

from clir.errors import ClirError
from clir.files import Row
from clir.lexicon.exchange.unit import NO_PAIR, Report, Unit, named_pair, tag_language
from clir.lexicon.terms import KINDS, Kind
from clir.text.detect import detect
from clir.text.languages import LANGUAGES, Pair, language
from clir.text.normalise import normalise

_COLUMNS = ("source", "target", "source_lang", "target_lang", "kind", "note")
_ROLES = {
    spelling: role
    for role, spellings in {
        "source": ("source", "source_text", "source_term", "term", "原文", "用語", "原語"),
        "target": ("target", "target_text", "target_term", "translation", "訳文", "訳語", "訳"),
        "source_lang": ("source_lang", "source_language"),
        "target_lang": ("target_lang", "target_language"),
        "kind": ("kind", "種類"),
        "note": ("note", "notes", "comment", "comments", "description", "備考", "メモ"),
    }.items()
    for spelling in spellings
}
_JAPANESE_NAMES = {"英語": "en", "フランス語": "fr", "ドイツ語": "de", "スペイン語": "es", "中国語": "zh"}
_KINDS: dict[str, Kind] = {"": "preferred", "do_not_translate": "keep"} | {kind: kind for kind in KINDS}  # type: ignore[assignment]
_TITLE_ROWS = 10
_SAMPLE_ROWS = 100

# What a spreadsheet would take for a formula, number, date or truth value. An apostrophe in front keeps it text.
_NOT_TEXT = re.compile(r"'*(?:[=+\-@＝＋－＠\t\r]|(?:[\d\s.,:/%$()eE+-]*\d[\s%)]*|true|false)\Z)", re.IGNORECASE)


class _Layout(NamedTuple):
    columns: dict[str, int]
    pair: Pair | None


def read(rows: Iterator[Row], pair: Pair | None, report: Report) -> Iterator[Unit]:
    sample = list(islice(rows, _SAMPLE_ROWS))
    header: list[str] = []
    for at, (_, cells) in enumerate(sample[:_TITLE_ROWS]):
        if layout := _from_header(cells, pair):
            header, sample = cells, sample[at + 1 :]
            break
    else:
        layout = _from_text([cells for _, cells in sample if len(cells) > 1], pair)
    for line, cells in chain(sample, rows):
        if cells != header:  # as on each sheet of a workbook
            try:
                yield _unit(cells, layout)._replace(line=line)
            except ClirError as error:
                report(f"line {line}: {error}")


def _spelling(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", normalise(cell))


def _from_header(cells: Sequence[str], pair: Pair | None) -> _Layout | None:
    columns: dict[str, int] = {}
    languages: dict[str, int] = {}
    for at, cell in enumerate(cells):
        if role := _ROLES.get(_spelling(cell)):
            columns.setdefault(role, at)
        elif len(cell) < 20 and (lang := _JAPANESE_NAMES.get(cell) or tag_language(normalise(cell))):
            languages.setdefault(lang, at)
    if {"source", "target"} <= columns.keys():
        if pair is None and not {"source_lang", "target_lang"} <= columns.keys():
            raise ClirError(NO_PAIR)
        return _Layout(columns, pair)
    known = [lang for lang in languages if lang in LANGUAGES and cells[languages[lang]].lower() not in ("id", "no")]
    pair = pair or (Pair(*known[:2]) if len(known) > 1 else None)
    if pair and set(pair) <= languages.keys():
        return _Layout(columns | {"source": languages[pair.source], "target": languages[pair.target]}, pair)
    return None


def _from_text(sample: Sequence[Sequence[str]], pair: Pair | None) -> _Layout:
    """The first two columns, after any that numbers the rows. Where the scripts differ they show which is which."""
    if pair is None:
        raise ClirError(NO_PAIR)
    first = int(bool(sample) and all(len(cells) > 2 and cells[0].isdecimal() for cells in sample))
    source, target = first, first + 1
    if language(pair.source).script != language(pair.target).script:
        seen = [(detect(cells[source], pair), detect(cells[target], pair)) for cells in sample]
        if 2 * seen.count(pair.reverse) > len(seen):
            source, target = target, source
    third = {_spelling(cells[first + 2]) for cells in sample if len(cells) > first + 2}
    return _Layout(
        {"source": source, "target": target, "kind" if third and third <= _KINDS.keys() else "note": first + 2}, pair
    )


def _unit(cells: Sequence[str], layout: _Layout) -> Unit:
    row = dict.fromkeys(_COLUMNS, "") | {
        role: _typed(cells[at]) for role, at in layout.columns.items() if at < len(cells)
    }
    if (kind := _KINDS.get(_spelling(row["kind"]))) is None:
        raise ClirError(f"the kind {row['kind'][:40]!r} is not one of {', '.join(KINDS)}")
    target = row["source"] if kind == "keep" else row["target"]
    if not (row["source"] and target):
        raise ClirError("the row doesn't have both a source and a target")
    return Unit(
        named_pair(row["source_lang"], row["target_lang"], layout.pair), row["source"], target, kind, row["note"]
    )


def _typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.match(cell) else cell


def write(units: Iterable[Unit], out: IO[bytes], delimiter: str) -> None:
    """With a byte-order mark, without which Excel doesn't take the file for UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out), delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for unit in units:
        cells = (unit.source, unit.target, *unit.pair, unit.kind, unit.note)
        writer.writerow("'" + cell if _NOT_TEXT.match(cell) else cell for cell in cells)

"""The sentence pairs in files: bilingual ones, or two that correspond line by line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from clir import files
from clir.corpus.store import Texts
from clir.errors import ClirError
from clir.lexicon import exchange
from clir.text.languages import Pair

_BILINGUAL = frozenset({"tmx", "xliff", "tbx", "xml", "po", "tsv", "csv", "xlsx", "xls", "ods"})


def read(paths: Sequence[Path], pair: Pair, report: Callable[[str], None] = lambda _message: None) -> Iterator[Texts]:
    """`report` is told of each row that holds no pair."""
    for group in grouped(paths, pair):
        if len(group) == 2:
            yield from line_aligned(group[0], group[1], [path.name for path in group])
        else:
            yield from _bilingual(group[0], pair, report)


def _bilingual(path: Path, pair: Pair, report: Callable[[str], None]) -> Iterator[Texts]:
    return exchange.pairs(path, path.name, pair, lambda message: report(f"{path.name}: {message}"))


def grouped(paths: Sequence[Path], pair: Pair) -> list[list[Path]]:
    """Each bilingual file alone, and line-aligned files in twos, source first.

    Those are matched by names such as manual.ja and manual.en, or else are the only two plain files, in order.
    """
    groups = [[path] for path in paths if exchange.format_of(path.name) in _BILINGUAL]
    plain = [path for path in paths if [path] not in groups]
    by_stem: dict[Path, dict[str, Path]] = {}
    for path in plain:
        parts = path.name.split(".")
        if at := [n for n, part in enumerate(parts) if part.lower() in pair]:
            lang = parts.pop(at[-1]).lower()
            by_stem.setdefault(path.parent / ".".join(part for part in parts if part != "gz"), {})[lang] = path
    twos = [[found[lang] for lang in pair] for found in by_stem.values() if len(found) == 2]
    others = [path for path in plain if not any(path in two for two in twos)]
    if len(others) == 2 and not all(map(_has_columns, others)):
        return [*groups, *twos, others]
    for path in others:
        if not _has_columns(path):
            raise ClirError(
                f"{path.name} has one column: give its translation too, as NAME.{pair.source} and NAME.{pair.target}"
            )
    return groups + twos + [[path] for path in others]


def _has_columns(path: Path) -> bool:
    with files.open_text(path) as text:
        lines = text.read(50_000).splitlines()
    return 2 * sum("\t" in line.strip() for line in lines) > len(lines)


def line_aligned(source: files.Source, target: files.Source, names: Sequence[str]) -> Iterator[Texts]:
    """Blank lines at the end do not count. Any other difference in length means that lines have shifted."""
    lengths = [0, 0]
    with files.open_text(source) as sources, files.open_text(target) as targets:
        for number, lines in enumerate(zip_longest(sources, targets), 1):
            first, second = texts = [(line or "").strip() for line in lines]
            lengths = [number if text else length for text, length in zip(texts, lengths, strict=True)]
            if first or second:
                yield first, second
    if lengths[0] != lengths[1]:
        raise ClirError(f"{names[0]} has {lengths[0]:,} lines and {names[1]} has {lengths[1]:,}: they must correspond")

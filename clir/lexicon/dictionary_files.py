"""Dictionary files: EDICT, FreeDict as TEI or for dictd, and whatever `exchange` reads."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Iterator
from pathlib import Path

from clir import files
from clir.errors import ClirError
from clir.lexicon import exchange
from clir.lexicon.dictionaries import Sense
from clir.lexicon.exchange.unit import Report, named_pair
from clir.text.languages import Pair

_EDICT_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)")
_EDICT_SENSE = re.compile(r"\(\d+\)")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")
_PRONUNCIATION = re.compile(r"(?<!\S)/+[^/]*/+")
_NUMBERED = re.compile(r"\s*\d+\.(?:\s|$)")
_DICTD_ASIDE = re.compile(r'\s+(?:"|\w[\w ]*:)')
_DICTD_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_DICTD_SUFFIX = re.compile(r"\.(?:index|dict|dict\.dz)$")
_UNCOMMON = 0.5


def read(path: Path, pair: Pair | None, report: Report) -> tuple[Pair, Iterator[Sense]]:
    """The languages of the headwords and of their translations, and the entries."""
    if (is_dictd := _DICTD_SUFFIX.search(path.name)) or exchange.format_of(path.name) == "tei":
        named = re.search(r"(?<![a-z])([a-z]{3})-([a-z]{3})\.", path.name)
        pair = named_pair(named and named[1], named and named[2], pair)
        return pair, _dictd(path) if is_dictd else _tei(path)
    if _is_edict(path):
        target = next((lang for lang in pair or () if lang != "ja"), "en")
        return Pair("ja", target), _edict(path, report)
    pair = pair or next(exchange.read(path, path.name, None, lambda _: None)).pair
    units = exchange.read(path, path.name, pair, report)
    return pair, (Sense(unit.source, unit.target, 1.0) for unit in units if unit.kind == "preferred")


def _bare(text: str) -> str:
    """Without labels and explanations, which may be nested."""
    for _ in range(3):
        text = _BRACKETS.sub(" ", text)
    return " ".join(text.split())


def _senses(headwords: Iterable[str], senses: list[list[str]], scale: float = 1.0) -> Iterator[Sense]:
    """Dictionaries put the usual sense first, and within a sense the usual word."""
    for headword in filter(None, headwords):
        for number, sense in enumerate(senses):
            for place, target in enumerate(filter(None, sense)):
                yield Sense(headword, target, scale / (1 + number + place / 2))


def _is_edict(path: Path) -> bool:
    with files.open_binary(path) as file:
        lines = [line.strip() for line in file.peek().splitlines()[:20] if line.strip()]
    return 2 * sum(b" /" in line and line.endswith(b"/") for line in lines) > len(lines)


def _edict(path: Path, report: Report) -> Iterator[Sense]:
    with files.open_text(path) as text:
        for number, line in enumerate(map(str.strip, text), 1):
            if not line or line.startswith("？？？"):  # the file's own description
                continue
            if not (entry := _EDICT_LINE.match(line)):
                report(f"line {number}: not an EDICT entry")
                continue
            written, readings, glosses = entry.groups("")
            senses: list[list[str]] = [[]]
            for gloss in glosses.split("/"):
                if _EDICT_SENSE.search(gloss) and senses[-1]:
                    senses.append([])
                if not gloss.startswith("EntL"):
                    senses[-1].append(_bare(gloss).removeprefix("to "))
            usually_kana = readings.split(";") if "(uk)" in glosses else []
            headwords = map(_bare, written.split(";") + usually_kana)
            yield from _senses(headwords, senses, 1.0 if "(P)" in glosses else _UNCOMMON)


def _tei(path: Path) -> Iterator[Sense]:
    from lxml import etree

    with files.open_binary(path) as file:
        try:
            for _, entry in etree.iterparse(file, tag="{*}entry", resolve_entities=False):
                senses: dict[object, list[str]] = {}
                for cit in entry.iter("{*}cit"):
                    if cit.get("type") in ("trans", "translation") and cit.getparent().tag != cit.tag:  # no example
                        quotes = ("".join(quote.itertext()) for quote in cit.iterchildren("{*}quote"))
                        senses.setdefault(cit.getparent(), []).extend(map(_bare, quotes))
                headwords = [_bare("".join(orth.itertext())) for orth in entry.iterfind("{*}form/{*}orth")]
                yield from _senses(headwords, list(senses.values()))
                entry.clear()
        except etree.XMLSyntaxError as error:
            raise ClirError(f"{path.name}: not well-formed XML: {error.msg}") from error


def _dictd_number(written: str) -> int:
    return sum(_DICTD_DIGITS.index(digit) * 64**place for place, digit in enumerate(reversed(written)))


def _dictd(path: Path) -> Iterator[Sense]:
    """The index says where each article is. An article is laid out for reading, so its parts are told by shape."""
    stem = _DICTD_SUFFIX.sub("", str(path))
    with files.open_text(f"{stem}.index", "utf-8") as index:
        rows = (line.rstrip().split("\t") for line in index if line.strip() and not re.match("00-?database", line))
        try:
            spans = {(_dictd_number(row[1]), _dictd_number(row[2])) for row in rows}
        except (IndexError, ValueError):
            raise ClirError(f"{stem}.index is not a dictd index") from None
    with files.open_binary(f"{stem}.dict" if Path(f"{stem}.dict").exists() else f"{stem}.dict.dz") as file:
        articles = files.read_whole(file).getbuffer()
    for start, length in sorted(spans):
        head, *lines = str(articles[start : start + length], "utf-8", "replace").strip().split("\n")
        senses = []
        awaited = True  # the first line of words in a sense translates it, and any others define it
        for line in lines:
            if number := _NUMBERED.match(line):
                line = line[number.end() :]
                awaited = bool(line.strip())
            if awaited and not _DICTD_ASIDE.match(line) and (words := _bare(_PRONUNCIATION.sub("", line))):
                senses.append([word.strip() for word in re.split("[,;]", re.sub(r" \d+\.$", "", words))])
                awaited = False
        yield from _senses(map(str.strip, _bare(_PRONUNCIATION.sub("", head)).split(",")), senses)

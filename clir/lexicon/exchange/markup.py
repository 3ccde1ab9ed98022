"""TMX, TBX (2008 and 2019) and XLIFF (1 and 2), read a unit at a time: a memory can be gigabytes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lxml import etree

from clir import files
from clir.errors import ClirError
from clir.lexicon.exchange.unit import Unit, named_pair, tag_language
from clir.lexicon.terms import KINDS, Kind
from clir.text.languages import Pair

Element = Any
KIND_PROPERTY = "x-clir-kind"

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")
_UNTRANSLATED = ("new", "needs-translation")
_UNWANTED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read(source: files.Source, pair: Pair | None) -> Iterator[Unit]:
    readers = {"tu": _tmx, "termEntry": _tbx, "conceptEntry": _tbx, "trans-unit": _xliff_1, "unit": _xliff_2}
    with files.open_binary(source) as file:
        try:
            for _, element in etree.iterparse(file, tag=[f"{{*}}{tag}" for tag in readers], resolve_entities=False):
                for unit in readers[etree.QName(element).localname](element, pair):
                    if unit.source and unit.target:
                        yield unit._replace(line=element.sourceline)
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise ClirError(f"not well-formed XML: {error.msg}") from error


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    if len(element):
        etree.strip_elements(element, *_FORMATTING_CODES, etree.Comment, with_tail=False)
    return "".join(element.itertext()).strip()


def _language(element: Element) -> str | None:
    return tag_language(element.get(_XML_LANG) or element.get("lang"))


def _kind(written: str | None) -> Kind:
    return next((kind for kind in KINDS if kind == written), "preferred")


def _pairs(languages: list[str], wanted: Pair | None) -> list[Pair]:
    """A unit in several languages gives the wanted pair, or else its first language with each of the others."""
    if wanted and set(wanted) <= set(languages):
        return [wanted]
    return [Pair(languages[0], other) for other in languages[1:]]


def _tmx(unit: Element, wanted: Pair | None) -> Iterator[Unit]:
    texts: dict[str, str] = {}
    for variant in unit.iterchildren("{*}tuv"):
        if lang := _language(variant):
            texts.setdefault(lang, _text(variant.find("{*}seg")))
    header = unit.getroottree().getroot().find("{*}header")
    first = tag_language(unit.get("srclang") or (header.get("srclang") if header is not None else None))
    kind = _kind(unit.findtext(f"{{*}}prop[@type='{KIND_PROPERTY}']"))
    for pair in _pairs(sorted(texts, key=lambda lang: lang != first), wanted):
        yield Unit(pair, texts[pair.source], texts[pair.target], kind, _text(unit.find("{*}note")))


def _status(term: Element) -> str:
    notes = term.getparent().iter("{*}termNote")
    statuses = ("administrativeStatus", "normativeAuthorization", "usageStatus")
    return next((_text(note).lower() for note in notes if note.get("type") in statuses), "")


def _tbx(concept: Element, wanted: Pair | None) -> Iterator[Unit]:
    """Every synonym in the source language gets the target's preferred term, and its deprecated ones as forbidden."""
    usable: dict[str, list[str]] = {}
    unwanted: dict[str, list[str]] = {}
    for section in concept.iterchildren("{*}langSet", "{*}langSec"):
        if lang := _language(section):
            usable.setdefault(lang, [])
            for term in sorted(section.iter("{*}term"), key=lambda term: not _status(term).startswith("preferred")):
                (unwanted if _status(term).startswith(_UNWANTED) else usable).setdefault(lang, []).append(_text(term))
    keep = _text(concept.find(".//{*}descrip[@type='Translation needed']")).lower() == "no"
    note = _text(concept.find("{*}note")) or _text(concept.find(".//{*}descrip[@type='definition']"))
    for pair in _pairs(list(usable), wanted):
        for source in usable[pair.source]:
            for target in usable[pair.target][:1]:
                yield Unit(pair, source, target, "keep" if keep else "preferred", note)
            for target in unwanted.get(pair.target, ()):
                yield Unit(pair, source, target, "forbidden", note)
        for source in unwanted.get(pair.source, ()):
            for target in usable[pair.target][:1]:
                yield Unit(pair, source, target, "forbidden", note)


def _xliff_1(unit: Element, wanted: Pair | None) -> Iterator[Unit]:
    file = next(unit.iterancestors("{*}file"), unit)
    source, target = unit.find("{*}source"), unit.find("{*}target")
    target_tag = file.get("target-language") or (target.get(_XML_LANG) if target is not None else None)
    note = _text(unit.find("{*}note"))
    if unit.get("translate") == "no":
        pair = named_pair(file.get("source-language"), target_tag, wanted)
        yield Unit(pair, _text(source), _text(source), "keep", note)
    elif target is not None and target.get("state") not in _UNTRANSLATED:
        pair = named_pair(file.get("source-language"), target_tag, wanted)
        yield Unit(pair, _text(source), _text(target), _kind(unit.get("extradata")), note)


def _xliff_2(unit: Element, wanted: Pair | None) -> Iterator[Unit]:
    root = unit.getroottree().getroot()
    for segment in unit.iterchildren("{*}segment"):
        source, target = _text(segment.find("{*}source")), _text(segment.find("{*}target"))
        pair = named_pair(root.get("srcLang"), root.get("trgLang"), wanted)
        note = _text(unit.find("{*}notes/{*}note"))
        keep = unit.get("translate") == "no"
        yield Unit(pair, source, source if keep else target, "keep" if keep else "preferred", note)

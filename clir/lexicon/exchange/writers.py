"""TMX, XLIFF and TBX, each with a term's kind where other tools look for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from lxml import etree
from translate.storage import tbx, tmx, xliff

from clir.lexicon.exchange.markup import KIND_PROPERTY
from clir.lexicon.exchange.unit import Unit


def _tmx(units: Iterable[Unit]) -> Any:
    store = tmx.tmxfile(sourcelanguage="*all*")
    for unit in units:
        element = etree.SubElement(store.body, "tu", srclang=unit.pair.source)
        if unit.note:
            etree.SubElement(element, "note").text = unit.note
        if unit.kind != "preferred":
            etree.SubElement(element, "prop", type=KIND_PROPERTY).text = unit.kind
        for lang, text in zip(unit.pair, (unit.source, unit.target), strict=True):
            element.append(tmx.tmxunit(None, empty=True).createlanguageNode(lang, text, None))
    return store


def _xliff(units: Iterable[Unit]) -> Any:
    store: Any = xliff.xlifffile()
    for number, unit in enumerate(sorted(units, key=lambda unit: unit.pair), 1):
        if store.getfilenode(str(unit.pair)) is None:
            store.document.getroot().append(store.createfilenode(str(unit.pair), *unit.pair))
        added = store.addsourceunit(unit.source, str(unit.pair), createifmissing=True)
        added.xmlelement.set("id", str(number))
        added.settarget(unit.target)
        added.addnote(unit.note)
        if unit.kind == "keep":
            added.marktranslatable(False)
        elif unit.kind == "forbidden":
            added.xmlelement.set("extradata", unit.kind)
    return store


def _tbx(units: Iterable[Unit]) -> Any:
    store = tbx.tbxfile()
    for unit in units:
        concept = etree.SubElement(store.body, "termEntry")
        if unit.kind == "keep":
            etree.SubElement(concept, "descrip", type="Translation needed").text = "No"
        if unit.note:
            etree.SubElement(concept, "note").text = unit.note
        for lang, text in zip(unit.pair, (unit.source, unit.target), strict=True):
            concept.append(tbx.tbxunit(None, empty=True).createlanguageNode(lang, text, None))
        if unit.kind == "forbidden":
            status = etree.SubElement(concept[-1][0], "termNote", type="administrativeStatus")
            status.text = "deprecatedTerm-admn-sts"
    return store


WRITERS = {"tmx": _tmx, "xliff": _xliff, "tbx": _tbx}

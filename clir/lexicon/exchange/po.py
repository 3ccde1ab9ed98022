"""Gettext catalogues."""

from __future__ import annotations

from collections.abc import Iterator

from translate.storage import pypo

from clir import files
from clir.errors import ClirError
from clir.lexicon.exchange.unit import Unit, named_pair
from clir.text.languages import Pair


def read(source: files.Source, pair: Pair | None) -> Iterator[Unit]:
    """A catalogue names only its target language. Unless a pair says otherwise its source is English."""
    with files.open_binary(source) as file:
        try:
            catalogue = pypo.pofile(files.read_whole(file))
        except (ValueError, LookupError) as error:
            raise ClirError(f"not a PO file: {error}") from error
    header = catalogue.parseheader()
    first = header.get("X-Source-Language") or (None if pair else "en")
    named = named_pair(first, header.get("Language"), pair.reverse if pair and pair.target == "en" else pair)
    for unit in catalogue.units:
        if unit.istranslated() and not unit.isobsolete():
            yield Unit(named, str(unit.source).strip(), str(unit.target).strip(), line=unit.line_number or 0)

"""Word documents: the body, then footnotes, endnotes, headers and footers."""

import io

import docx
from docx.oxml.parser import parse_xml

from clir.files import read_package
from indexer.readers.file import File, Results
from indexer.readers.office import xml_text


def read(file: File, stream: io.BufferedReader) -> Results:
    word = docx.Document(read_package(stream))
    margins = [
        xml_text(parse_xml(link.target_part.blob))
        for kind in ("/footnotes", "/endnotes", "/header", "/footer")
        for link in word.part.rels.values()
        if link.reltype.endswith(kind)
    ]
    text = "\n\n".join(filter(None, dict.fromkeys([xml_text(word.element), *margins])))
    # Asked for properties that a file lacks, the library makes them up, with today's date.
    described = any(link.reltype.endswith("/core-properties") for link in word.part.package.rels.values())
    title, date = (word.core_properties.title, word.core_properties.modified) if described else ("", None)
    yield file.document(text, title=title, date=str(date or ""))

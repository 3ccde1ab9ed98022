"""PDF, page by page. pdfminer is slower than PDFium, but it alone keeps vertical Japanese in reading order."""

import io
import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTPage, LTTextBox, LTTextBoxVertical
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.utils import decode_text

from clir.documents.model import MAX_TEXT
from clir.errors import ClirError
from clir.files import read_whole
from indexer.readers.file import File, Problem, Results
from indexer.readers.wrapping import mark_hyphen, rejoin, unwrap

T = TypeVar("T")

# Japanese is set with wide leading, which the default margin takes for a paragraph break.
_LAYOUT = LAParams(detect_vertical=True, all_texts=True, line_margin=1.0)
# Finding columns takes time and memory by the square of a page's pieces of text, and a map or a ledger has thousands.
_MOST_PIECES = 600
_ROW_BY_ROW = LAParams(detect_vertical=True, all_texts=True, line_margin=1.0, boxes_flow=None)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_FALSE_SPACE = re.compile("(?<=[、。（）「」『』ー]) (?=[\u3001-\u9fff\uff01-\uff60])")
_NO_TITLE = re.compile(r"(?i)untitled.*|無題.*|Microsoft \w+ - .*|PowerPoint .*|.*\.(docx?|dvi|indd|pdf|pptx?|xlsx?)")

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of each flaw in a font or colour


def read(file: File, stream: io.BufferedReader) -> Results:
    try:
        pdf = PDFDocument(PDFParser(read_whole(stream)))
    except PDFEncryptionError as error:
        raise ClirError("the PDF is encrypted; save a copy with no password") from error
    pages, size, unmapped, pictures = [], 0, 0, 0
    for layout in _layouts(pdf):
        text, count = _UNMAPPED.subn("", "\n\n".join(map(_paragraphs, _inside(layout, LTTextBox))))
        pages.append(text)
        size, unmapped = size + len(text.strip()), unmapped + count
        pictures += not text.strip() and any(isinstance(item, LTFigure) for item in layout)
        if size > MAX_TEXT:
            break  # file.document refuses it
    if unmapped > size:
        raise ClirError("the PDF's fonts don't say which characters they show; run it through OCR")
    if not size:
        raise ClirError("the PDF has no text; if it is a scan, run it through OCR")
    title = _property(pdf, "Title")
    created = re.search(r"\d{8}", _property(pdf, "CreationDate"))
    title = "" if _NO_TITLE.fullmatch(title) else title
    yield file.document(rejoin(pages), title=title, date=created[0] if created else "")
    if 2 * pictures > len(pages):  # a scan behind a typed cover sheet; fewer are illustrations
        reason = f"{pictures} of {len(pages)} pages are pictures with no text; only the others were read, so use OCR"
        yield Problem(file.source, None, reason)


def _layouts(pdf: PDFDocument) -> Iterator[LTPage]:
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    interpreter = PDFPageInterpreter(resources, device)
    for page in PDFPage.create_pages(pdf):
        interpreter.process_page(page)
        layout = device.get_result()
        jumps = sum(abs(b.x0 - a.x0) + abs(b.y0 - a.y0) > 2 * a.size for a, b in pairwise(_inside(layout, LTChar)))
        layout.analyze(_LAYOUT if jumps < _MOST_PIECES else _ROW_BY_ROW)
        yield layout


def _inside(container: LTPage | LTFigure, kind: type[T]) -> Iterator[T]:
    for item in container:
        if isinstance(item, kind):
            yield item
        elif isinstance(item, LTFigure):
            yield from _inside(item, kind)


def _paragraphs(box: LTTextBox) -> str:
    """A line that reaches the far edge of its box runs on into the next."""
    paragraphs: list[list[str]] = [[]]
    for line in box:
        paragraphs[-1].append(mark_hyphen(line.get_text().strip()))
        vertical = isinstance(box, LTTextBoxVertical)
        room, size = (line.y0 - box.y0, line.width) if vertical else (box.x1 - line.x1, line.height)
        if room > size * (6 if line.get_text().isascii() else 2):  # a ragged edge leaves room for a word
            paragraphs.append([])
    joined = (unwrap("\n".join(lines)) for lines in paragraphs if lines)
    return _FALSE_SPACE.sub("", "\n".join(joined))


def _property(pdf: PDFDocument, name: str) -> str:
    value = next((resolve1(info[name]) for info in pdf.info if name in info), None)
    return decode_text(value).strip() if isinstance(value, bytes) else ""

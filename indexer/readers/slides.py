"""PowerPoint presentations. Each slide, with its speaker's notes, is a page."""

import io

import pptx
from pptx.slide import Slide

from clir.files import read_package
from indexer.readers.file import File, Results
from indexer.readers.office import xml_text


def read(file: File, stream: io.BufferedReader) -> Results:
    slides = list(pptx.Presentation(read_package(stream)).slides)
    # The title in a presentation's properties is usually its template's.
    heading = slides[0].shapes.title if slides else None
    yield file.document([_text(slide) for slide in slides], title=xml_text(heading.element) if heading else "")


def _text(slide: Slide) -> str:
    notes = xml_text(slide.notes_slide.element) if slide.has_notes_slide else ""
    return f"{xml_text(slide.element)}\n{notes}"

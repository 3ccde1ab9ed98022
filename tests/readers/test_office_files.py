"""PDF, Word and PowerPoint."""

import io
import zipfile

import docx
import pptx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from clir import files


def saved(package):
    stream = io.BytesIO()
    package.save(stream)
    return stream.getvalue()


def japanese_font(encoding):
    return (
        f"<</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/{encoding}/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/Mincho/FontDescriptor<</FontBBox[0 0 1000 1000]>>"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>"
    )


def pdf(*pages, trailer=""):
    """A PDF with these content streams. Font L is Latin, H is horizontal Japanese and V is vertical."""
    fonts = "/L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    fonts += f"/H{japanese_font('UniJIS-UCS2-H')}/V{japanese_font('UniJIS-UCS2-V')}"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, page in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>/Contents {4 + 2 * n} 0 R>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


def shown(font, x, y, text):
    string = f"({text})" if font == "L" else f"<{text.encode('utf-16-be').hex()}>"
    return f"BT /{font} 10 Tf {x} {y} Td {string} Tj ET\n"


def test_a_pdf_keeps_its_page_numbers_past_a_blank_page(read_as):
    properties = "/Info<</Title(Handbook)/CreationDate(D:20240325101500+09'00')>>"
    [found] = read_as("a.pdf", pdf(shown("L", 50, 700, "One"), "", shown("L", 50, 700, "Three"), trailer=properties))
    assert (found.title, found.date, len(found.pages)) == ("Handbook", "2024-03-25", 3)
    assert (found.text[: found.pages[1]].strip(), found.text[found.pages[2] :]) == ("One", "Three")


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            shown("V", 484, 700, "練を行います。") + shown("V", 500, 700, "九月一日に避難訓"),
            "九月一日に避難訓練を行います。",
        ),
        (
            shown("H", 50, 700, "九月一日に避難訓") + shown("H", 50, 684, "練を行います。"),
            "九月一日に避難訓練を行います。",
        ),
        (
            shown("L", 50, 700, "There is an evacu-") + shown("L", 50, 688, "ation drill."),
            "There is an evacuation drill.",
        ),
    ],
    ids=["vertical", "horizontal", "hyphenated"],
)
def test_a_word_broken_across_lines_of_a_pdf_is_whole_again(read_as, page, text):
    assert read_as("a.pdf", pdf(page))[0].text == text


@pytest.mark.parametrize(
    ("lines", "leading", "text"),
    [
        (["An evacu-", "ation drill."], 30, "An evacuation drill."),
        (
            ["A very long first line, and then", "an evacu-", "ation."],
            12,
            "A very long first line, and then an evacuation.",
        ),
        (["EVACU-", "ATION"], 12, "EVACUATION"),
        (["An Anglo-", "Saxon e-", "mail, ISO-", "9001"], 12, "An Anglo-Saxon e-mail, ISO-9001"),
        (["Well-known, well-", "known"], 12, "Well-known, well-known"),
        (["Trailing-"], 12, "Trailing-"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_goes_unless_it_is_the_words_own(read_as, lines, leading, text):
    page = "".join(shown("L", 50, 700 - n * leading, line) for n, line in enumerate(lines))
    assert read_as("a.pdf", pdf(page))[0].text == text


def test_a_word_broken_across_pages_is_on_the_first(read_as):
    first = shown("L", 50, 700, "An evacu-") + shown("L", 50, 50, "- 1 -")
    [found] = read_as("a.pdf", pdf(first, shown("L", 50, 700, "ation drill.")))
    assert (found.text, found.text[found.pages[1] :]) == ("An evacuation\n\n- 1 -\n\ndrill.", "drill.")


PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x\nEI\n"


def test_a_scan_behind_a_typed_cover_is_reported_but_an_illustration_is_not(read_as):
    cover = shown("L", 50, 700, "Cover")
    found, problem = read_as("a.pdf", pdf(cover, PICTURE, PICTURE))
    assert (found.text.strip(), "2 of 3 pages" in problem.reason) == ("Cover", True)
    assert len(read_as("b.pdf", pdf(cover, PICTURE))) == 1


LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
LOCKED_OFFICE = files.binary.OLE_MAGIC + bytes(500) + "EncryptedPackage".encode("utf-16-le")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("scan.pdf", pdf(PICTURE), "OCR"),
        ("locked.pdf", pdf(shown("L", 50, 700, "One"), trailer=LOCKED), "encrypted"),
        *((f"locked.{kind}", LOCKED_OFFICE, "encrypted") for kind in ("docx", "xlsx", "pptx")),
        *((f"fake.{kind}", b"<html>Sign in</html>", "damaged") for kind in ("pdf", "docx", "pptx", "zip")),
        ("fake.xlsx", b"<html>Sign in</html>", "can't be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_reported_with_its_cause(read_as, name, content, reason):
    [problem] = read_as(name, content)
    assert reason in problem.reason


def test_word_text_is_found_in_tables_ruby_insertions_notes_and_headers(read_as):
    word = docx.Document()
    word.core_properties.title = "Handbook"
    word.sections[0].header.paragraphs[0].text = "Internal"
    word.add_table(1, 1).cell(0, 0).add_table(1, 1).cell(0, 0).text = "Nested"
    word.element.body.insert(
        0,
        parse_xml(f"""<w:p {nsdecls("w")}><w:r><w:ruby><w:rt><w:r><w:t>とうきょう</w:t></w:r></w:rt>
        <w:rubyBase><w:r><w:t>東京</w:t></w:r></w:rubyBase></w:ruby></w:r>
        <w:del><w:r><w:delText>支店</w:delText></w:r></w:del><w:ins><w:r><w:t>本社</w:t></w:r></w:ins></w:p>"""),
    )
    note = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnote></w:footnotes>"
    notes = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note.encode(), word.part.package)
    word.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    [found] = read_as("a.docx", saved(word))
    assert (found.title, found.text) == ("Handbook", "東京本社\nNested\n\nA note\n\nInternal")


def test_each_slide_is_a_page_with_its_tables_groups_and_notes(read_as):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text = "年次計画"
    second.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Budget"
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    second.notes_slide.notes_text_frame.text = "Speak slowly"
    [found] = read_as("a.pptx", saved(deck))
    assert (found.title, found.text[found.pages[1] :]) == ("年次計画", "Budget\nGrouped\nSpeak slowly")


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pptx"])
def test_an_office_file_that_expands_too_far_is_refused(read_as, monkeypatch, name):
    monkeypatch.setattr(files.binary, "FREE_EXPANSION", 100_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(2_000_000))
    assert "expands" in read_as(name, packed.getvalue())[0].reason

"""The same content, saved in any format, encoding and dialect, gives the same documents."""

import csv
import gzip
import html
import io
import json
import re
import zipfile
from email.message import EmailMessage

import docx
import pptx
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

each_example_rewrites_its_file = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])

WORDS = [
    "valve",
    "text",
    "007",
    "1.50",
    "=A1",
    "返金",
    "表示",
    "ソフト",
    "。",
    "<b>",
    "&amp;",
    "*a*",
    "#",
    *",;|\"'\\[{",
]
LINES = (
    st.lists(st.sampled_from([*WORDS, " "]), min_size=1, max_size=8)
    .map(lambda words: " ".join("".join(words).split()))
    .filter(bool)
)
CELLS = st.lists(LINES, min_size=1, max_size=3).map("\n".join)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])
HEADER = ("id", "title", "text", "department")
ORDINARY = "返金は、商品が倉庫に届いてから七日以内に行います。"
"""Enough Japanese to tell its encodings apart."""


def saved(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(members):
    def save(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(save)


def delimited(rows, **dialect):
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows([HEADER, *rows])
    return text.getvalue()


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def xlsx(rows):
    def save(stream):
        with xlsxwriter.Workbook(stream, {"in_memory": True, "strings_to_formulas": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([HEADER, *rows]):
                sheet.write_row(number, 0, row)

    return saved(save)


def ods(rows):
    def cell(text):
        lines = "".join(f"<text:p>{html.escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [HEADER, *rows])
    content = f'<office:spreadsheet><table:table table:name="a">{table}</table:table></office:spreadsheet>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def word(lines):
    package = docx.Document()
    for line in lines:
        package.add_paragraph(line)
    return saved(package.save)


def slides(lines):
    package = pptx.Presentation()
    package.slides.add_slide(package.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "\n".join(lines)
    return saved(package.save)


def mail(lines):
    (message := EmailMessage()).set_content("\n".join(lines), charset="iso-2022-jp")
    return bytes(message)


def in_a_file(name, content, data):
    if isinstance(content, str):
        content = content.replace("\n", data.draw(LINE_ENDS)).encode(data.draw(ENCODINGS))
    wrapped = [(name, content), (f"{name}.gz", gzip.compress(content)), ("a.zip", zipped({name: content}))]
    return data.draw(st.sampled_from(wrapped))


TABLES = {
    "commas.csv": delimited,
    "semicolons.csv": lambda rows: delimited(rows, delimiter=";"),
    "bars.csv": lambda rows: delimited(rows, delimiter="|"),
    "quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "a.tsv": lambda rows: delimited(rows, delimiter="\t"),
    "a.jsonl": lambda rows: "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records(rows)),
    "array.json": lambda rows: json.dumps(records(rows), ensure_ascii=False, indent=2),
    "wrapped.json": lambda rows: json.dumps({"results": records(rows)}),
    "a.xlsx": xlsx,
    "a.ods": ods,
}
TEXTS = {
    "a.txt": "\n".join,
    "a.md": lambda lines: "\n\n".join(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", line) for line in lines),
    "a.html": lambda lines: "".join(f"<p>{html.escape(line)}</p>\n" for line in lines),
    "a.docx": word,
    "a.pptx": slides,
    "a.eml": mail,
}


@pytest.mark.parametrize("name", TABLES)
@each_example_rewrites_its_file
@given(cells=st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=5), data=st.data())
def test_rows_come_back_as_they_were_saved(read_as, name, cells, data):
    rows = [(f"0{number}", *row) for number, row in enumerate([("返金について", ORDINARY, "経理部"), *cells])]
    found = read_as(*in_a_file(name, TABLES[name](rows), data))
    assert [(one.id, one.title, one.text, *one.metadata.values()) for one in found] == rows


@pytest.mark.parametrize("name", TEXTS)
@settings(each_example_rewrites_its_file, max_examples=8)
@given(lines=st.lists(LINES, max_size=5), data=st.data())
def test_paragraphs_come_back_as_they_were_saved(read_as, name, lines, data):
    [found] = read_as(*in_a_file(name, TEXTS[name]([ORDINARY, *lines]), data))
    assert found.text.split("\n") == [ORDINARY, *lines]

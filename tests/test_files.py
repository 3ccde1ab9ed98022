import csv
import datetime
import gzip
import io
import subprocess
import sys

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from clir import files
from clir.errors import ClirError
from clir.files import open_text, table_rows

JAPANESE = "年次有給休暇を取るときは、三日前までに申請してください。\n"


def text_of(data, encoding=None):
    with open_text(io.BytesIO(data), encoding) as text:
        return text.read()


def rows_of(text, **options):
    return list(table_rows(io.BytesIO(text.encode()), **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_japanese_is_read_in_any_usual_encoding(encoding, pack):
    assert text_of(pack(JAPANESE.encode(encoding))) == JAPANESE


def test_western_windows_text_keeps_accents_and_curly_quotes():
    text = "Le café de l’école ouvre à neuf heures.\n"
    assert text_of(text.encode("cp1252")) == text


@pytest.mark.parametrize("named", [None, "shift_jis"])
def test_japanese_excel_characters_are_read_exactly(named):
    assert list(table_rows(io.BytesIO("1,㈱髙田,①\r\n".encode("cp932")), named)) == [(1, ["1", "㈱髙田", "①"])]


def test_utf8_may_begin_after_the_sample():
    text = "plain\n" * 50_000 + JAPANESE
    assert text_of(text.encode()) == text


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (JAPANESE.encode("cp932"), "utf-8", "encoding"),
        (b"text", "klingon", "unknown encoding"),
        (b"text", "base64", "unknown encoding"),
        (gzip.compress(JAPANESE.encode())[:-12], None, "cut short"),
    ],
    ids=["wrong encoding", "unknown encoding", "not a text codec", "truncated gzip"],
)
def test_unreadable_text_is_refused_with_its_cause(data, encoding, message):
    with pytest.raises(ClirError, match=message):
        text_of(data, encoding)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ClirError, match=r"gone\.csv"):
        list(table_rows(tmp_path / "gone.csv"))


def test_gzip_that_expands_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(files.binary, "FREE_EXPANSION", 1_000_000)
    with pytest.raises(ClirError, match="expands"):
        text_of(gzip.compress(b"a" * 5_000_000))


def test_a_pipe_is_sampled_past_its_first_write():
    script = "import os, time; os.write(1, b'id\\n'); time.sleep(0.1); os.write(1, %r)"
    with subprocess.Popen([sys.executable, "-c", script % JAPANESE.encode("cp932")], stdout=subprocess.PIPE) as writer:
        assert open_text(writer.stdout).read() == "id\n" + JAPANESE


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"one, two"\n',
        "id;text\r\n1;one, two\r\n",
        "id\ttext\r1\tone, two",
        "id|text\n1|one, two\n",
        '"id", "text",\n"1", "one, two",\n,,\n \n',
        "sep=;\nid;text\n1;one, two\n",
    ],
)
def test_separators_and_line_ends_make_no_difference(text):
    assert [cells for _, cells in rows_of(text)] == [["id", "text"], ["1", "one, two"]]


def test_rows_are_numbered_by_their_first_line():
    assert rows_of('a,b\n\n1,"x\ny"\n2,z\n') == [(1, ["a", "b"]), (3, ["1", "x\ny"]), (5, ["2", "z"])]


@pytest.mark.parametrize("text", ['1,"open\n2,plain\n3,"shut"\n', '1\t"open\n2\tplain\n3\tshut"\n'])
def test_an_unclosed_quote_swallows_no_rows(text):
    assert [cells[0] for _, cells in rows_of(text)] == ["1", "2", "3"]


def test_quotes_can_be_ordinary_text():
    assert rows_of('"犬"\t"a ""dog"""\n', quoted=False) == [(1, ["犬", 'a "dog"'])]
    assert rows_of('1\t"exact phrase"\n', quoted=False) == [(1, ["1", '"exact phrase"'])]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.text('ab猫 ,;"\n').map("<{}>".format), min_size=3, max_size=3), max_size=6),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_saves_is_read_back(rows, delimiter):
    rows = [["id", "title", "text"], *rows]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    assert [cells for _, cells in rows_of(saved.getvalue(), encoding="utf-8")] == rows


def test_workbook_cells_read_as_excel_shows_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet().write_row("B3", [12, 0.1 + 0.2, datetime.date(2024, 3, 25), " 契約 "])
        book.add_worksheet()
    assert list(table_rows(tmp_path / "book.xlsx")) == [(3, ["12", "0.3", "2024-03-25", "契約"])]

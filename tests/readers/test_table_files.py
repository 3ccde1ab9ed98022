import datetime
import io

import pytest
import xlsxwriter

from indexer.readers.sources import Problem

CLEAN = 'id,title,text,date\n1,返金について,"返金は、7日以内に行います。",2024-03-25\n2,Hours,"Open at nine, daily.",\n'
EXPECTED = [
    ("1", "返金について", "返金は、7日以内に行います。", "2024-03-25"),
    ("2", "Hours", "Open at nine, daily.", None),
]


def fields(documents):
    return [(item.id, item.title, item.text, item.date) for item in documents]


def workbook(**sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
            if name == "hidden":
                sheet.hide()
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp932"),
        CLEAN.replace(",", "\t").replace("nine\t", "nine,").encode("utf-16"),
        CLEAN.replace(",", ";").replace("nine;", "nine,"),
        "Help pages\n\nDate,2024-04-01\n" + CLEAN + ",,,\n",
        "Key,,Page,\n" + CLEAN,
        CLEAN.replace("id,title,text,date", "ID ,件名,本文,日付"),
        CLEAN.replace("\n2,", "\nid,title,text,date\n2,"),
    ],
    ids=["BOM", "cp932", "utf-16 tabs", "semicolons", "title", "group names", "other names", "repeated header"],
)
def test_a_table_as_people_save_it_gives_the_same_documents(read_as, content):
    assert fields(read_as("a.csv", content)) == EXPECTED


def test_a_workbook_gives_the_same_documents_as_csv(read_as):
    rows = [["Help pages"], [], ["ID", "Title", "Text", "Date"], [1, *EXPECTED[0][1:3], datetime.date(2024, 3, 25)]]
    found = read_as("a.xlsx", workbook(pages=[*rows, [2, *EXPECTED[1][1:3]]], hidden=[["text"], ["secret"]]))
    assert fields(found) == EXPECTED
    assert [item.line for item in found] == [4, 5]


def test_each_sheet_is_a_source_of_its_own(read_as, tmp_path):
    found = read_as("a.xlsx", workbook(en=[["id", "text"], [1, "one"]], ja=[["id", "text"], [1, "一"]]))
    assert [item.source for item in found] == [f"{tmp_path}/a.xlsx/en", f"{tmp_path}/a.xlsx/ja"]


def test_with_no_column_of_text_every_cell_is_searchable(read_as):
    [found] = read_as("a.csv", "名簿\n名前,年齢,住所\n髙橋淳,35,名古屋\n")
    assert (found.text, found.metadata["住所"]) == ("名前: 髙橋淳\n年齢: 35\n住所: 名古屋", "名古屋")


def test_a_table_with_no_header_loses_no_row(read_as):
    assert [item.text for item in read_as("a.tsv", "7\tFirst, of two.\n8\tSecond.\n")] == [
        "7\nFirst, of two.",
        "8\nSecond.",
    ]


def test_cells_that_happen_to_be_usual_names_are_not_a_header(read_as):
    found = read_as("a.csv", "field,kind,note\nsize,number,bytes\ntitle,text,shown first\n")
    assert [item.metadata["field"] for item in found] == ["size", "title"]


def test_two_columns_of_one_name_are_both_kept(read_as):
    [found] = read_as("a.csv", "text,Tag,tag\nwords,a,b\n")
    assert found.metadata == {"tag": "a", "tag 3": "b"}


def test_a_row_split_by_an_unquoted_comma_is_reported(read_as):
    one, problem, three = read_as("a.csv", "id,text\n1,one\n2,two, and more\n3,three\n")
    assert (one.id, problem.line, three.id) == ("1", 3, "3")
    assert "3 cells" in problem.reason


def test_a_named_column_that_is_absent_is_reported_once(read_as):
    [problem] = read_as("a.csv", CLEAN, text_columns=("answer",))
    assert "'answer'" in problem.reason
    assert "'title'" in problem.reason


def test_a_row_in_the_wrong_encoding_is_reported_alone(read_as):
    results = read_as("a.csv", b"id,text\n1,caf\xe9\n2,tea\n", encoding="utf-8")
    assert [(item.line, isinstance(item, Problem)) for item in results] == [(2, True), (3, False)]

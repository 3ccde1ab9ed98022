import ast
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from webapp.languages import CATALOGUES
from webapp.messages import in_markup, in_words

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("message", "english", "japanese"),
    [
        ("there is no job 7", "There is no job 7", "ジョブ 7 はありません。"),
        ("a.csv: line 3: the translation is empty", None, "a.csv: 3行目: 翻訳が空です。"),
        (
            "Chosen because it reads more fluently, and its engine is surer of it (the runner-up is deepl).",
            None,
            "次点の deepl と比べて、文が自然であるうえ、エンジンの確信度が高いためです。",
        ),
        ("line 3: this, and that", "Line 3: this, and that", "Line 3: this, and that"),
        (
            "there is no account named {name}",
            "There is no account named {name}",
            "{name} というアカウントはありません。",
        ),
    ],
)
def test_a_message_is_translated_whole_or_not_at_all(web, message, english, japanese):
    for code, expected in (("en", english or message), ("ja", japanese)):
        with web.test_request_context(query_string={"ui": code}):
            assert in_words(message) == expected


def test_what_was_typed_stays_text_in_a_translated_message(web):
    with web.test_request_context(query_string={"ui": "ja"}):
        assert in_markup("there is no collection <b>").startswith('<span lang="ja" dir="ltr">コレクション &lt;b&gt;')


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/?q=cherry&page=5000", "10,000件目まで"),
        ("/?q=-cherry", "検索する語を加えてください"),
        ("/?q=cherry&collection=gone", "はありません"),
        ("/documents/1?part=9", "1ページまで"),
    ],
)
def test_a_japanese_page_explains_in_japanese(shelf, visitor, path, expected):
    assert expected in visitor.get(f"{path}&ui=ja").text


def test_every_wording_in_the_catalogue_is_still_said_somewhere():
    paths = [path for package in ("clir", "indexer", "webapp") for path in (ROOT / package).rglob("*.py")]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text())))
    said = "\n".join(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    with (CATALOGUES / "ja/LC_MESSAGES/library.po").open("rb") as file:
        pieces = [piece for message in read_po(file) for piece in re.split(r"\{\w+\}", message.id)]
    assert [piece for piece in pieces if piece not in said] == []

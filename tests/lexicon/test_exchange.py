import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clir.errors import ClirError
from clir.lexicon import exchange
from clir.lexicon.exchange.unit import Unit
from clir.text.languages import Pair

JA_EN, EN_JA = Pair("ja", "en"), Pair("en", "ja")
UNITS = [
    Unit(Pair("de", "fr"), "Tür", "porte"),
    Unit(EN_JA, "Windows", "Windows", "keep"),
    Unit(JA_EN, "端末", "device", "forbidden", 'two\nlines, "quoted"'),
    Unit(JA_EN, "=1+1", "<b>R&D</b>", "preferred", "@note"),
    Unit(JA_EN, "007", "'=x"),
]


def read(data, name, pair=None, report=pytest.fail):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return [unit._replace(line=0) for unit in exchange.read(stream, name, pair, report)]


@pytest.mark.parametrize("form", exchange.FORMATS)
def test_units_survive_a_round_trip(form):
    assert read(exchange.written(UNITS, form), f"terms.{form}") == UNITS


@given(st.text("=+-@'\" ,;aあ1.", min_size=1, max_size=6).map(str.strip).filter(bool), st.sampled_from(["csv", "tsv"]))
def test_cells_stay_text_and_come_back(text, form):
    data = exchange.written([Unit(JA_EN, text, text)], form)
    _, row = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter="," if form == "csv" else "\t")
    assert row[0][0] not in "=+-@"
    assert not row[0].isdecimal()
    assert read(data, f"terms.{form}") == [Unit(JA_EN, text, text)]


@pytest.mark.parametrize(
    "data",
    [
        "㈱髙田,Takada Ltd\n契約,contract\n",
        "㈱髙田,Takada Ltd\r\n契約,contract\r\n".encode("cp932"),
        "Takada Ltd\t㈱髙田\ncontract\t契約\n",
        "1,㈱髙田,Takada Ltd\n2,契約,contract\n",
        "Our terms;;\n\nID;English;日本語\n1;Takada Ltd;㈱髙田\n2;contract;契約\n",
        gzip.compress("Target,Source\nTakada Ltd,㈱髙田\ncontract,契約\n".encode("utf-16")),
    ],
)
def test_tables_are_read_as_people_save_them(data):
    assert read(data, "terms.csv", JA_EN) == [Unit(JA_EN, "㈱髙田", "Takada Ltd"), Unit(JA_EN, "契約", "contract")]


def test_a_bad_row_is_reported_and_the_rest_read():
    problems = []
    assert len(read("犬,dog\n猫\n鳥,bird\n", "terms.csv", JA_EN, problems.append)) == 2
    assert [problem[:7] for problem in problems] == ["line 2:"]


def test_a_memory_gives_the_pair_asked_for_without_formatting_codes():
    tmx = """<tmx><header srclang="en-US"/><body><tu>
      <tuv xml:lang="fr-CA"><seg>chat</seg></tuv><tuv lang="JA-JP"><seg>黒い猫</seg></tuv>
      <tuv xml:lang="en-US"><seg><bpt i="1">&lt;b&gt;</bpt>black<ept i="1">&lt;/b&gt;</ept> <hi>cat</hi></seg></tuv>
    </tu></body></tmx>"""
    assert read(tmx, "memory.TMX", JA_EN) == [Unit(JA_EN, "黒い猫", "black cat")]
    assert [unit.pair for unit in read(tmx, "memory.tmx")] == [("en", "fr"), ("en", "ja")]
    with pytest.raises(ClirError, match="no translations for de-en; it has en-fr, en-ja"):
        read(tmx, "memory.tmx", Pair("de", "en"))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.xlf",
            """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en" target-language="ja">
            <body><trans-unit id="1"><source>dog</source><target state="needs-translation">dog</target></trans-unit>
            <trans-unit id="2"><source>cat</source><target>猫</target></trans-unit></body></file></xliff>""",
        ),
        (
            "a.xliff",
            """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="ja"><file id="f"><unit id="1">
            <segment><source>cat</source><target>猫</target></segment><segment><source>dog</source></segment>
            </unit></file></xliff>""",
        ),
        (
            "a.tbx",
            """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
            <langSec xml:lang="en"><termSec><term>feline</term></termSec><termSec><term>cat</term>
            <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termSec></langSec>
            <langSec xml:lang="ja"><termSec><term>猫</term></termSec></langSec></conceptEntry></body></text></tbx>""",
        ),
        (
            "a.po",
            'msgid ""\nmsgstr "Language: ja_JP\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
            'msgid "cat"\nmsgstr "猫"\n\n'
            '#, fuzzy\nmsgid "dog"\nmsgstr "猫"\n\nmsgid "bird"\nmsgstr ""\n',
        ),
    ],
)
def test_only_translated_units_are_read(name, data):
    assert read(data, name, JA_EN) == [Unit(JA_EN, "猫", "cat")]


def test_an_entity_does_not_read_a_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    tmx = f"""<!DOCTYPE tmx [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><tmx><body><tu>
    <tuv xml:lang="en"><seg>a &e;</seg></tuv><tuv xml:lang="ja"><seg>あ</seg></tuv></tu></body></tmx>"""
    assert "hidden" not in read(tmx, "a.tmx")[0].source


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [("a.tmx", "<tmx><body>", "a.tmx: not well-formed"), ("a.csv", "犬,dog", "give the pair"), ("a.po", "?", "a.po")],
)
def test_a_file_that_cannot_be_read_says_why(name, data, message):
    with pytest.raises(ClirError, match=message):
        read(data, name)

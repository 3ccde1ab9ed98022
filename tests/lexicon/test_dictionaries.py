import gzip

import pytest

from clir.app import Clir
from clir.errors import ClirError
from clir.lexicon import dictionary_files
from clir.lexicon.dictionaries import Dictionaries, Sense
from clir.text import analysis
from clir.text.languages import Pair

JA_EN, FR_EN = Pair("ja", "en"), Pair("fr", "en")
EDICT = """　？？？ /A test dictionary/
端末;端末機(iK) [たんまつ] /(n) (1) terminal (of a computer (e.g. a PC))/(2) handset/(P)/EntL1X/
走る [はしる] /(v5r,vi) to run/
"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><entry><form><orth>clef</orth></form>
<sense><cit type="trans"><quote>key</quote></cit>
<cit type="example"><quote>la clef perdue</quote><cit type="trans"><quote>lost key</quote></cit></cit></sense>
<sense><cit type="trans"><quote>wrench</quote></cit></sense></entry></body></text></TEI>"""


@pytest.fixture
def dictionaries(app):
    return Dictionaries(app.db)


def load(dictionaries, path, pair=None):
    return dictionaries.add("mine", *dictionary_files.read(path, pair, pytest.fail))


def translations(dictionaries, text, pair):
    return [entry.text for entry in dictionaries.lookup(" ".join(analysis.terms(text, pair.source)), pair)]


@pytest.mark.parametrize("encoding", ["utf-8", "euc-jp"])
def test_edict_serves_both_directions_without_its_labels(dictionaries, tmp_path, encoding):
    (tmp_path / "edict2").write_text(EDICT, encoding)
    load(dictionaries, tmp_path / "edict2")
    assert translations(dictionaries, "端末", JA_EN) == ["terminal", "handset"]
    assert translations(dictionaries, "running", JA_EN.reverse) == ["走る"]
    assert translations(dictionaries, "terminal", FR_EN.reverse) == []


def test_freedict_tei_leaves_out_examples(dictionaries, tmp_path):
    (tmp_path / "fra-eng.tei").write_text(TEI)
    load(dictionaries, tmp_path / "fra-eng.tei")
    assert translations(dictionaries, "clefs", FR_EN) == ["key", "wrench"]


def test_freedict_dictd_leaves_out_definitions_and_references(dictionaries, tmp_path):
    article = b"clef /kle/ <n, fem>\n1. key <n>, latchkey\nobjet qui ouvre\n2. [tech.] wrench\n see: {serrure}\n"
    (tmp_path / "freedict-fra-eng.dict.dz").write_bytes(gzip.compress(b"info\n" + article))
    (tmp_path / "freedict-fra-eng.index").write_text(f"00databaseinfo\tA\tF\nclef\tF\tB{chr(97 + len(article) - 90)}\n")
    load(dictionaries, tmp_path / "freedict-fra-eng.dict.dz")
    assert translations(dictionaries, "clef", FR_EN) == ["key", "latchkey", "wrench"]


def test_a_dictionary_is_replaced_only_by_a_whole_one(dictionaries, tmp_path):
    for target in ("terminal", "handset"):
        (tmp_path / "words.tsv").write_text(f"端末\t{target}\n", "utf-8")
        load(dictionaries, tmp_path / "words.tsv", JA_EN)
        assert translations(dictionaries, "端末", JA_EN) == [target]
    (tmp_path / "fra-eng.tei").write_text(TEI[:-10])
    with pytest.raises(ClirError, match="not well-formed"):
        load(dictionaries, tmp_path / "fra-eng.tei")
    assert [(one.name, one.pair, one.entries) for one in dictionaries.current()] == [("mine", JA_EN, 1)]


@pytest.mark.parametrize("server", [False, True], ids=["sqlite", "postgresql"])
def test_a_dictionary_follows_an_upgrade_of_the_analysis(request, home, monkeypatch, server):
    db = Clir(home, database_url=request.getfixturevalue("database_url") if server else None).db
    Dictionaries(db).add("mine", FR_EN, [Sense("clef", "key", 1.0), Sense("clef", "wrench", 0.5)])
    monkeypatch.setattr(analysis, "VERSION", analysis.VERSION + 1)
    monkeypatch.setattr(analysis, "terms", lambda text, lang: text.upper().split())
    upgraded = Dictionaries(db)
    assert upgraded.lookup("CLEF", FR_EN) == (("key", "KEY", 1.0), ("wrench", "WRENCH", 0.5))
    assert len(upgraded.current()) == 1
    assert Dictionaries(db).current() == upgraded.current()

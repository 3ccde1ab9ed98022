import random

import pytest

from clir.corpus.compact.bitext import Side
from clir.corpus.examples import thesaurus
from clir.corpus.sentences import tags
from clir.errors import ClirError

ROWS = "食物,材料,野菜,人参\n食物,材料,肉,牛肉\n機械,ＰＣ\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ja.csv", ROWS.encode()),
        ("ja.csv", ROWS.replace("\n", "\r\n").encode("utf-8-sig")),
        ("JA.TSV", ROWS.replace(",", "\t").encode("utf-16")),
        ("ja.csv", ("\n" + ROWS.replace(",", " , ").replace("ＰＣ", "ＰＣ,,")).encode()),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (read,) = thesaurus.read_folder(tmp_path, ["ja", "en"]).values()
    assert (read.semdist("人参", "牛肉"), read.semdist("人参", "pc")) == (0.5, 1)
    assert read.words.find("pc") < len(read.words)


@pytest.mark.parametrize("row", ["potato", ",meat,beef", "a," * 16 + "deep"])
def test_a_row_that_is_not_classes_and_a_word_is_named(tmp_path, row):
    (tmp_path / "en.csv").write_text(f"food,fruit,apple\nfood,fruit,pear\n{row}\n")
    with pytest.raises(ClirError, match=r"en\.csv, line 3"):
        thesaurus.read_folder(tmp_path, ["en"])


def test_two_files_for_one_language_are_refused(tmp_path):
    for name in ("en.csv", "en.tsv"):
        (tmp_path / name).write_text("food,apple\n")
    with pytest.raises(ClirError, match="keep one"):
        thesaurus.read_folder(tmp_path, ["en"])


def test_words_that_are_used_alike_are_clustered_together():
    chance = random.Random(0)
    frames = {"food": "we ate a fresh {} today", "town": "trains leave for {} at noon"}
    corpus = [frames[kind].format(f"{kind}{chance.randrange(40)}").split() for kind in frames for _ in range(600)]
    side = Side.of(corpus)
    clustered = thesaurus.cluster(side, tags.own_tags(side, "en"))
    alike = [clustered.semdist("food0", f"food{n}") for n in range(1, 40)]
    assert sum(alike) / len(alike) < 0.7
    assert {clustered.semdist("food0", f"town{n}") for n in range(40)} == {1}
    assert clustered.semdist("for", "at") == 1


def test_a_file_with_the_word_first_is_refused(tmp_path):
    (tmp_path / "en.csv").write_text("apple,fruit,food\npear,fruit,food\n")
    with pytest.raises(ClirError, match="put the word last"):
        thesaurus.read_folder(tmp_path, ["en"])

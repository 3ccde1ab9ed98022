import json

import pytest
from click.testing import CliRunner

from clir.cli import cli
from clir.errors import ClirError
from clir.text.languages import Pair
from clir.translation.comparison import read_test_set
from tests.support.translation_services import reply

JA_EN = ["--from", "ja", "--to", "en"]


@pytest.fixture
def run(app):
    return lambda *words, input=None: CliRunner().invoke(cli, [*map(str, words)], input, obj=lambda: app)


def test_a_model_is_added_and_gives_a_line_out_for_each_line_in(clir, tiny_model):
    clir("engines", "add", "neural", "--pair", "ja-en", "--model", tiny_model)
    assert clir("translate", *JA_EN, input="犬\n\n猫\n").stdout == "dog\n\ncat\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_input_as_windows_saves_it_is_read(run, add_service, encoding):
    add_service({"今日は雨が降っています。": "It is raining today.", "明日は晴れるでしょう。": "It will be fine."})
    done = run("translate", *JA_EN, input="今日は雨が降っています。\r\n明日は晴れるでしょう。".encode(encoding))
    assert done.stdout == "It is raining today.\nIt will be fine.\n"


def test_json_shows_every_candidate_and_why_one_won(run, add_service):
    add_service({"税": "tax tax tax tax"}, name="one")
    add_service({"税": "tax"}, name="two")
    shown = json.loads(run("translate", *JA_EN, "--json", "税").stdout)
    assert (shown["text"], shown["engine"], shown["rank"] in "ABCD") == ("tax", "two", True)
    assert [each["fault"] for each in shown["candidates"]] == ["repeats itself", ""]
    assert "only usable" in shown["reason"]


def test_a_failed_line_keeps_its_place_and_a_failed_engine_sets_the_status(run, add_service):
    service = add_service({"犬": "dog", "鳥": "bird"})
    done = run("translate", *JA_EN, "--engine", "libretranslate", input="犬\n猫\n鳥\n")
    assert (done.stdout, done.exit_code) == ("dog\n\nbird\n", 0)
    assert "line 2: libretranslate: empty" in done.stderr
    service.script = [reply({}, 400)]
    done = run("translate", *JA_EN, "--engine", "libretranslate", input="C++\n犬\n")
    assert (done.stdout, done.exit_code) == ("C++\n\n", 1)


def test_a_gloss_is_announced(run):
    done = run("translate", *JA_EN, "犬")
    assert done.stdout == "dog\n"
    assert "gloss" in done.stderr


def test_processed_translation_gives_index_terms(run, add_service):
    add_service({"犬 走る": "The dogs are running"})
    assert run("translate", *JA_EN, "--processed", "犬が走った。").stdout == "dog run\n"


def test_engines_are_listed_in_the_operators_order_and_can_be_removed(run, add_service):
    add_service(kind="deepl"), add_service(kind="azure", budget=5000)

    def listed():
        return [json.loads(line)["name"] for line in run("engines", "list", "--json").stdout.splitlines()]

    assert listed()[:3] == ["deepl", "azure", "neural"]
    assert "no budget" in run("engines", "list").stdout
    run("engines", "order", "neural", "azure")
    assert listed()[:3] == ["neural", "azure", "deepl"]
    run("engines", "remove", "azure")
    assert "azure" not in listed()


def test_testing_an_engine_shows_its_answer_or_its_error(run, add_service):
    service = add_service(pairs=[Pair("ja", "en")])
    service.otherwise = lambda _: "The library opens at nine in the morning."
    assert "opens at nine" in run("engines", "test", "libretranslate").stdout
    service.script = [reply({"error": "Out of order"}, 400)]
    done = run("engines", "test")
    assert done.exit_code == 1
    assert "Out of order" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("engines add babelfish", "unknown kind of engine"),
        ("engines add deepl --name neural", "is taken"),
        ("engines add deepl --name Deep_L", "small letters"),
        ("engines add deepl --price -1", "from 0 up"),
        ("engines add deepl --model big", "takes no --model"),
        ("engines add libretranslate --url localhost:5000", "give a URL"),
        ("engines add libretranslate --url http://me:secret@localhost", "CLIR_LIBRETRANSLATE_KEY"),
        ("engines add libretranslate --url http://localhost:5ooo", "give a URL"),
        ("engines add libretranslate --url http://localhost:500000", "give a URL"),
        ("engines add chat --model big --url http://[::1", "give a URL"),
        ("engines add chat", "needs --model"),
        ("engines add chat --model big --url https://chat.example", "may charge"),
        ("engines add neural --model /no/such/folder", "--pair"),
        ("engines add neural --pair ja-en", "CLIR_OFFLINE"),
        ("engines remove deepl", "there is no engine"),
        ("translate --from ja --to ja 犬", "two different"),
        ("translate --from ja --to en --engine deepl 犬", "there is no engine"),
        ("translate --from ja --to en --engine neural 犬", "no model"),
    ],
)
def test_a_mistake_gets_one_clear_message(run, words, message, tmp_path, monkeypatch):
    monkeypatch.setenv("CLIR_CACHE", str(tmp_path))
    error = run(*words.split()).exception
    assert isinstance(error, ClirError)
    assert message in str(error)


def test_compare_scores_each_engine_and_strategy(run, add_service, tmp_path):
    rows = {"雨が降っている。": "It is raining.", "風が強い。": '"The wind is strong."'}
    add_service(rows, "deepl", budget=1000)
    (tmp_path / "test.tsv").write_text("".join(f"{source}\t{reference}\n" for source, reference in rows.items()))
    lines = run("compare", tmp_path / "test.tsv", *JA_EN).stdout.splitlines()
    assert lines[1].split()[:2] == ["deepl", "100.0"]
    assert [line.split()[0] for line in lines[2:]] == ["gloss", "strategy", "strategy"]


def test_a_test_set_serves_both_directions_and_a_bad_row_is_named(tmp_path, caplog):
    (file := tmp_path / "test.tsv").write_text("雨だ。\tIt is raining.\n風だ。\n寒い。\tIt is cold.\n")
    assert read_test_set(file, Pair("en", "ja")) == [("It is raining.", "雨だ。"), ("It is cold.", "寒い。")]
    assert "2" in caplog.text

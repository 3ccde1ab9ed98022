import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import sqlalchemy as sa

from clir.app import Clir
from clir.corpus import store, training
from clir.corpus.phrases.decoder import decoder
from clir.corpus.sentences.tokenise import tokenise
from clir.corpus.sentences.unknown import unknown_word
from clir.corpus.sources import formats
from clir.engines.example import Example
from clir.engines.gloss import Gloss
from clir.engines.pattern import Pattern
from clir.engines.processed import Processed
from clir.engines.statistical import Statistical
from clir.errors import ClirError
from clir.lexicon.base import Entry
from clir.lexicon.mixed import Lexicon
from clir.store.tables.state import blobs
from clir.text.languages import Pair

JA_EN, FR_EN = Pair("ja", "en"), Pair("fr", "en")
PHRASEBOOK = Path(__file__).parents[2] / "indexer/sample/phrasebook.ja-en.tsv"
OURS = ["statistical", "processed"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    app = Clir(tmp_path_factory.mktemp("trained"), offline=True)
    app.lexicon = Lexicon([app.models])
    store.add(app.db, JA_EN, "phrasebook", formats.read([PHRASEBOOK], JA_EN))
    training.train(app, JA_EN, OURS)
    return app


def texts(engine, sources, pair):
    return [reply and reply.text for reply in engine.translate(sources, pair)]


def test_new_sentences_are_translated_both_ways_with_case_and_spacing(trained):
    engine = Statistical(trained)
    assert texts(engine, ["城はどこですか？", " ", "私は東京に行きたいです。"], JA_EN)[:2] == [
        "Where is the castle?",
        None,
    ]
    assert texts(engine, ["Where is the castle?"], JA_EN.reverse) == ["城はどこですか？"]
    assert texts(engine, ["Bonjour"], FR_EN) == [None]
    assert engine.version(JA_EN) == engine.version(JA_EN.reverse) != engine.version(FR_EN) is None


def test_a_sentence_far_from_the_corpus_is_glossed_unless_the_engine_is_named(trained):
    app, far = Clir(trained.settings.home), "未使用の品に限り、返品を承ります。"
    near, glossed = app.translator.translate(["城はどこですか？", far], JA_EN, kind="text")
    assert (near.engine, glossed.engine) == ("statistical", "gloss")
    assert glossed.candidates[-1].fault == "its corpus lacks too many of the words"
    (named,) = app.translator.translate([far], JA_EN, kind="text", engine="statistical")
    assert named.engine == "statistical" and named.text.isascii()


def test_a_gloss_believes_the_dictionary_before_a_small_corpus(trained):
    (gloss,) = Gloss(Clir(trained.settings.home)).translate(["every word"], JA_EN.reverse)
    assert trained.models.lookup("everi", JA_EN.reverse)[0].text == "毎朝"
    assert "毎朝" not in gloss.text


def test_unknown_words_come_from_the_lexicon_or_their_reading_or_stay():
    class Dictionary:
        def lookup(self, key, pair):
            return [Entry("Stag beetle", "stag beetl", 1)] if key == "クワガタ" else []

    found = [unknown_word(Dictionary(), JA_EN, token) for token in ("クワガタ", "足利", "USB", "42", "ぞ")]
    assert found == [["Stag", "beetle"], ["Ashikaga"], ["USB"], ["42"], []]


def test_processed_translation_gives_weighted_index_terms(trained):
    engine = Processed(trained)
    assert texts(engine, ["請求書とUSBの電池", "の"], JA_EN) == ["invoic usb batteri", None]
    assert list(engine.weighted_terms("足利", JA_EN)) == ["ashikaga"]
    weights = engine.weighted_terms("請求書とUSBの電池", JA_EN)
    assert set(list(weights)[:3]) == {"invoic", "usb", "batteri"}
    assert engine.document_terms("Batteries, and a castle.\n" * 400, JA_EN.reverse) == ["電池", "城"] * 400


def test_the_tables_are_a_lexicon_with_readable_words_and_phrases(trained):
    assert trained.models.lookup("電池", JA_EN)[0][:2] == ("battery", "batteri")
    assert trained.models.lookup("green tea", JA_EN.reverse)[0].text == "緑茶"
    assert trained.models.lookup("温泉", JA_EN)[0].text in ("hot spring", "hot", "spring")
    often, once = (trained.models.lookup(key, JA_EN)[0].weight for key in ("地図", "望遠鏡"))
    assert 0 < once < often < 1
    assert not trained.models.lookup("xyzzy", JA_EN) and not trained.models.lookup("chat", FR_EN)


def test_the_selector_gets_a_language_model(trained):
    model = trained.models.language_model("en")
    right, wrong = (
        model.log_probabilities(tokenise(text, "en")) for text in ("Where is the sea?", "The is where sea?")
    )
    assert right.sum() > wrong.sum()
    assert trained.models.language_model("fr") is None


def test_a_search_in_a_trained_home_waits_for_no_engine_and_does_not_import_numba(trained):
    trained.add([{"id": "map", "text": "駅の地図です。"}])
    script = f"""import sys; from clir.app import Clir
app = Clir({str(trained.settings.home)!r}, query_deadline=0)
app.models.language_model("en").log_probabilities(["map"])
found = app.search("map of the station")
print(found.hits[0].id, found.notices, "numba" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "map [] False\n"


def test_the_models_of_the_first_release_still_translate(tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "stored_home/0.1.0.zip").extractall(tmp_path)
    app = Clir(tmp_path)
    source, target = next(texts for texts in store.read(app.db, JA_EN) if "切符" in texts[0])
    for engine in (Statistical, Pattern, Example):
        assert texts(engine(app), [source], JA_EN) == [target]
    assert "ticket" in Processed(app).document_terms(source, JA_EN)


def test_the_phrase_length_setting_gives_a_word_based_model(home):
    app = Clir(home, statistical_phrase_length=1)
    store.add(app.db, FR_EN, "one", [("le chat", "the cat"), ("le chien", "the dog"), ("un chat", "a cat")])
    training.train(app, FR_EN, ["statistical"])
    assert set(app.models.open(FR_EN, "statistical", decoder).table.length) == {1}
    assert texts(Statistical(app), ["un chien"], FR_EN) == ["a dog"]


def test_the_word_command_shows_translations_and_fertilities(trained, clir, monkeypatch):
    monkeypatch.setenv("CLIR_HOME", str(trained.settings.home))
    header, first = clir("corpus", "word", "Map", "--pair", "en-ja").stdout.splitlines()[:2]
    assert header == "translation\tprobability\tfertility\tprobability"
    assert first.split("\t")[::2] == ["地図", "1"]
    assert "is not in" in clir("corpus", "word", "xyzzy", "--pair", "en-ja", check=False).stderr
    assert "not trained" in clir("corpus", "word", "map", "--pair", "en-fr", check=False).stderr


def test_a_new_model_reaches_another_host_and_the_old_one_is_deleted(setup, tmp_path):
    here = Clir(tmp_path / "here", **shared(tmp_path))
    there = Clir(tmp_path / "there", **shared(tmp_path))
    store.add(here.db, FR_EN, "first", [("chat", "cat")])
    training.train(here, FR_EN, ["processed"])
    old = there.models.version(FR_EN, "processed")
    store.remove(here.db, FR_EN, "first")
    store.add(here.db, FR_EN.reverse, "second", [("kitten", "chat")])
    training.train(here, FR_EN, ["processed"])
    assert [entry.text for entry in there.models.lookup("chat", FR_EN)] == ["kitten"]
    assert there.models.version(FR_EN, "processed") != old
    with here.db.read() as connection:
        assert len(connection.execute(sa.select(blobs.c.digest)).all()) == 1
    assert [len(list((app.settings.home / "models").iterdir())) for app in (here, there)] == [1, 1]


def shared(tmp_path):
    return {"database_url": Clir(tmp_path / "home").settings.database_url or f"sqlite:///{tmp_path}/shared.db"}


def test_training_that_is_interrupted_leaves_the_old_models(app):
    store.add(app.db, FR_EN, "one", [("le chat", "the cat")])
    training.train(app, FR_EN, OURS)
    before = app.models.trained()
    store.add(app.db, FR_EN, "one", [("le chien", "the dog")])

    def interrupt(step, _done, _total):
        if step == "Aligning words":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train(app, FR_EN, OURS, interrupt)
    assert Clir(app.settings.home).models.trained() == before


@pytest.mark.parametrize("length", [1, 40])
def test_one_pair_is_enough_to_train_on(app, length):
    source, target = (" ".join(f"{word}{n}" for n in range(length)) for word in ("mot", "word"))
    store.add(app.db, FR_EN, "one", [(source, target)])
    training.train(app, FR_EN, OURS)
    assert all(reply.text for engine in (Statistical, Processed) for reply in engine(app).translate([source], FR_EN))


def test_training_names_what_is_missing(app):
    with pytest.raises(ClirError, match="no corpus"):
        training.train(app, FR_EN)
    with pytest.raises(ClirError, match="'neural' is not an engine that can be trained"):
        training.train(app, FR_EN, ["neural"])
    store.add(app.db, FR_EN, "long", [("chat " * 200, "cat " * 200)])
    with pytest.raises(ClirError, match="from 1 to 100 words"):
        training.train(app, FR_EN)

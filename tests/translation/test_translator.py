import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from clir.app import Clir
from clir.documents.collections import ensure_collection
from clir.lexicon.dictionaries import Dictionaries, Sense
from clir.store.tables.documents import collections
from clir.text.languages import Pair
from clir.translation import setup, translator
from tests.support.translation_services import reply

JA_EN, EN_JA = Pair("ja", "en"), Pair("en", "ja")
ANIMALS = {"犬": "dog", "猫": "cat", "鳥": "bird"}
RAIN, WIND = "雨が降っている。", "風が強い。"
WEATHER = {RAIN: "It is raining.", WIND: "The wind is strong."}


def one(app, text, pair=JA_EN, kind="query", **options):
    return app.translator.attempt([text], pair, kind=kind, **options)[0]


def texts(app, sources, pair=JA_EN, **options):
    return [each and each.text for each in app.translator.translate(sources, pair, kind="text", **options)]


def finish_late_jobs(app):
    for _, future in app.translator._running.values():
        future.result()


def test_a_partly_cached_batch_keeps_its_order(app, add_service):
    service = add_service(ANIMALS)
    one(app, "猫")
    assert texts(app, ["犬", "猫", "鳥", "犬"]) == ["dog", "cat", "bird", "dog"]
    assert service.batches == [["猫"], ["犬", "鳥"]]


def test_a_short_reply_fails_the_whole_batch(app, add_service):
    service = add_service(ANIMALS)
    setup.remove(app, "gloss")
    service.drop = 1
    outcomes = app.translator.attempt(list(ANIMALS), JA_EN, kind="text")
    assert {each.reason for each in outcomes} == {"libretranslate failed: it gave 2 replies to 3 texts"}
    service.drop = 0
    assert texts(app, list(ANIMALS)) == ["dog", "cat", "bird"]


def test_a_repeating_reply_is_rejected_and_not_cached(app, add_service):
    service = add_service({"税": "tax tax tax tax"})
    first = one(app, "税")
    assert (first.text, first.gloss) == ("tax", True)
    assert first.candidates[0].fault == "repeats itself"
    service.says["税"] = "duty"
    assert one(app, "税").text == "duty"


def test_a_copied_sentence_is_a_failure_but_a_copied_acronym_is_not(app, add_service):
    add_service().otherwise = str
    setup.remove(app, "gloss")
    assert texts(app, ["The valve leaks.", "USB"], EN_JA) == [None, "USB"]
    assert "copied" in one(app, "The valve leaks.", EN_JA).reason


@pytest.mark.parametrize("name", ["C++", "C#", ".NET", "ISO-9001", "v2.1", "2027-01-02", "https://example.org/a"])
def test_names_with_symbols_are_left_untranslated(app, add_service, name):
    service = add_service()
    assert one(app, name, EN_JA).text == name
    assert not service.heard


def test_a_sentence_that_starts_with_a_url_is_translated(app, add_service):
    page, sentence = "https://example.org/wiki/京都", "https://example.org/aを見てください。"
    add_service({sentence: "Please see https://example.org/a."})
    assert texts(app, [sentence, page]) == ["Please see https://example.org/a.", page]


def test_markup_is_stored_as_typed(app, add_service):
    typed, said = "Type &lt;b&gt; for R&D <script>", "R&Dには &lt;b&gt; と入力します <script>"
    add_service({typed: said}, "google", budget=1000)
    assert one(app, typed, EN_JA).text == app.translator.stored([typed], EN_JA)[0].text == said


def test_texts_go_as_distinct_sentences_and_keep_their_paragraphs(app, add_service):
    service = add_service(WEATHER)
    assert texts(app, [f"{RAIN}\n\n{WIND}", f"風が\n強い。{RAIN}"]) == [
        "It is raining.\n\nThe wind is strong.",
        "The wind is strong. It is raining.",
    ]
    assert service.batches == [[RAIN, WIND]]


def test_each_sentence_has_its_own_winner(app, add_service):
    add_service({RAIN: WEATHER[RAIN]}, name="one")
    add_service({WIND: WEATHER[WIND]}, name="two")
    found = one(app, RAIN + WIND)
    assert found.text == "It is raining. The wind is strong."
    assert "Sentence 2: two" in found.reason
    assert [(each.engine, each.fault) for each in found.candidates] == [("one", "empty"), ("two", "empty")]


def test_a_text_with_a_glossed_sentence_is_labelled_a_gloss(app, add_service):
    add_service({RAIN: WEATHER[RAIN]})
    found = one(app, RAIN + WIND)
    assert found.text.startswith("It is raining. ")
    assert found.gloss


def test_a_pair_without_engines_says_so(app):
    assert one(app, "Bonjour tout le monde", Pair("fr", "de")).reason == "no engine translates from French into German"


@pytest.mark.parametrize("text", ["", " \n", "\0", "犬" * (translator.LONGEST_TEXT + 1)], ids=len)
def test_empty_and_huge_texts_reach_no_engine(app, add_service, text):
    service = add_service(ANIMALS)
    assert texts(app, [text, "犬"]) == [None, "dog"]
    assert service.heard == ["犬"]


def test_a_pair_without_an_engine_goes_through_english(app, add_service):
    add_service({"Il pleut beaucoup.": "It is raining."}, name="french", pairs=[Pair("fr", "en")])
    add_service({"It is raining.": RAIN}, name="japanese", pairs=[EN_JA])
    found = one(app, "Il pleut beaucoup.", Pair("fr", "ja"))
    assert (found.text, found.engine) == (RAIN, "french+japanese")
    assert found.candidates[0].note == "through English: It is raining."


def test_a_late_answer_is_cached_for_next_time(app, add_service):
    service = add_service(WEATHER)
    service.open.clear()
    for _ in range(3):
        late = one(app, RAIN, deadline=0.01)
        assert (late.gloss, late.provisional) == (True, True)
    assert app.translator.stored([RAIN], JA_EN) == [None]
    service.open.set()
    finish_late_jobs(app)
    assert app.translator.stored([RAIN], JA_EN)[0].text == "It is raining."
    assert service.heard == [RAIN]


def test_a_slow_engine_does_not_hold_up_a_quick_one(app, add_service):
    slow = add_service(WEATHER, name="slow")
    add_service(WEATHER, name="quick")
    slow.open.clear()
    while not app.translator.stored([RAIN], JA_EN, provisional=True)[0]:
        assert one(app, RAIN, deadline=0.05).provisional
    assert one(app, RAIN, deadline=0).engine == "quick"
    assert app.translator.stored([RAIN], JA_EN) == [None]
    slow.open.set()
    finish_late_jobs(app)
    assert len(app.translator.stored([RAIN], JA_EN)[0].candidates) == 2


def test_a_finished_command_does_not_wait_for_a_silent_engine_and_keeps_the_others_answer(app, add_service):
    add_service(WEATHER, name="quick")
    silent = add_service(WEATHER, name="silent")
    silent.open.clear()
    script = f"""if True:
        from clir.app import Clir
        from clir.text.languages import Pair
        Clir().translator.translate(["{RAIN}"], Pair("ja", "en"), kind="query", deadline=1)
    """
    subprocess.run([sys.executable, "-c", script], check=True)
    assert [each.engine for each in app.translator.stored([RAIN], JA_EN, provisional=True)[0].candidates] == ["quick"]


def test_another_strategy_in_the_settings_chooses_again_without_asking_again(app, add_service):
    service, _ = add_service(WEATHER, name="one"), add_service({RAIN: "Rain falls."}, name="two")
    one(app, RAIN)
    assert "total_distance" in one(Clir(app.settings.home, strategy="paper"), RAIN).candidates[0].scores
    assert service.heard == [RAIN]


def test_late_work_is_bounded(app, add_service, monkeypatch):
    monkeypatch.setattr(translator, "MOST_LATE_JOBS", 2)
    service = add_service()
    service.open.clear()
    for n in range(6):
        assert one(app, f"犬が{n}匹", deadline=0).provisional
    service.open.set()
    finish_late_jobs(app)
    assert len(service.heard) == 2


def test_a_failed_engine_is_asked_again_and_the_others_are_not(app, add_service):
    steady, shaky = add_service(WEATHER, name="steady"), add_service(WEATHER, name="shaky")
    shaky.script = [reply({}, 400)]
    first, second = one(app, RAIN), one(app, RAIN)
    assert (first.text, first.provisional, second.provisional) == ("It is raining.", True, False)
    assert steady.heard == shaky.heard == [RAIN]
    assert first.id == second.id


def test_an_outdated_translation_is_kept_when_only_a_gloss_could_replace_it(app, add_service):
    add_service(WEATHER)
    one(app, RAIN)
    add_service().script = [reply({}, 400)]
    found = one(app, RAIN)
    assert (found.text, found.provisional) == ("It is raining.", True)


def test_a_gloss_is_redone_when_an_engine_arrives(app, tiny_model):
    first, signature = one(app, "犬と猫", kind="title"), app.translator.signature(JA_EN)
    setup.add(Clir(app.settings.home), "neural", pairs=[JA_EN], model=str(tiny_model))
    assert app.translator.signature(JA_EN) != signature
    assert app.translator.stored(["犬と猫"], JA_EN) == [None]
    second = one(app, "犬と猫", kind="title")
    assert (first.gloss, second.text, second.id, second.changed) == (True, "dog+cat", first.id, True)


def test_a_gloss_is_redone_when_a_dictionary_arrives(app, monkeypatch):
    monkeypatch.setattr("clir.lexicon.dictionaries._RECHECK_SECONDS", 0)
    pair, dictionaries = Pair("fr", "en"), Dictionaries(app.db)
    dictionaries.add("animals", pair, [Sense("chien", "dog", 1)])
    assert one(app, "chien noir", pair, kind="title").text == "dog noir"
    signature = app.translator.signature(pair)
    dictionaries.add("colours", pair, [Sense("noir", "black", 1)])
    assert app.translator.signature(pair) != signature
    assert one(app, "chien noir", pair, kind="title").text == "dog black"


def test_a_removed_engines_queries_are_redone_but_its_summaries_stay(app, tiny_model):
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    one(app, "犬"), one(app, "猫", kind="summary")
    setup.remove(app, "neural")
    assert (one(app, "犬").engine, one(app, "猫", kind="summary").engine) == ("gloss", "neural")


def test_a_collection_reaches_a_web_engine_only_once_allowed(app, add_service):
    service = add_service(WEATHER)
    collection, signature = ensure_collection(app.db, "minutes"), app.translator.signature(JA_EN)
    assert one(app, RAIN, kind="summary", collection_id=collection).gloss
    assert one(app, RAIN, kind="text", collection_id=collection).gloss
    assert one(app, RAIN, kind="summary").gloss
    assert not service.heard
    with app.db.write() as connection:
        connection.execute(sa.update(collections).values(web_engines=True))
    assert app.translator.signature(JA_EN) != signature
    assert one(app, RAIN, kind="summary", collection_id=collection).text == "It is raining."


def test_one_engine_or_another_strategy_leaves_the_cache_alone(app, add_service):
    add_service(ANIMALS)
    for options in ({"engine": "libretranslate"}, {"strategy": "paper"}, {"store": False}):
        assert one(app, "犬", **options).text == "dog"
        assert app.translator.stored(["犬"], JA_EN) == [None]


@pytest.mark.parametrize(
    ("switches", "sent"), [("stop", "dogs running"), ("stem", "the dog are run"), ("stop,stem", "dog run")]
)
def test_the_switches_process_the_source_and_give_only_index_terms(home, add_service, switches, sent):
    app, service = Clir(home, process_queries=switches), add_service({sent: "犬が走る"})
    assert app.translator.weighted_terms("The dogs are running", EN_JA) == {"犬": 1, "走る": 1}
    assert app.translator.weighted_terms("The dogs are running", EN_JA, "summary") == {}
    assert service.heard == [sent]
    assert app.translator.stored([sent], EN_JA) == [None]


def test_threads_share_one_translator(app, tiny_model):
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    start = threading.Barrier(6)

    def work(n):
        start.wait()
        return app.translator.translate([f"犬 {n}", "猫", f"鳥 {n}"], JA_EN, kind="title")

    with ThreadPoolExecutor(6) as threads:
        results = list(threads.map(work, range(6)))
    assert [[each.text for each in row] for row in results] == [[f"dog {n}", "cat", f"bird {n}"] for n in range(6)]
    assert len({row[1].id for row in results}) == 1


def test_a_plug_in_registers_through_an_entry_point(app, tmp_path, monkeypatch):
    (tmp_path / "parrot-1.dist-info").mkdir()
    (tmp_path / "parrot-1.dist-info/METADATA").write_text("Name: parrot\nVersion: 1\n")
    (tmp_path / "parrot-1.dist-info/entry_points.txt").write_text("[clir.engines]\nparrot = parrot:Parrot\n")
    (tmp_path / "parrot.py").write_text(PARROT)
    monkeypatch.syspath_prepend(tmp_path)
    setup.add(app, "parrot", model="bird")
    assert (one(app, "鳥").engine, one(app, "鳥").text) == ("parrot", "bird")
    assert "ZeroDivisionError" in one(app, "犬").reason
    assert one(app, "鳥籠", kind="title").gloss


PARROT = """
from clir.engines.base import Candidate

class Parrot:
    def __init__(self, app, config):
        self.name, self.word = config.name, config.options["model"]

    def version(self, pair):
        return "1"

    def translate(self, texts, pair):
        return [Candidate(self.name, self.word, score=1 / text.count("鳥")) for text in texts]
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from clir.app import Clir
from clir.documents import links
from clir.documents.collections import ensure_collection
from clir.review.decisions import Decision, Reviewer, decide_all
from clir.store.tables.documents import collections, document_translations, documents
from clir.store.tables.reviews import reviews
from clir.store.tables.translations import translations
from clir.text.languages import Pair
from clir.translation import cache, setup
from clir.translation.model import digest

JA_EN = Pair("ja", "en")
DRILL = "避難訓練"


@pytest.fixture(params=["sqlite", "postgresql"])
def app(request, home):
    return Clir(home, database_url=request.getfixturevalue("database_url") if request.param == "postgresql" else None)


def one(app, text, kind="query", **options):
    return app.translator.attempt([text], JA_EN, kind=kind, **options)[0]


def review(app, translation, action="approve", **values):
    record = {
        "author": "aki",
        "time": 0,
        "before": {},
        "after": {},
        "engine": "",
        "kept": False,
        "blind": False,
        "edits": 0,
    }
    with app.db.write() as connection:
        mine = translations.update().where(translations.c.id == translation.id)
        connection.execute(mine.values(edits=translations.c.edits + 1, **values))
        connection.execute(reviews.insert().values(translation_id=translation.id, action=action, **record))


def link(app, translation):
    blank = dict.fromkeys(("key", "source", "digest", "title", "url", "summary", "text"), "")
    collection = ensure_collection(app.db, "default")
    with app.db.write() as connection:
        connection.execute(documents.insert().values(id=1, collection_id=collection, **blank))
        part = {"document_id": 1, "lang": "en", "part": "title", "translation_id": translation.id}
        connection.execute(document_translations.insert().values(part))
    return collection


def column(app, name="source", order="id"):
    with app.db.read() as connection:
        return connection.scalars(sa.select(translations.c[name]).order_by(sa.text(order))).all()


def test_an_approved_translation_wins_over_every_later_engine(app, add_service):
    review(app, one(app, DRILL), text="evacuation drill", state="approved")
    service = add_service({DRILL: "refuge training"})
    for found in (one(app, DRILL), one(app, f" {DRILL}\n"), app.translator.stored([DRILL], JA_EN)[0]):
        assert (found.text, found.engine, found.reviewed, found.gloss) == ("evacuation drill", "memory", True, False)
    assert not service.heard


def test_an_approved_sentence_is_used_inside_longer_texts(app, add_service):
    service = add_service({"雨だ。": "It is rain.", "寒い。": "It is cold."})
    review(app, one(app, "雨だ。"), text="It is raining.", state="approved")
    found = one(app, "雨だ。寒い。")
    assert (found.text, found.reviewed) == ("It is raining. It is cold.", False)
    assert service.heard == ["雨だ。", "寒い。"]


@pytest.mark.parametrize("state", ["approved", "rejected"])
def test_a_review_made_while_an_engine_runs_is_not_overwritten(app, add_service, state):
    first = one(app, DRILL)
    service = add_service()
    service.otherwise = lambda _: review(app, first, text="evacuation drill", state=state) or "refuge training"
    assert getattr(one(app, DRILL), "text", None) == ("evacuation drill" if state == "approved" else None)
    assert (column(app, "text"), column(app, "state")) == (["evacuation drill"], [state])


def test_a_rejected_translation_is_neither_shown_nor_produced_again(app, add_service):
    setup.remove(app, "gloss")
    service = add_service({DRILL: "refuge training"})
    review(app, one(app, DRILL), "reject", state="rejected")
    assert app.translator.stored([DRILL], JA_EN) == [None]
    assert "rejected" in one(app, DRILL).reason
    assert service.heard == [DRILL]
    add_service({DRILL: "refuge training"}, name="same")
    assert "rejected" in one(app, DRILL).reason
    add_service({DRILL: "evacuation drill"}, name="better")
    assert one(app, DRILL).text == "evacuation drill"
    add_service({DRILL: "refuge training"}, name="same-again")
    assert one(app, DRILL).text == "evacuation drill"


def test_a_reviewers_rank_outlives_a_run_that_gives_the_same_text(app, add_service):
    add_service({"犬": "dog"})
    review(app, one(app, "犬"), "rank", rank="D")
    add_service({"犬": "dog"}, name="second")
    assert (len(one(app, "犬").candidates), one(app, "犬").rank) == (2, "D")


def test_characters_that_a_database_refuses_do_no_harm(app, add_service):
    add_service().otherwise = lambda _: "dog\0 \ud800"
    assert one(app, "犬\0\udc80").text.startswith("dog")
    assert app.translator.stored(["犬\0\udc80"], JA_EN)[0].text.startswith("dog")


def test_being_seen_raises_the_review_priority(app):
    dog, cat = one(app, "犬"), one(app, "猫")
    app.translator.mark_seen([cat.id, dog.id, cat.id])
    assert column(app, "seen") == [1, 2]
    assert column(app, order="priority DESC") == ["猫", "犬"]


def test_queries_expire_unless_reviewed_or_part_of_a_document(app):
    one(app, "犬"), one(app, "猫"), one(app, "猫", kind="title")
    review(app, one(app, "鳥"), state="approved")
    review(app, one(app, "魚"), "rank", rank="B")
    assert app.translator.expire() == 0
    with app.db.write() as connection:
        connection.execute(translations.update().values(updated=0))
    assert app.translator.expire() == 1
    assert column(app) == ["猫", "鳥", "魚"]


def test_typed_text_cannot_grow_the_table_without_bound(app):
    bounded = Clir(app.settings.home, database_url=app.settings.database_url, translation_cache_rows=5)
    for n in range(23):
        one(bounded, f"犬 {n}", kind="text")
    assert len(column(app)) < 10
    assert "犬 22" in column(app)


def test_forgetting_keeps_what_other_documents_use_and_imported_memory(app):
    shared, alone, imported = (one(app, text, kind="title") for text in ("犬", "猫", "鳥"))
    review(app, imported, "import", state="approved")
    link(app, shared)
    with app.db.write() as connection:
        app.translator.forget(connection, [shared.id, alone.id, imported.id])
    assert column(app) == ["犬", "鳥"]
    assert one(app, "鳥").reviewed


def test_what_a_reviewer_wrote_for_a_private_document_is_not_given_to_whoever_types_its_title(app):
    review(app, title := one(app, "犬。", kind="title"), text="Project Hound", state="approved")
    collection = link(app, title)
    assert one(app, "犬。").text == "Project Hound"
    with app.db.write() as connection:
        connection.execute(collections.update().values(private=True))
    assert (one(app, "犬。").text, one(app, "犬。猫。", kind="text").text) == ("Dog.", "Dog. Cat.")
    assert app.translator.stored(["犬。"], JA_EN)[0].text == "Dog."
    assert one(app, "犬。", kind="sentence", store=False).text == "Dog."
    assert one(app, "犬。", kind="title", collection_id=collection).text == "Project Hound"


def test_getting_the_same_garbage_again_does_not_count_as_an_edit(app, add_service):
    add_service({"犬": "dog dog dog dog"})
    assert one(app, "犬").id == one(app, "犬").id
    assert column(app, "edits") == [0]


def test_a_budget_holds_across_workers(app, add_service):
    service = add_service(kind="deepl", budget=30)
    service.otherwise = lambda text: f"{text[1:]} dogs"
    workers = [Clir(app.settings.home, database_url=app.settings.database_url) for _ in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: one(workers[n % 4], f"犬{n}"), range(10, 34)))
    status = app.translator.roster.statuses()[0]
    assert sum(map(len, service.heard)) == status.characters == 30
    assert "budget" in status.problem


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_reading_the_cache_imports_no_heavy_library(app, add_service, tiny_model):
    add_service({"犬": "dog"})
    setup.add(app, "neural", pairs=[JA_EN], model=str(tiny_model))
    one(app, "犬")
    script = """if True:
        import sys
        from clir.app import Clir
        from clir.text.languages import Pair
        print(Clir().translator.stored(["犬"], Pair("ja", "en"))[0].text)
        print(*{"ctranslate2", "numba", "nltk", "httpx", "onnxruntime", "huggingface_hub"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["dog"]


def test_what_a_reviewer_wrote_stays_private_after_its_document_is_pruned(app):
    review(app, title := one(app, "犬。", kind="title"), text="Project Hound", state="approved")
    collection = link(app, title)
    with app.db.write() as connection:
        connection.execute(collections.update().values(private=True))
        links.remove(connection, [1], keep_reviewed=True)
    assert one(app, "犬。").text == "Dog."
    assert one(app, "犬。", kind="title", collection_id=collection).text == "Project Hound"


@pytest.mark.parametrize("state", ["approved", "rejected"])
def test_a_reviewed_query_outlives_a_document_with_that_title(app, state):
    review(app, query := one(app, "犬"), text="hound", state=state)
    one(app, "犬", kind="title")
    link(app, query)
    with app.db.write() as connection:
        links.remove(connection, [1], keep_reviewed=False)
    assert (column(app, "text"), column(app, "state")) == (["hound"], [state])


def collide(app, hold, then, other):
    """One transaction holds a row, another wants a second row and that one, and the first goes on to the second."""
    waiting = sa.text(
        "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)"
        " WHERE NOT granted AND datname = current_database()"
    )
    with ThreadPoolExecutor(1) as thread:
        with app.db.write() as connection:
            cache.mark_seen(connection, [hold.id])
            second = thread.submit(other)
            while not second.done():
                with app.db.read() as watcher:
                    if watcher.scalar(waiting):
                        break
            cache.mark_seen(connection, [then.id])
        second.result()


@pytest.mark.parametrize("app", ["postgresql"], indirect=True)
@pytest.mark.parametrize("writer", ["engines", "reviewer", "documents"])
def test_writers_that_take_rows_in_different_orders_do_not_deadlock(app, add_service, writer):
    texts = sorted(["犬", "猫"], key=digest)
    first, last = app.translator.translate(texts, JA_EN, kind="query")
    add_service({"犬": "hound", "猫": "puss"})
    writers = {
        "engines": lambda: app.translator.translate(texts, JA_EN, kind="query"),
        "reviewer": lambda: decide_all(
            app, Reviewer("ana"), [Decision(each.id, 0, "approve") for each in (first, last)]
        ),
        "documents": lambda: app.translator.translate(texts, JA_EN, kind="title"),
    }
    collide(app, last, first, writers[writer])
    assert column(app, "seen") == [1, 1]

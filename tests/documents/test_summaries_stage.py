import pytest
import sqlalchemy as sa

from clir.documents import deleting
from clir.documents.adding import add
from clir.documents.model import Document
from clir.documents.stages import by_collection
from clir.documents.summaries import add_summaries
from clir.search.index.updates import apply_pending, translations_changed
from clir.store.tables.documents import collections, passages, term_counts, word_lists
from clir.store.tables.translations import translations
from tests.support.jobs import assert_exactly, count, found

ANSWERS = {"Le robinet": "The tap", "Il fuit beaucoup.": "It leaks a lot.", "Il est réparé.": "It has been mended."}
LEAK = Document("1", "Il fuit beaucoup.", "Le robinet", "fr")
MENDED = Document("1", "Il est réparé.", "Le robinet", "fr")


@pytest.fixture(autouse=True)
def english_readers(monkeypatch, home):
    monkeypatch.setenv("CLIR_READING_LANGUAGES", "en")


@pytest.fixture
def service(app, add_service):
    return add_service(ANSWERS, to=app)


def summarise(app, *documents):
    numbers = add(app, documents)
    with app.db.write() as connection:
        connection.execute(collections.update().values(web_engines=True))
    failed = add_summaries(app, numbers)
    apply_pending(app)
    return failed


def shown(app):
    (hit,) = app.search("robinet", lang="fr", reading="en", translate=False).hits
    return hit.translated and (hit.translated.title, hit.translated.summary)


def review(app, source, **values):
    with app.db.write() as connection:
        change = translations.update().where(translations.c.source == source).values(values)
        ids = connection.scalars(change.returning(translations.c.id)).all()
    translations_changed(app, ids)


def sources(app):
    with app.db.read() as connection:
        return set(connection.scalars(sa.select(translations.c.source).where(translations.c.kind != "query")))


def test_translated_titles_and_summaries_are_shown_and_searched(setup, app, service):
    summarise(app, LEAK)
    assert shown(app) == ("The tap", "It leaks a lot.")
    assert found(app, "leaking", translate=True) == ["1"]
    assert [tuple(one)[1:] for one in by_collection(app)] == [("fr", 1, 1, 0, 1)]


def test_a_second_run_translates_nothing(app, service):
    summarise(app, LEAK)
    asked = len(service.heard)
    summarise(app, LEAK)
    assert len(service.heard) == asked


def test_a_changed_document_is_translated_again_and_its_old_approval_is_kept_but_not_used(setup, app, service):
    summarise(app, LEAK)
    review(app, LEAK.text, state="approved", text="It dribbles.")
    assert found(app, "dribbles", translate=True) == ["1"]
    add(app, [MENDED])
    assert shown(app) is None
    summarise(app, MENDED)
    assert shown(app) == ("The tap", "It has been mended.")
    assert found(app, "dribbles", translate=True) == []
    summarise(app, LEAK)
    assert shown(app) == ("The tap", "It dribbles.")
    assert sources(app) == {LEAK.title, LEAK.text}


def test_a_rejected_translation_can_be_corrected_after_another_run(app, service):
    summarise(app, LEAK)
    review(app, LEAK.text, state="rejected")
    summarise(app, Document("1", LEAK.text, LEAK.title, "fr", url="https://example.org/"))
    assert shown(app) == ("The tap", "")
    review(app, LEAK.text, state="approved", text="It dribbles.")
    assert shown(app) == ("The tap", "It dribbles.")


def test_a_new_engine_makes_documents_due_again(app, add_service):
    summarise(app, LEAK)
    assert by_collection(app)[0].summaries == 1
    add_service(ANSWERS, to=app)
    assert by_collection(app)[0].summaries == 0
    summarise(app, LEAK)
    assert shown(app) == ("The tap", "It leaks a lot.")


def test_deleting_leaves_nothing_of_a_text_but_what_another_document_shares(setup, app, service):
    summarise(app, LEAK)
    review(app, LEAK.text, state="approved")
    summarise(app, Document("1", "Quenouille.", LEAK.title, "fr"), Document("2", MENDED.text, LEAK.title, "fr"))
    assert deleting.delete(app, "default", ["1", "none such"]) == 1
    assert sources(app) == {MENDED.title, MENDED.text}
    assert set(app.vocabulary.words("fr").spelling.values()) == {"robinet", "réparé"}
    assert_exactly(app, 1)

    assert deleting.delete_collection(app, "default") == 1
    assert [count(app, table) for table in (translations, passages, term_counts, word_lists, collections)] == [0] * 5
    assert_exactly(app, 0)


def test_a_private_collection_stays_private_when_it_is_deleted_and_filled_again(app):
    add(app, [LEAK], "secret")
    with app.db.write() as connection:
        connection.execute(collections.update().values(private=True))
    assert deleting.delete_collection(app, "secret") == 1
    assert_exactly(app, 0)
    add(app, [MENDED], "secret")
    with app.db.read() as connection:
        assert connection.scalars(sa.select(collections.c.private)).all() == [True]

import sqlalchemy as sa

from clir import reading
from clir.documents.model import Document
from clir.review.decisions import Decision, Reviewer, decide
from clir.search.similar import similar
from clir.store.tables.reviews import suggestions
from clir.store.tables.translations import translations
from webapp.access.collections import allow_web_engines


def stored(app, table):
    with app.db.read() as connection:
        return connection.execute(sa.select(table)).all()


def test_a_page_is_translated_only_when_asked_and_then_remembered(app, shelf, visitor, read, texts):
    address = f"/documents/{shelf['fridge']}"
    assert len(read(address).css(".waiting")) == 3
    assert not stored(app, translations)
    assert visitor.post(f"{address}/translation").status_code == 200
    page = read(address)
    assert texts(page, ".pair > p[lang=ja]") == ["中古の冷蔵庫を販売します。", "配送は無料です。"]
    assert "free" in texts(page, "#s2 .translation p")[0]
    assert not page.css(".on-demand, .waiting")


def test_a_gloss_gives_way_to_a_new_engine_which_a_visitor_cannot_run_a_bill_on(
    app, shelf, visitor, log_in, add_service
):
    address = f"/documents/{shelf['fridge']}/translation"
    visitor.post(address)
    service = add_service({"配送は無料です。": "We deliver free of charge."}, price=20, budget=1000)
    allow_web_engines(app.db, "default", True)
    assert "We deliver free of charge." not in visitor.post(address).text
    assert not service.heard
    assert "We deliver free of charge." in log_in(visitor, "searcher").post(address).text


def test_a_suggestion_changes_nothing_until_it_is_approved(app, shelf, visitor, read, texts):
    address = f"/documents/{shelf['fridge']}"
    visitor.post(f"{address}/translation")
    reply = visitor.post(f"{address}/sentences/2", data={"text": "Carriage is on us."}, follow_redirects=True)
    assert "Thank you" in reply.text
    assert "Carriage" not in reply.text
    (waiting,) = stored(app, suggestions)
    decide(app, Reviewer("rei"), Decision(waiting.translation_id, 0, "approve", waiting.text))
    assert texts(read(address), "#s2 .translation > :is(p, .badge)") == ["Carriage is on us.", "Reviewed"]


def test_a_refused_suggestion_keeps_what_was_typed(shelf, visitor):
    address = f"/documents/{shelf['fridge']}"
    visitor.post(f"{address}/translation")
    reply = visitor.post(f"{address}/sentences/2", data={"text": "long " * 200})
    assert reply.status_code == 400
    assert "at most" in reply.text
    assert "long " * 200 in reply.text


def test_a_long_document_opens_at_its_match_and_links_to_that_page(app, read, texts):
    pages = ["これは会議の記録です。" * 150] * 3 + ["最後に冷蔵庫を買いました。"]
    app.add([Document("1", "".join(pages), pages=(0, 1650, 3300, 4950), url="https://example.org/a.pdf")])
    results = read(q="refrigerator")
    page = read(results.css_first(".hit h2 a").attributes["href"].partition("#")[0])
    assert texts(page, "#match mark") == ["冷蔵庫"]
    assert texts(page, ".pager [aria-current]") == ["10"]
    assert results.css('[href="https://example.org/a.pdf#page=4"]')
    assert page.css('[href="https://example.org/a.pdf#page=4"]')


def test_a_document_in_the_reading_language_is_plain_text(app, read, texts):
    (number,) = app.add([{"id": "1", "text": "One valve leaks. Two do not.\n\nMend it.", "lang": "en"}])
    assert texts(read(f"/documents/{number}"), ".single > p") == ["One valve leaks. Two do not.", "Mend it."]


def test_similar_documents_are_in_other_languages_and_no_engine_hears_of_them(app, shelf, add_service):
    service = add_service()
    found = similar(app, reading.by_number(app, shelf["cherry"]), "en", None)
    assert [hit.id for hit in found] == ["capital"]
    assert not service.heard
    assert not stored(app, translations)


def test_a_document_replaced_while_it_is_translated_gets_none_of_the_old_translations(app, shelf):
    old = reading.by_number(app, shelf["fridge"])
    app.add([{"id": "fridge", "text": "新しい洗濯機です。"}])
    reading.translate(app, old, old.part(1), "en", paid=False)
    assert not stored(app, translations)

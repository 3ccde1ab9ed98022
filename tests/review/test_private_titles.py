"""Typing a private document's title goes just as typing any other text does."""

import io

import pytest

from clir.documents.collections import ensure_collection
from clir.documents.summaries import add_summaries
from clir.review import memory, queue
from clir.review.case import open_case
from clir.review.decisions import Decision, Reviewer, decide
from clir.store.tables.documents import collections
from clir.text.languages import Pair
from clir.translation import cache

JA_EN = Pair("ja", "en")
TITLE = "買収計画"


@pytest.fixture
def outsider(app):
    return Reviewer("ana", {ensure_collection(app.db, "default")})


def add_private_document(app):
    numbers = app.add([{"title": TITLE, "text": "議事録。", "lang": "ja"}], "board")
    with app.db.write() as connection:
        connection.execute(collections.update().where(collections.c.name == "board").values(private=True))
    add_summaries(app, numbers)


def shown_title(app):
    return app.search("議事録", lang="ja", reading="en", translate=False).hits[0].translated.title


def typed(app):
    return app.translator.translate([TITLE], JA_EN, kind="query")[0]


@pytest.mark.parametrize("typed_first", [False, True])
def test_the_query_is_in_the_queue_and_is_reviewed_apart_from_the_title(setup, app, outsider, typed_first):
    if typed_first:
        typed(app)
    add_private_document(app)
    query, title = typed(app), shown_title(app)
    assert [(item.row.id, item.row.kind) for item in queue.page(app.db, queue.Filter(), outsider.visible)] == [
        (query.id, "query")
    ]
    decide(app, outsider, Decision(query.id, 0, "approve", "walrus plan"))
    assert (typed(app).text, shown_title(app)) == ("walrus plan", title)


def test_a_missed_query_opens_for_review(app, outsider):
    add_private_document(app)
    with app.db.write() as connection:
        number = cache.ensure(connection, JA_EN, TITLE, "query")
    assert open_case(app, outsider, number).row.text == ""


def test_an_import_reaches_the_title_only_for_those_who_may_see_it(app, outsider):
    add_private_document(app)
    for reviewer, text in ((outsider, "walrus plan"), (Reviewer("chair"), "takeover plan")):
        file = io.BytesIO(f"{TITLE}\t{text}\n".encode())
        assert memory.import_memory(app, reviewer, file, "memory.tsv", JA_EN, pytest.fail) == 1
    assert (typed(app).text, shown_title(app)) == ("walrus plan", "takeover plan")

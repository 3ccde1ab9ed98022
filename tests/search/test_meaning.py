"""Searching with the real encoder, which is downloaded once."""

import numpy as np
import pytest

from clir import Clir
from clir.documents.vectors import add_vectors
from clir.search.searcher import NO_ENCODER
from clir.settings.core import CoreSettings

MODEL = CoreSettings.model_fields["encoder"].default
TEXTS = {
    "dog": ("en", "The dog sleeps in the garden."),
    "river": ("en", "We sat on the bank of the river and watched the water."),
    "money": ("en", "The bank raised the interest on my savings account."),
    "insurance": ("de", "Die Krankenversicherung zahlt den Arzt."),
    "weather": ("ru", "Завтра будет дождь и сильный ветер."),
}


@pytest.fixture
def app(home):
    app = Clir(home, encoder=MODEL, offline=False)
    add_vectors(app, app.add({"id": key, "lang": lang, "text": text} for key, (lang, text) in TEXTS.items()))
    return app


def found(app, query, **options):
    return [hit.id for hit in app.search(query, **options).hits]


def test_translations_lie_close(app):
    cat, neko, stocks = app.encoder.encode(
        ["The cat sits on the mat", "猫がマットの上に座っている", "Stock prices fell"]
    )
    assert cat @ neko > 0.8 > 0.2 > cat @ stocks
    assert np.linalg.norm(cat) == pytest.approx(1, abs=1e-4)


def test_languages_without_a_dictionary_find_each_other(app):
    expected = {"собака": "dog", "le chien": "dog", "insurance": "insurance", "rain": "weather", "كلب": "dog"}
    assert {query: found(app, query)[0] for query in expected} == expected


def test_made_up_words_find_nothing(app):
    assert found(app, "xqzvk wplmn") == []


def test_meaning_orders_documents_with_the_same_words(app):
    assert found(app, "bank loan mortgage")[0] == "money"
    assert found(app, "bank stream shore")[0] == "river"


def test_a_document_without_vectors_is_not_buried(app):
    app.add([{"id": "new", "lang": "en", "text": "The bank gave me a loan for a mortgage."}])
    assert found(app, "bank loan mortgage")[0] == "new"


def test_another_model_never_reads_these_vectors(app, home):
    other = Clir(home, encoder="sentence-transformers/all-MiniLM-L6-v2", offline=False)
    other.prepare_encoder()
    (hit,) = other.search("dog", explain=True).hits
    assert hit.explanation["cosine"] is None
    add_vectors(other, [hit.number])
    assert other.search("dog", explain=True).hits[0].explanation["cosine"] is not None


def test_without_the_model_search_works_and_says_so(home):
    app = Clir(home, encoder="nobody/no-such-model")
    app.add([{"id": "dog", "text": "犬が寝ている。"}])
    results = app.search("dog")
    assert (results.total, results.notices) == (1, [NO_ENCODER])

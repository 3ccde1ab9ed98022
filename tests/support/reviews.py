import pytest
import sqlalchemy as sa

from clir.documents.adding import add
from clir.documents.model import Document
from clir.search.index.updates import translations_changed
from clir.store.tables.documents import document_translations
from clir.store.tables.translations import translations
from clir.text.languages import Pair
from clir.translation import cache
from clir.translation.model import Option, Translation


@pytest.fixture
def machine_translation(app):
    """Store what a machine might have made, and return its id. A title gets a document in `collection`."""

    def store(source, text, *, kind="title", collection="default", confidence=0.5, seen=0, others=(), pair="ja-en"):
        pair = Pair.parse(pair)
        options = (Option("neural", text), *(Option(*other) for other in others))
        made = Translation(source, text, "neural", confidence, "B", "it agrees most with the others", options)
        with app.db.write() as connection:
            cache.save(connection, [cache.Fresh(made, "", "", None)], pair, kind)
            number = cache.find(connection, [source], pair)[source].id
            cache.mark_seen(connection, [number] * seen)
        if kind == "title":
            document = Document(id=source, title=source, text=f"{source}。", lang=pair.source)
            link = {"document_id": add(app, [document], collection)[0], "lang": pair.target, "part": "title"}
            with app.db.write() as connection:
                connection.execute(document_translations.insert().values(**link, translation_id=number))
            translations_changed(app, [number])
        return number

    return store


@pytest.fixture
def translation_row(app):
    def read(number):
        with app.db.read() as connection:
            return connection.execute(sa.select(translations).where(translations.c.id == number)).one()

    return read

import threading

import pytest
from werkzeug.serving import make_server

SHELF = [
    {"id": "refunds", "title": "返金について", "text": "返金は7日以内です。領収書が必要です。", "date": "2025-02-10"},
    {
        "id": "fridge",
        "title": "中古の冷蔵庫",
        "text": "中古の冷蔵庫を販売します。配送は無料です。",
        "date": "2023-05-01",
    },
    {"id": "cherry", "title": "吉野山の桜", "text": "吉野山には桜が多いです。春に花が咲きます。", "date": "2024-03-20"},
    {"id": "coffee", "title": "喫茶店", "text": "コーヒーと紅茶があります。", "category": "food"},
    {"id": "tickets", "title": "Refunds for tickets", "text": "We refund a cancelled ticket.", "date": "2024-06-01"},
    {"id": "capital", "title": "Cherry trees", "text": "Cherry trees flower in spring in the capital."},
    {"id": "fromage", "title": "Le fromage", "text": "Le camembert est un fromage de Normandie.", "lang": "fr"},
]


@pytest.fixture
def shelf(app):
    """A few documents, as their row numbers by id."""
    return dict(zip((document["id"] for document in SHELF), app.add(SHELF), strict=True))


@pytest.fixture
def web(app):
    from webapp.app import create_app

    flask_app = create_app(app)
    yield flask_app
    flask_app.extensions["desk"].notes.flush()


@pytest.fixture
def visitor(web):
    return web.test_client()


@pytest.fixture
def portal_url(web):
    server = make_server("127.0.0.1", 0, web, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()

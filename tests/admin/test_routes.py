"""A walk over the application's own list of routes, so that a new one is closed unless it is named here."""

import pytest

from webapp.app import create_app

FOR_EVERYONE = {"access.login", "access.logout", "access.setup"}
OWN_ACCOUNT = {"access.change_password", "access.change_tokens"}
PART_OF_SEARCHING = {"portal.translate", "portal.suggest", "api.translate", "api.suggest_translation"}
REVIEWERS_PATHS = ("review", "approve", "undo", "history", "blind", "memory", "glossary", "missed")


def guarded_routes(flask_app):
    urls = flask_app.url_map.bind("localhost")
    for rule in flask_app.url_map.iter_rules():
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            if (method != "GET" or rule.rule.startswith(("/admin", "/api/jobs"))) and rule.endpoint not in FOR_EVERYONE:
                yield rule.endpoint, method, urls.build(rule.endpoint, dict.fromkeys(rule.arguments, 1), method)


def needed_role(endpoint, path):
    if endpoint in PART_OF_SEARCHING:
        return "visitor"
    if endpoint in OWN_ACCOUNT:
        return "searcher"
    is_review = path == "/admin/" or path.startswith(tuple(f"/admin/{name}" for name in REVIEWERS_PATHS))
    return "reviewer" if is_review else "admin"


@pytest.mark.parametrize(
    ("host", "role", "admitted"),
    [
        ("0.0.0.0", None, set()),
        ("127.0.0.1", None, {"visitor"}),
        ("127.0.0.1", "searcher", {"visitor", "searcher"}),
        ("127.0.0.1", "reviewer", {"visitor", "searcher", "reviewer"}),
        ("127.0.0.1", "admin", {"visitor", "searcher", "reviewer", "admin"}),
    ],
)
def test_every_admin_and_write_route_is_closed_to_lesser_roles(app, log_in, host, role, admitted):
    flask_app = create_app(app, host)
    client = log_in(flask_app.test_client(), role) if role else flask_app.test_client()
    routes = list(guarded_routes(flask_app))
    assert len(routes) > 25
    for endpoint, method, path in routes:
        reply = client.open(path, method=method)
        closed = reply.status_code in (401, 403) or (reply.location or "").startswith("/login")
        assert closed == (needed_role(endpoint, path) not in admitted), (method, path, reply.status)
        assert reply.status_code < 500, (method, path)

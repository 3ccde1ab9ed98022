import re

import pytest

from webapp.access import accounts, tokens

PASSWORD = "correct horse"


@pytest.fixture
def account(app, monkeypatch):
    """`account(role)` makes an account named after its role, unless it has a name of its own."""
    hashed = accounts.generate_password_hash
    monkeypatch.setattr(accounts, "generate_password_hash", lambda password: hashed(password, "pbkdf2:sha256:1"))

    def make(role, name=None):
        known = {one.name: one for one in accounts.everyone(app.db)}
        return known.get(name or role) or accounts.add(app.db, name or role, PASSWORD, role)

    return make


@pytest.fixture
def api_token(app, account):
    return lambda role, name=None: tokens.create(app.db, account(role, name), "tests")


@pytest.fixture
def log_in(account):
    """Log a Flask test client in through the form. Its later requests carry the CSRF token."""

    def csrf_token(client, path):
        return re.search(r'name="csrf_token" value="([^"]+)"', client.get(path).text)[1]

    def run(client, role, name=None):
        form = {"name": account(role, name).name, "password": PASSWORD, "csrf_token": csrf_token(client, "/login")}
        assert client.post("/login", data=form).status_code == 303
        client.environ_base["HTTP_X_CSRFTOKEN"] = csrf_token(client, "/account")
        return client

    return run

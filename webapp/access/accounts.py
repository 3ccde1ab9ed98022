"""Accounts and their passwords."""

from __future__ import annotations

import hashlib
import re
import secrets
import time
import unicodedata
from typing import Any, NamedTuple

import sqlalchemy as sa
from werkzeug.security import check_password_hash, generate_password_hash

from clir.errors import ClirError, NotFoundError
from clir.store import state
from clir.store.database import Database, upsert
from clir.store.tables.accounts import accounts, login_attempts, tokens
from clir.store.tables.state import state as shared
from clir.text.normalise import normalise

ROLES = ("searcher", "reviewer", "admin")
"""Each may do all that the one before may."""
SHORTEST_PASSWORD = 8
MOST_ATTEMPTS = 10
ATTEMPT_SECONDS = 600

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_SETUP = "setup_link"


class ThrottledError(ClirError):
    """Too many wrong passwords were tried for a name."""


class Account(NamedTuple):
    id: int
    name: str
    role: str


COLUMNS = (accounts.c.id, accounts.c.name, accounts.c.role)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _plain(name: str) -> str:
    """A name is the same in any case or width. One that no account can have comes out empty."""
    name = normalise(name.strip())
    return name if _NAME.fullmatch(name) else ""


def _typed(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise ClirError(f"a password has at least {SHORTEST_PASSWORD} characters")
    return generate_password_hash(_typed(password))


def _checked_role(role: str) -> str:
    if role not in ROLES:
        raise ClirError(f"a role is one of {', '.join(ROLES)}")
    return role


def everyone(db: Database) -> list[Account]:
    with db.read() as connection:
        return [Account(*row) for row in connection.execute(sa.select(*COLUMNS).order_by(accounts.c.name))]


def named(connection: sa.Connection, name: str) -> Account:
    row = connection.execute(sa.select(*COLUMNS).where(accounts.c.name == _plain(name))).first()
    if row is None:
        raise NotFoundError(f"there is no account named {name}")
    return Account(*row)


def _new_row(name: str, password: str, role: str) -> dict[str, Any]:
    if not _plain(name):
        raise ClirError("a name has up to 64 letters, digits and . @ + - _ signs, and no spaces")
    return {"name": _plain(name), "role": _checked_role(role), "password_hash": _hashed(password)}


def _insert(connection: sa.Connection, row: dict[str, Any]) -> Account:
    insert = upsert(connection, accounts).values(row).on_conflict_do_nothing().returning(*COLUMNS)
    if (added := connection.execute(insert).first()) is None:
        raise ClirError(f"there is already an account named {row['name']}")
    if row["role"] == "admin":
        state.put(connection, _SETUP, "")
    return Account(*added)


def add(db: Database, name: str, password: str, role: str) -> Account:
    row = _new_row(name, password, role)
    with db.write() as connection:
        return _insert(connection, row)


def set_password(db: Database, name: str, password: str) -> None:
    """This ends the account's sessions and any lock-out. Its API tokens go on working."""
    hashed = _hashed(password)
    with db.write() as connection:
        account = named(connection, name)
        connection.execute(accounts.update().where(accounts.c.id == account.id).values(password_hash=hashed))
        connection.execute(tokens.delete().where(tokens.c.account_id == account.id, tokens.c.expires.is_not(None)))
        connection.execute(login_attempts.delete().where(login_attempts.c.digest == digest(account.name)))


def set_role(db: Database, name: str, role: str) -> None:
    with db.write() as connection:
        mine = accounts.c.id == named(connection, name).id
        connection.execute(accounts.update().where(mine).values(role=_checked_role(role)))
        if role == "admin":
            state.put(connection, _SETUP, "")


def remove(db: Database, name: str) -> None:
    with db.write() as connection:
        connection.execute(accounts.delete().where(accounts.c.id == named(connection, name).id))


def authenticate(db: Database, name: str, password: str) -> Account | None:
    """An unknown name takes as long, and is throttled alike, so that neither tells which names exist."""
    name, now = _plain(name), time.time()
    with db.write() as connection:  # counted before it is checked, or parallel guesses would all get in
        connection.execute(login_attempts.delete().where(login_attempts.c.expires < now))
        insert = upsert(connection, login_attempts).values(digest=digest(name), count=1, expires=now + ATTEMPT_SECONDS)
        counted = insert.on_conflict_do_update(index_elements=["digest"], set_={"count": login_attempts.c.count + 1})
        attempts = connection.execute(counted.returning(login_attempts.c.count)).scalar_one()
        row = connection.execute(accounts.select().where(accounts.c.name == name)).first()
    if attempts > MOST_ATTEMPTS:
        raise ThrottledError
    if row is None:
        generate_password_hash(password)
        return None
    if not check_password_hash(row.password_hash, _typed(password)):
        return None
    with db.write() as connection:
        connection.execute(login_attempts.delete().where(login_attempts.c.digest == digest(name)))
    return Account(row.id, row.name, row.role)


def setup_path(db: Database) -> str | None:
    """While there is no admin, a new link that creates one. It replaces any earlier link."""
    token = secrets.token_urlsafe(24)
    with db.write() as connection:
        if connection.scalar(sa.select(accounts.c.id).where(accounts.c.role == "admin").limit(1)):
            return None
        state.put(connection, _SETUP, digest(token))
    return f"/setup/{token}"


def is_setup_token(db: Database, token: str) -> bool:
    with db.read() as connection:
        return state.get(connection, _SETUP) == digest(token)


def set_up(db: Database, token: str, name: str, password: str) -> Account:
    row = _new_row(name, password, "admin")
    with db.write() as connection:
        unused = sa.and_(shared.c.name == _SETUP, shared.c.value == digest(token))
        if not connection.execute(shared.delete().where(unused)).rowcount:
            raise NotFoundError("this set-up link has been used")
        return _insert(connection, row)

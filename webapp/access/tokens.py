"""Secrets that stand for an account: browsers' sessions and API tokens. Only their hashes are stored."""

from __future__ import annotations

import secrets
import time
from typing import NamedTuple

import sqlalchemy as sa

from clir.errors import ClirError, NotFoundError
from clir.store.database import Database
from clir.store.tables.accounts import accounts, tokens
from webapp.access.accounts import COLUMNS, Account, digest

MOST_TOKENS = 100
_LONGEST_LABEL = 100
_OWNER = (
    sa.select(*COLUMNS, tokens.c.expires).join_from(tokens, accounts).where(tokens.c.digest == sa.bindparam("digest"))
)


class ApiToken(NamedTuple):
    id: int
    label: str
    created: float


def _issue(db: Database, account: Account, label: str, expires: float | None) -> str:
    secret = "clir_" + secrets.token_urlsafe(32)
    row = {"digest": digest(secret), "account_id": account.id, "label": label, "created": time.time()}
    with db.write() as connection:
        connection.execute(tokens.delete().where(tokens.c.expires < time.time()))
        connection.execute(tokens.insert().values(**row, expires=expires))
    return secret


def start_session(db: Database, account: Account, days: int) -> str:
    return _issue(db, account, "", time.time() + days * 86400)


def end_session(db: Database, secret: str) -> None:
    with db.write() as connection:
        connection.execute(tokens.delete().where(tokens.c.digest == digest(secret), tokens.c.expires.is_not(None)))


def create(db: Database, account: Account, label: str) -> str:
    if len(label) > _LONGEST_LABEL or not label.replace("\u3000", " ").isprintable():
        raise ClirError(f"a token's label is one line of up to {_LONGEST_LABEL} characters")
    if len(of(db, account)) >= MOST_TOKENS:
        raise ClirError(f"an account has at most {MOST_TOKENS} tokens: revoke one first")
    return _issue(db, account, label, None)


def of(db: Database, account: Account) -> list[ApiToken]:
    mine = sa.and_(tokens.c.account_id == account.id, tokens.c.expires.is_(None))
    with db.read() as connection:
        rows = connection.execute(sa.select(tokens.c.id, tokens.c.label, tokens.c.created).where(mine))
        return sorted(ApiToken(*row) for row in rows)


def revoke(db: Database, account: Account, token_id: int) -> None:
    if token_id not in (token.id for token in of(db, account)):
        raise NotFoundError(f"{account.name} has no token {token_id}")
    with db.write() as connection:
        connection.execute(tokens.delete().where(tokens.c.id == token_id))


def owner(db: Database, secret: str) -> Account | None:
    with db.read() as connection:
        row = connection.execute(_OWNER, {"digest": digest(secret)}).first()
    return Account(*row[:3]) if row and (row.expires is None or row.expires > time.time()) else None

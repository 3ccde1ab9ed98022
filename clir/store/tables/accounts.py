"""Accounts, and what they may see. Times are seconds since the epoch."""

from sqlalchemy import Column, Float, ForeignKey, Integer, String, Table

from clir.store.tables import documents, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("role", String, nullable=False),
    Column("password_hash", String, nullable=False),
    sqlite_autoincrement=True,
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", String, nullable=False, unique=True),
    Column("account_id", Integer, ForeignKey("accounts.id", ondelete="CASCADE"), nullable=False),
    Column("label", String, nullable=False),
    Column("created", Float, nullable=False),
    Column("expires", Float),  # set for a browser's session, and null for an API token
    sqlite_autoincrement=True,
)

login_attempts = Table(
    "login_attempts",
    metadata,
    Column("digest", String, primary_key=True),  # of the name tried
    Column("count", Integer, nullable=False),
    Column("expires", Float, nullable=False),
)

collection_members = Table(
    "collection_members",
    metadata,
    Column("collection_id", Integer, ForeignKey(documents.collections.c.id, ondelete="CASCADE"), primary_key=True),
    Column("account_id", Integer, ForeignKey("accounts.id", ondelete="CASCADE"), primary_key=True),
)

"""Transactions that must not overlap."""

import zlib

import sqlalchemy as sa


def take_turn(connection: sa.Connection, name: str) -> None:
    """Wait for every other transaction that has called this with `name`. SQLite's writers take turns already."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))

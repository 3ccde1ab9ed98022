"""Connections to SQLite or PostgreSQL, with the schema brought up to date."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
import sqlalchemy as sa
from filelock import FileLock, Timeout
from sqlalchemy.dialects import sqlite

from clir.errors import ClirError, UnavailableError, follows_interrupt

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 120


class Database:
    def __init__(self, url: str) -> None:
        try:
            parsed = sa.make_url(url.replace("postgres://", "postgresql://", 1))
        except (sa.exc.ArgumentError, ValueError):
            raise ClirError("setting database_url: not a database URL") from None
        if parsed.get_backend_name() not in ("sqlite", "postgresql"):
            raise ClirError("setting database_url: use a sqlite:// or postgresql:// URL")
        self.embedded = parsed.get_backend_name() == "sqlite"
        if not (self.embedded or find_spec("psycopg")):
            raise ClirError("PostgreSQL needs an extra: run `pip install '.[postgres]'` in clir's source folder")
        self.engine = sa.create_engine(
            parsed if self.embedded else parsed.set(drivername="postgresql+psycopg"),
            connect_args={"timeout": _BUSY_SECONDS} if self.embedded else {"connect_timeout": 5},
            pool_pre_ping=not self.embedded,
            max_overflow=40,
            hide_parameters=True,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
        )
        if self.embedded:
            sa.event.listen(self.engine, "connect", _configure_sqlite)
        self._migrate()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sa.exc.SQLAlchemyError as error:
            if follows_interrupt(error):
                raise KeyboardInterrupt from None
            if outage := _outage(error):
                raise UnavailableError(outage) from error
            raise

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction. On SQLite it holds the only write lock from the start, so keep it short."""
        with self.read() as connection, connection.begin():
            if self.embedded:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[bool]:
        """One holder among all processes that share this database; a holder's death frees it. Yields whether held."""
        if self.embedded:
            lock = FileLock(f"{self.engine.url.database}.{name}.lock")
            with suppress(Timeout):
                lock.acquire(blocking=wait)
            try:
                yield lock.is_locked
            finally:
                lock.release()
        else:
            take = sa.func.pg_advisory_xact_lock if wait else sa.func.pg_try_advisory_xact_lock
            with self.write() as connection:
                yield connection.scalar(sa.select(take(zlib.crc32(name.encode())))) is not False

    def _migrate(self) -> None:
        known = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.read() as connection:
            exists = sa.inspect(connection).has_table("alembic_version")
            current = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if exists else None
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise ClirError(f"the database was written by a newer clir (schema {current}): upgrade clir")
        from alembic import command
        from alembic.config import Config

        with self.lock("schema"), self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _outage(error: sa.exc.SQLAlchemyError) -> str | None:
    if isinstance(error, sa.exc.OperationalError):
        return f"the database is unavailable: {str(error.orig).splitlines()[0]}"
    if isinstance(error, sa.exc.TimeoutError):
        return "the database is unavailable: all connections are busy"
    if isinstance(error, sa.exc.DatabaseError) and type(error.orig) is sqlite3.DatabaseError:
        return f"the database is damaged ({error.orig}): `clir restore` a backup"
    return None


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None
    for pragma in ("page_size=16384", "journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def upsert(connection: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`, on either database."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # slow to import

    return postgresql.insert(table)

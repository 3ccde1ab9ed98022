"""A backup is a zip file with a member of JSON Lines for each table, so that it moves between SQLite and PostgreSQL."""

from __future__ import annotations

import base64
import tempfile
import tomllib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
import sqlalchemy as sa
from more_itertools import constrained_batches

from clir.errors import ClirError
from clir.search.index import generations, word_lists
from clir.search.index.records import index_name
from clir.store import state
from clir.store.tables import whole_schema

if TYPE_CHECKING:
    from clir.app import Clir

_MANIFEST, _SETTINGS = "clir-backup.json", "clir.toml"
_PASSING = {"jobs", "chunks", "job_problems", "leases", "index_changes", "login_attempts"}
"""Tables that are left out. A document knows which stages it is due for, so the next worker does what was queued."""
_INCIDENTAL = _PASSING | {"state", "tokens", "missed_queries", "engine_usage"}
"""Tables whose rows do not mean that an installation is in use."""
_RENUMBERED = {"term_counts", "word_lists"}
"""Running processes remember these rows by id, so a restored one must not take an old id."""
_BATCH_BYTES = 4_000_000


def _tables() -> list[sa.Table]:
    return [table for table in whole_schema().sorted_tables if table.name not in _PASSING]


def _schema(connection: sa.Connection) -> str:
    return str(connection.scalar(sa.text("SELECT version_num FROM alembic_version")))


def back_up(app: Clir, file: Path) -> dict[str, int]:
    """One consistent moment. The file appears only when it is whole, and only its owner may read it."""
    if not file.parent.is_dir():
        raise ClirError(f"no such folder: {file.parent}")
    if file.is_file() and file.stat().st_size and not _is_backup(file):
        raise ClirError(f"{file} exists and is not a backup: choose another name")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".clir-") as scratch, app.db.read() as connection:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        snapshot = "BEGIN" if app.db.embedded else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        connection.exec_driver_sql(snapshot)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            rows = {str(table.name): _dump(connection, table, archive) for table in _tables()}
            archive.writestr(_MANIFEST, orjson.dumps({"schema": _schema(connection), "rows": rows}))
            if (settings := app.settings.home / _SETTINGS).exists():
                archive.writestr(_SETTINGS, settings.read_bytes())
        draft.replace(file)
    return rows


def _is_backup(file: Path) -> bool:
    return zipfile.is_zipfile(file) and zipfile.Path(file, _MANIFEST).exists()


def _dump(connection: sa.Connection, table: sa.Table, archive: zipfile.ZipFile) -> int:
    names, count = [str(column.name) for column in table.c], 0
    everything = table.select().order_by(*table.primary_key)
    with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as member:
        for rows in connection.execute(everything.execution_options(yield_per=_rows_at_once(table))).partitions():
            lines = (orjson.dumps(dict(zip(names, row, strict=True)), _text, orjson.OPT_APPEND_NEWLINE) for row in rows)
            member.write(b"".join(lines))
            count += len(rows)
    return count


def _rows_at_once(table: sa.Table) -> int:
    return 1 if table.name in {"blobs", *_RENUMBERED} else 100


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    damage = zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, sa.exc.IntegrityError
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except damage as error:
        cause = str(error).partition("\n")[0][:100]
        raise ClirError(f"{file} is damaged, or is not a backup ({cause}); nothing was changed") from error


def restore(app: Clir, file: Path, replace: bool = False) -> dict[str, int]:
    """All or nothing. The index is left to be rebuilt."""
    with _opened(file) as archive, app.db.lock("index"), app.db.write() as connection:
        manifest = orjson.loads(archive.read(_MANIFEST))
        if manifest["schema"] > _schema(connection):
            raise ClirError(f"{file} was written by a newer clir (schema {manifest['schema']}): upgrade clir")
        tables = whole_schema().sorted_tables
        in_use = any(connection.scalar(sa.exists(t).select()) for t in tables if t.name not in _INCIDENTAL)
        if in_use and not replace:
            raise ClirError("this installation is not empty: add --replace to overwrite it")
        for table in reversed(tables):
            if table.name != "leases":
                connection.execute(table.delete())
        for table in _tables():
            if table.name in manifest["rows"]:
                _load(connection, table, archive)
        _forget_index(connection)
    return dict(manifest["rows"])


def _load(connection: sa.Connection, table: sa.Table, archive: zipfile.ZipFile) -> None:
    binary = [column.name for column in table.c if isinstance(column.type, sa.LargeBinary)]
    with archive.open(f"{table.name}.jsonl") as member:
        for lines in constrained_batches(member, _BATCH_BYTES, max_count=2000, strict=False):
            rows: list[dict[str, Any]] = list(map(orjson.loads, lines))
            for row in rows:
                row.update({name: base64.b64decode(row[name]) for name in binary if row[name] is not None})
                if table.name in _RENUMBERED:
                    del row["id"]
            connection.execute(table.insert(), rows)
    if (number := table.autoincrement_column) is not None and connection.dialect.name == "postgresql":
        sequence = sa.func.pg_get_serial_sequence(table.name, number.name)
        highest = sa.func.greatest(sa.func.max(number), sa.func.nextval(sequence))
        connection.execute(sa.select(sa.func.setval(sequence, highest)))


def _forget_index(connection: sa.Connection) -> None:
    """Until the rebuild ends, searches say that the index is missing. If it dies, a worker does it again."""
    for name in (generations.PLACE, generations.FACETS, generations.NEXT, "caught up"):
        state.put(connection, name, "")
    for name in (generations.CURRENT, word_lists.REMOVED, "words", "vocabulary"):
        state.revise(connection, name)
    state.put(connection, generations.WRITTEN, index_name(state.get(connection, generations.CURRENT), "unbuilt"))


def restore_settings(app: Clir, file: Path) -> Path | None:
    """Settings that name servers, or that would overwrite others, are put aside. Returns where."""
    with _opened(file) as archive:
        if _SETTINGS not in archive.namelist():
            return None
        written = archive.read(_SETTINGS)
        names_servers = any(name.endswith("_url") for name in tomllib.loads(written.decode("utf-8-sig")))
    own = app.settings.home / _SETTINGS
    if own.exists() and own.read_bytes() == written:
        return None
    target = own.with_name("clir.restored.toml") if own.exists() or names_servers else own
    target.touch(0o600)
    target.write_bytes(written)
    return None if target == own else target

"""Files kept in the database so that every host can have them, and cached on each host by their hash."""

from __future__ import annotations

import hashlib
import tempfile
from pathlib import Path

import sqlalchemy as sa

from clir.errors import NotFoundError
from clir.store.database import Database, upsert
from clir.store.tables.state import blobs

_PART_BYTES = 16 * 2**20


def put(connection: sa.Connection, file: Path) -> str:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        stream.seek(0)
        for part, data in enumerate(iter(lambda: stream.read(_PART_BYTES), b"")):
            insert = upsert(connection, blobs).on_conflict_do_nothing()
            connection.execute(insert, {"digest": digest, "part": part, "data": data})
    return digest


def fetch(db: Database, digest: str, folder: Path) -> Path:
    """The file's path on this host."""
    path = folder / digest
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    mine = blobs.c.digest == digest
    with db.read() as connection, tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch) / digest
        with draft.open("w+b") as stream:
            for part in connection.scalars(sa.select(blobs.c.part).where(mine).order_by(blobs.c.part)).all():
                stream.write(connection.scalar(sa.select(blobs.c.data).where(mine, blobs.c.part == part)) or b"")
            stream.seek(0)
            if hashlib.file_digest(stream, "sha256").hexdigest() != digest:
                raise NotFoundError(f"stored file {digest[:12]} is no longer in the database")
        draft.replace(path)
    return path


def delete(connection: sa.Connection, digest: str) -> None:
    connection.execute(blobs.delete().where(blobs.c.digest == digest))

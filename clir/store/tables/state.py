"""Small shared values, and files that every host needs."""

from sqlalchemy import Column, Integer, LargeBinary, String, Table, Text

from clir.store.tables import metadata

state = Table(
    "state",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", Text, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    Column("digest", String, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)

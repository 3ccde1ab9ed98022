"""The glossary, and the operator's own dictionaries."""

from sqlalchemy import Column, Float, ForeignKey, Index, Integer, String, Table, Text, UniqueConstraint

from clir.store.tables import Id, metadata

glossary = Table(
    "glossary",
    metadata,
    Column("id", Id, primary_key=True),
    Column("source_lang", String, nullable=False),
    Column("target_lang", String, nullable=False),
    Column("slot", String, nullable=False),  # a term replaces the one that has its slot
    Column("kind", String, nullable=False),
    Column("source", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("shapes", Text, nullable=False, server_default=""),  # see clir.lexicon.terms.stored_shapes
    UniqueConstraint("source_lang", "target_lang", "slot"),
    sqlite_autoincrement=True,
)

dictionaries = Table(
    "dictionaries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False),
    Column("source_lang", String, nullable=False),
    Column("target_lang", String, nullable=False),
    Column("entries", Integer),  # null until the import is complete
    sqlite_autoincrement=True,
)

dictionary_entries = Table(
    "dictionary_entries",
    metadata,
    Column("id", Id, primary_key=True),
    Column("dictionary_id", Integer, ForeignKey("dictionaries.id"), nullable=False),
    Column("source", Text, nullable=False),
    Column("source_key", String, nullable=False),
    Column("target", Text, nullable=False),
    Column("target_key", String, nullable=False),
    Column("weight", Float, nullable=False),
    Index(None, "dictionary_id", "source_key"),
    Index(None, "dictionary_id", "target_key"),
)

"""Parallel text, and the models trained on it. A pair is stored with its languages in alphabetical order."""

from sqlalchemy import BigInteger, Column, Float, ForeignKey, Integer, String, Table, Text, UniqueConstraint

from clir.store.tables import Id, metadata

corpora = Table(
    "corpora",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("pair", String, nullable=False),
    Column("name", String, nullable=False),
    UniqueConstraint("pair", "name"),
    sqlite_autoincrement=True,
)

sentence_pairs = Table(
    "sentence_pairs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("corpus_id", Integer, ForeignKey("corpora.id", ondelete="CASCADE"), nullable=False),
    Column("digest", BigInteger, nullable=False),
    Column("source", Text, nullable=False),
    Column("target", Text, nullable=False),
    UniqueConstraint("corpus_id", "digest"),
)

trained_models = Table(
    "trained_models",
    metadata,
    Column("pair", String, primary_key=True),
    Column("part", String, primary_key=True),
    Column("digest", String, nullable=False),  # of its file among the blobs
    Column("format", String, nullable=False),
    Column("sentence_pairs", Integer, nullable=False),
    Column("trained_at", Float, nullable=False),
)

"""Translations, and the engines that make them. Times are seconds since the epoch."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from clir.store.tables import Id, metadata

translations = Table(
    "translations",
    metadata,
    Column("id", Id, primary_key=True),
    Column("pair", String, nullable=False),
    Column("digest", String, nullable=False),  # of the source; see clir.translation.cache._keys
    Column("kind", String, nullable=False),  # query, text, title, summary or sentence
    Column("source", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("engine", String, nullable=False),
    Column("state", String, nullable=False, default="machine"),  # or approved, or rejected
    Column("reason", Text, nullable=False, default=""),
    Column("confidence", Float, nullable=False, default=0.0),
    Column("rank", String, nullable=False, default="D"),
    Column("candidates", JSON, nullable=False, default=()),  # the fields of clir.translation.model.Option
    Column("refused", JSON(none_as_null=True)),  # earlier texts that a reviewer rejected
    Column("version", String, nullable=False, default=""),  # a word for each engine that had its say
    Column("glossary", String, nullable=False, default=""),  # a digest of the entries that touch the source
    Column("edits", Integer, nullable=False, default=0),  # every writer raises it, and names the value that it read
    Column("seen", Integer, nullable=False, default=0),
    Column("priority", Float, nullable=False, default=0.0),  # (seen + 1) * (1 - confidence)
    Column("created", Float, nullable=False),
    Column("updated", Float, nullable=False),
    Index(None, "digest", "pair", unique=True),
    Index(None, "state", "priority", "id"),
    Index(None, "state", "kind", "priority", "id"),
    sqlite_autoincrement=True,
)
"""On SQLite, triggers keep the full-text table `trigrams` in step. Rebuilding this table drops them."""

translation_sentences = Table(
    "translation_sentences",
    metadata,
    Column("translation_id", Id, ForeignKey("translations.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", String, primary_key=True, index=True),
    Column("glossary", String, nullable=False),
    Column("replies", JSON, nullable=False),  # see clir.translation.sentences.Said
)

engines = Table(
    "engines",
    metadata,
    Column("name", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("position", Integer, nullable=False),
    Column("price", Float, nullable=False),  # for a million characters
    Column("budget", Id),  # characters a month
    Column("options", JSON, nullable=False),
)

engine_usage = Table(
    "engine_usage",
    metadata,
    Column("engine", String, primary_key=True),
    Column("day", String, primary_key=True),  # 2027-01-31, in UTC
    Column("characters", Id, nullable=False),
    Column("calls", Id, nullable=False),
    Column("failures", Id, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("error", Text, nullable=False),  # of the latest call; empty if it succeeded
)

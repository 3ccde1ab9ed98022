"""Reviewers' decisions, and what waits for them. Times are seconds since the epoch."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from clir.store.tables import Id, metadata
from clir.store.tables.translations import translations

reviews = Table(
    "reviews",
    metadata,
    Column("id", Id, primary_key=True),
    Column("translation_id", Id, ForeignKey("translations.id", ondelete="CASCADE"), nullable=False),
    Column("author", String, nullable=False),  # a name, which outlives its account
    Column("time", Float, nullable=False),
    Column("action", String, nullable=False),  # approve, reject, rank, dismiss, import or undo
    Column("before", JSON, nullable=False),  # the translation's text, state and rank
    Column("after", JSON, nullable=False),
    Column("edits", Integer, nullable=False),  # of the translation, afterwards
    Column("engine", String, nullable=False),  # whose translation was judged; empty if it was a person's
    Column("kept", Boolean, nullable=False),  # was it approved as it stood?
    Column("blind", Boolean, nullable=False),
    Column("undone", Boolean, nullable=False, default=False),
    Index(None, "translation_id", "id"),
    sqlite_autoincrement=True,
)

suggestions = Table(
    "suggestions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("translation_id", Id, ForeignKey("translations.id", ondelete="CASCADE"), nullable=False),
    Column("text", Text, nullable=False),
    Column("author", String, nullable=False),  # empty for an anonymous visitor
    Column("time", Float, nullable=False),
    Column("review_id", Id),  # the review that answered it; null while it is open
    Index(None, "translation_id"),
    Index(None, "review_id"),
    sqlite_autoincrement=True,
)

missed_queries = Table(
    "missed_queries",
    metadata,
    Column("digest", String, primary_key=True),
    Column("query", Text, nullable=False),
    Column("lang", String, nullable=False),
    Column("count", Integer, nullable=False),
    Column("last", Float, nullable=False),
)

# With these a page of the queue is a short walk along an index, however rare the value filtered on.
for _filter in ("pair", "engine", "rank"):
    Index(None, translations.c.state, translations.c[_filter], translations.c.priority, translations.c.id)

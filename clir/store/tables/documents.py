"""Documents, and what is derived from them for searching."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from clir.store.tables import Id, metadata

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("private", Boolean, nullable=False, server_default=false()),
    Column("web_engines", Boolean, nullable=False, server_default=false()),  # may its text leave the machine?
    sqlite_autoincrement=True,
)

documents = Table(
    "documents",
    metadata,
    Column("id", Id, primary_key=True),
    Column("collection_id", Integer, ForeignKey("collections.id"), nullable=False),
    Column("key", String, nullable=False),  # the document's own id
    Column("source", Text, nullable=False),
    Column("digest", String, nullable=False),
    Column("lang", String),  # null until detected
    # What each stage last ran with; a document is due for a stage whose signature differs.
    Column("analysed", String, nullable=False, server_default=""),
    Column("encoded", String, nullable=False, server_default=""),
    Column("summarised", String, nullable=False, server_default=""),
    Column("date", String),
    Column("title", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("summary", Text, nullable=False),  # its own, if it came with one
    Column("meta", JSON(none_as_null=True)),
    Column("pages", JSON(none_as_null=True)),
    Column("text", Text, nullable=False),
    UniqueConstraint("collection_id", "key"),
    sqlite_autoincrement=True,
)

document_translations = Table(
    "document_translations",
    metadata,
    Column("document_id", Id, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("lang", String, primary_key=True),
    Column("part", String, primary_key=True),  # title, summary, or "sentence 12"
    Column("translation_id", Id, nullable=False),
    Index(None, "translation_id"),
)

passages = Table(
    "passages",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # see clir.documents.passages
    Column("collection_id", Integer, nullable=False),
    Column("lang", String, nullable=False),
    Column("start", Integer, nullable=False),
    Column("stop", Integer, nullable=False),
    Column("terms", Text, nullable=False),
    Column("extras", Text, nullable=False),
    Column("translated", Text, nullable=False, server_default=""),
    Column("encoder", String, nullable=False, server_default=""),
    Column("vectors", LargeBinary),
    Column("words", Text, nullable=False),
)

term_counts = Table(
    "term_counts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("collection_id", Integer, nullable=False),
    Column("lang", String, nullable=False),
    Column("documents", Id, nullable=False),
    Column("passages", Id, nullable=False),
    Column("length", Id, nullable=False),
    Column("hashes", LargeBinary, nullable=False),
    Column("counts", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

word_lists = Table(
    "word_lists",
    metadata,
    Column("id", Id, primary_key=True),
    Column("lang", String, nullable=False),
    Column("encoder", String, nullable=False),  # empty until the words have vectors
    Column("terms", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("vectors", LargeBinary),
    sqlite_autoincrement=True,
)

index_changes = Table(
    "index_changes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("urgent", Boolean, nullable=False),
    Column("documents", JSON, nullable=False),
    Column("languages", JSON, nullable=False),  # whose indexes may hold old records of them
    sqlite_autoincrement=True,
)

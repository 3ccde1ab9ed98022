"""Jobs, the chunks of work that they still have to do, and who is doing them. Times are seconds since the epoch."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from clir.store.tables import Id, documents, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", String, nullable=False),  # index, catch-up, reindex or train
    Column("description", Text, nullable=False),
    Column("collection_id", Integer, ForeignKey(documents.collections.c.id, ondelete="CASCADE")),
    Column("until", String, nullable=False),  # the last stage to run
    Column("options", JSON, nullable=False),
    Column("state", String, nullable=False, default="open"),  # or done, failed, cancelled, superseded
    Column("reader", String),  # the lease of the process that is adding its documents
    Column("all_read", Boolean, nullable=False),
    Column("total", Id, nullable=False, default=0),  # documents that needed work
    Column("added", Id, nullable=False, default=0),
    Column("updated", Id, nullable=False, default=0),
    Column("unchanged", Id, nullable=False, default=0),
    Column("pruned", Id, nullable=False, default=0),
    Column("notes", JSON, nullable=False, default={}),  # by topic, so that each is said once
    Column("hindrance", Text, nullable=False, default=""),  # the outage that it is waiting out
    Column("created", Float, nullable=False),
    Column("ended", Float),
    Index(None, "state"),
    sqlite_autoincrement=True,
)

chunks = Table(
    "chunks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Integer, ForeignKey("jobs.id", ondelete="CASCADE")),  # null for what a searcher is looking at
    Column("stage", String, nullable=False),
    Column("state", String, nullable=False),  # waiting, running, held or aside; a finished chunk is deleted
    Column("priority", Integer, nullable=False),  # lowest first
    Column("size", Integer, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),  # that ended in an error or in the worker's death
    Column("not_before", Float, nullable=False, default=0.0),
    Column("worker", String),  # its lease
    Column("documents", JSON, nullable=False),
    Index(None, "state", "priority", "id"),
    Index(None, "job_id", "state", "stage", "size"),
    sqlite_autoincrement=True,
)

job_problems = Table(
    "job_problems",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Integer, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("set_aside", Boolean, nullable=False, default=False),  # by a worker, rather than refused by a reader
    Column("source", Text, nullable=False),
    Column("line", Id),
    Column("reason", Text, nullable=False),
    Index(None, "job_id", "id"),
)

leases = Table(
    "leases",
    metadata,
    Column("name", String, primary_key=True),
    Column("host", String, nullable=False),
    Column("role", String, nullable=False),  # bulk, queries, reader, or "job 7" for a worker that does only that
    Column("expires", Float, nullable=False),
)

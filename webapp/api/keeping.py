"""Adding and deleting documents, and following the jobs that index them."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from clir.documents import deleting, rows
from clir.documents.model import Document
from clir.errors import ClirError
from indexer import jobs, submit
from webapp.access.visitor import clir
from webapp.api.operations import operation
from webapp.parameters import Name

MOST_DOCUMENTS = 10_000
"""In one call."""


class Documents(BaseModel, extra="forbid", use_attribute_docstrings=True):
    documents: list[dict[str, Any]] = Field(
        min_length=1, max_length=MOST_DOCUMENTS, examples=[[{"id": "7", "text": "返金は7日以内です。"}]]
    )
    """Each has `text`, and may have `id`, `title`, `lang`, `url`, `date` and `summary`. Other keys are metadata."""
    collection: Name = "default"
    until: Literal["searchable", "vectors", "summaries"] = "summaries"


@dataclass
class Accepted:
    job: int
    ids: list[str]


@operation("POST", "/documents", status=202, role="admin")
def add_documents(given: Documents) -> Accepted:
    """Add documents, replacing any with the same ids.

    If one of them is faulty, none is added.
    """
    documents: dict[str, Document] = {}
    for n, record in enumerate(given.documents):
        try:
            document = rows.document(record, source="api")
        except ClirError as error:
            raise ClirError(f"documents.{n}: {error}") from None
        if documents.setdefault(document.id, document) != document:
            raise ClirError(f"documents.{n}: an earlier document has the same id")
    job = submit.submit_documents(clir(), list(documents.values()), collection=given.collection, until=given.until)
    return Accepted(job, list(documents))


class Unwanted(BaseModel):
    id: list[Name] = Field(min_length=1, max_length=1000)
    collection: Name = "default"


@dataclass
class Deleted:
    deleted: int


@operation("DELETE", "/documents", role="admin")
def delete_documents(unwanted: Unwanted) -> Deleted:
    """Delete documents, and their translations."""
    return Deleted(deleting.delete(clir(), unwanted.collection, unwanted.id))


@dataclass
class Stage:
    name: str
    done: int
    total: int


@dataclass
class Job:
    """`over` is true once `state` will change no more. `hindrance` says what a waiting job waits for."""

    id: int
    description: str
    collection: str | None
    state: str
    over: bool
    added: int
    updated: int
    unchanged: int
    problems: int
    hindrance: str
    stages: list[Stage]

    @classmethod
    def of(cls, job: jobs.Job) -> Job:
        same = {field.name: getattr(job, field.name) for field in fields(cls)}
        return replace(cls(**same), stages=[Stage(*stage) for stage in job.stages])


class Latest(BaseModel):
    limit: int = Field(50, ge=1, le=500)


@dataclass
class Jobs:
    jobs: list[Job]


@operation("GET", "/jobs", role="admin")
def list_jobs(latest: Latest) -> Jobs:
    """The latest jobs, newest first."""
    return Jobs(list(map(Job.of, jobs.recent(clir(), limit=latest.limit))))


class Numbered(BaseModel):
    id: int = Field(ge=1, lt=2**31)


@operation("GET", "/job", role="admin")
def job(numbered: Numbered) -> Job:
    """A job's state, and its progress in each stage."""
    return Job.of(jobs.get(clir(), numbered.id))

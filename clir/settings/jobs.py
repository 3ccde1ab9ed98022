"""Bulk jobs and workers."""

from pydantic import BaseModel, Field


class JobSettings(BaseModel):
    worker_processes: int | None = Field(None, ge=1, le=256)
    """Processes that a worker runs for bulk work. Unset, it is one for each core, up to 4."""
    lease_seconds: float = Field(20, ge=1)
    """How long a worker may be silent before its work is given to another."""
    outage_seconds: float = Field(120, ge=0)
    """How long `clir index` waits out a server that is down, or a full disk, before it gives up. The job is kept."""
    job_history_days: float = Field(90, gt=0)
    """How long a finished job and its list of problems are kept."""
    translate_whole_documents: bool = False
    """Also index each whole document as the `processed` engine translates it, where that engine is trained."""

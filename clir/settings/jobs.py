"""Bulk jobs and workers."""

from pydantic import BaseModel


class JobSettings(BaseModel):
    pass

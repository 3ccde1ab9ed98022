"""Translating queries and summaries."""

from pydantic import BaseModel


class TranslationSettings(BaseModel):
    pass

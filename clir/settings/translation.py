"""Translating queries and summaries."""

import os
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from clir.settings.core import LISTED

Switches = Annotated[tuple[Literal["stop", "stem"], ...], LISTED]


class TranslationSettings(BaseModel):
    strategy: Literal["learned", "paper"] = "learned"
    """How the selector chooses among the engines' candidates."""
    process_queries: Switches = ()
    """`stop`, `stem` or both: also translate each query without its stop words, or stemmed, and search the result."""
    process_summaries: Switches = ()
    """The same two switches for titles and summaries. The result is indexed, and never shown."""
    neural_threads: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 4), ge=1)
    """Threads for a neural model, in each process. By default one for each core, up to 4."""
    neural_device: Literal["auto", "cpu"] = "auto"
    """`auto` runs neural models on a GPU if there is one that works."""
    engine_timeout: float = Field(60, gt=0)
    """Seconds to wait for a web engine's reply."""
    translation_cache_days: float = Field(30, gt=0)
    """Unreviewed translations of queries and of typed text are deleted this long after they were made."""
    translation_cache_rows: int = Field(100_000, ge=1)
    """The most such translations to keep; the oldest go first."""

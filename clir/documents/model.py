"""A document as it is handed in."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

MAX_TEXT = 10_000_000
"""Characters: about 3,000 pages."""
MAX_TITLE = 2_000
MAX_ID = 1_000
MAX_METADATA = 1_000_000
"""Bytes of JSON."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    title: str = ""
    lang: str | None = None
    """Detected when not given."""
    url: str = ""
    date: str | None = None
    """As yyyy-mm-dd."""
    summary: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    pages: tuple[int, ...] = ()
    """The offset in the text at which each page starts."""
    source: str = ""
    """The file or index that it came from."""
    line: int | None = None

"""What the pipeline gives back."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from clir.engines.base import GLOSS

Kind = Literal["query", "text", "title", "summary", "sentence"]
State = Literal["machine", "approved", "rejected"]

PASSING_KINDS = ("query", "text")
"""What visitors type. It belongs to no document, so it expires."""
PROCESSED = "processed"
"""The engine whose output is index terms, never a translation to read."""
MEMORY = "memory"
GLOSSARY = "glossary"
VERBATIM = "verbatim"
"""Names that stand where an engine's would: a reviewer's text, a glossary entry, and text with nothing to translate."""
REJECTED = "a reviewer rejected its translation"


def digest(text: str) -> str:
    """The same for texts that differ only in their spacing."""
    return hashlib.blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True)
class Option:
    """One engine's candidate, as the selector saw it."""

    engine: str
    text: str
    note: str = ""
    fault: str = ""
    """Why the checks rejected it."""
    scores: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Translation:
    source: str
    text: str
    engine: str
    confidence: float
    rank: str
    reason: str
    candidates: tuple[Option, ...] = ()
    state: State = "machine"
    id: int | None = None
    """None if it was not stored."""
    provisional: bool = False
    """An engine was late or failed, so asking again may give a better one."""
    changed: bool = False
    """This call replaced the text of a stored row, so the index must follow."""

    @property
    def reviewed(self) -> bool:
        return self.state == "approved"

    @property
    def gloss(self) -> bool:
        return self.engine == GLOSS and not self.reviewed

    @classmethod
    def from_row(cls, row: Any) -> Translation:
        options = tuple(Option(**option) for option in row.candidates)
        engine = MEMORY if row.state == "approved" else row.engine
        return cls(row.source, row.text, engine, row.confidence, row.rank, row.reason, options, row.state, row.id)


@dataclass(frozen=True, slots=True)
class Untranslated:
    source: str
    reason: str
    provisional: bool = False
    candidates: tuple[Option, ...] = ()


Outcome = Translation | Untranslated

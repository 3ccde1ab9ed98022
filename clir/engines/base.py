"""What every translation engine is."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from clir.errors import UnavailableError
from clir.text.languages import Pair

GLOSS = "gloss"
"""The engine that has no vote, and wins only when nothing else is left."""


@dataclass(frozen=True, slots=True)
class Candidate:
    engine: str
    text: str
    note: str = ""
    """What a reviewer should know about its origin, such as the example that it was adapted from."""
    score: float | None = None
    """The engine's own confidence from 0 to 1, if it has a real one."""


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    def version(self, pair: Pair) -> str | None:
        """A string that changes whenever the output might; None if the engine cannot translate this pair now."""

    def translate(self, texts: Sequence[str], pair: Pair) -> Sequence[Candidate | None]:
        """One reply for each sentence, in order; None where the engine abstains."""


class Limits(NamedTuple):
    """The most that one call may carry. An engine that has any keeps them in its attribute `limits`."""

    texts: int = 100_000
    characters: int = 10_000_000


class RefusedError(UnavailableError):
    """The engine did none of the work, so its budget is not charged."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.pause = pause
        """Seconds for which it is of no use to ask again."""


@dataclass(frozen=True, slots=True)
class Config:
    """What the operator has said about an engine."""

    name: str
    kind: str
    enabled: bool = True
    position: int = 0
    price: float = 0
    """For a million characters."""
    budget: int | None = None
    """Characters in a calendar month."""
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key_variable(self) -> str:
        return f"CLIR_{self.name.upper().replace('-', '_')}_KEY"

    @property
    def key(self) -> str:
        """Read when needed, so that no stored or printed object holds it."""
        return os.environ.get(self.key_variable, "").strip()

"""What every translation engine is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from clir.text.languages import Pair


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

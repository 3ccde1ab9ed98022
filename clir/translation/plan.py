"""What one call may use, and what it does with the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from clir.engines.base import Engine
from clir.lexicon.glossary import Snapshot
from clir.text.languages import Pair
from clir.translation.cache import Origin
from clir.translation.model import Kind
from clir.translation.routes import Route


@dataclass(frozen=True)
class Plan:
    pair: Pair
    kind: Kind
    origin: Origin
    lineup: Sequence[Route]
    """The routes whose earlier replies count."""
    routes: Sequence[Route]
    """Those of them that may be asked now."""
    gloss: Engine | None
    glossary: Snapshot
    strategy: str
    store: bool
    memory: bool
    """Whether reviewers have a say. They have none when one engine is asked for by name."""

    def terms(self, text: str) -> str:
        return self.glossary.touching(text, self.pair)

"""What goes into a selection and what comes out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from clir.engines.base import Candidate

STRATEGIES = ("learned", "paper")
RANKS = ("A", "B", "C", "D")

_RANK_FLOORS = (0.6, 0.45, 0.3, 0.0)

Contest = tuple[str, Sequence[Candidate]]
"""A source text and its candidates, in the operator's order of engines."""


class Example(NamedTuple):
    source: str
    references: Sequence[str]
    candidates: Sequence[Candidate]


def rank_of(confidence: float) -> str:
    """Sumita's four ranks: A perfect, B fair, C acceptable, D nonsense."""
    return next(rank for rank, floor in zip(RANKS, _RANK_FLOORS, strict=True) if confidence >= floor)


@dataclass(frozen=True, slots=True)
class Assessment:
    candidate: Candidate
    rejection: str | None = None
    scores: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Choice:
    winner: Candidate | None
    """None when every candidate was rejected."""
    assessments: Sequence[Assessment]
    reason: str
    confidence: float = 0.0
    """From 0 to 1: the chrF that the winner is expected to reach against a person's translation."""
    looks_poor: bool = True
    """Whether another engine is worth asking."""

    @property
    def rank(self) -> str:
        return rank_of(self.confidence)

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.winner and self.winner.text,
            "engine": self.winner and self.winner.engine,
            "reason": self.reason,
            "confidence": round(self.confidence, 3),
            "rank": self.rank,
            "candidates": [
                asdict(each.candidate)
                | {"rejection": each.rejection, "scores": {name: round(x, 3) for name, x in each.scores.items()}}
                for each in self.assessments
            ],
        }

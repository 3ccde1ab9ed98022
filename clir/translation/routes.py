"""Asking an engine: batches, its budget, a pause when it keeps failing, and the way through English."""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clir.engines.base import Candidate, Config, Engine, Limits, RefusedError
from clir.engines.kinds import NOT_FOR_QUERIES
from clir.errors import ClirError, UnavailableError
from clir.store.database import Database
from clir.text import analysis
from clir.text.languages import Pair
from clir.text.normalise import printable
from clir.translation import usage
from clir.translation.model import Kind

log = logging.getLogger(__name__)

Replies = Mapping[str, Candidate | None]

PIVOT = "en"
FAILURES_BEFORE_PAUSE = 3
FIRST_PAUSE = 30
LONGEST_PAUSE = 900
"""Seconds. The pause doubles with each further failure."""


def batches(texts: Sequence[str], limits: Limits) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (len(batch) == limits.texts or size + len(text) > limits.characters):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    if batch:
        yield batch


@dataclass(eq=False)
class Leg:
    """One engine on one pair. Its failures are counted in this process alone: keys and models differ by host."""

    db: Database
    config: Config
    engine: Engine
    web: bool
    pair: Pair
    failures: int = 0
    paused_until: float = 0
    trouble: str = ""

    @property
    def paused(self) -> bool:
        return time.monotonic() < self.paused_until

    def ask(self, texts: Sequence[str]) -> Iterator[tuple[str, Candidate | None]]:
        """What has been yielded stays good if a later batch raises UnavailableError."""
        limits = getattr(self.engine, "limits", Limits())
        if self.config.budget is not None and len(texts) > 1:  # so that the last of the budget can be used
            with self.db.read() as connection:
                room = self.config.budget - usage.spent(connection, self.config.name)
            limits = Limits(limits.texts, min(limits.characters, room))
        for batch in batches(texts, limits):
            if self.paused:
                raise UnavailableError(self.trouble)
            yield from zip(batch, self._call(batch), strict=True)

    def _call(self, batch: Sequence[str]) -> Sequence[Candidate | None]:
        name, characters = self.config.name, sum(map(len, batch))
        reserved = 0 if self.config.budget is None else characters
        if reserved and not usage.reserve(self.db, name, reserved):
            raise self._failure("its budget for this month is spent", pause=0)
        started = time.monotonic()
        try:
            replies = self.engine.translate(batch, self.pair)
            if len(replies) != len(batch):
                raise UnavailableError(f"it gave {len(replies)} replies to {len(batch)} texts")
        except Exception as error:  # no engine, a plug-in least of all, may take the others down
            cause = str(error) if isinstance(error, ClirError) else f"{type(error).__name__}: {error}"
            cause = printable(cause.replace(self.config.key, "[key]") if self.config.key else cause)
            charged, pause = (0, error.pause) if isinstance(error, RefusedError) else (characters, 0)
            usage.record(self.db, name, charged - reserved, time.monotonic() - started, cause)
            raise self._failure(cause, pause) from None
        usage.record(self.db, name, characters - reserved, time.monotonic() - started, "")
        self.failures, self.trouble = 0, ""
        return [reply and replace(reply, engine=name, text=printable(reply.text)) for reply in replies]

    def _failure(self, cause: str, pause: float) -> UnavailableError:
        self.failures += 1
        if (excess := self.failures - FAILURES_BEFORE_PAUSE) >= 0:
            pause = max(pause, min(FIRST_PAUSE * 2 ** min(excess, 10), LONGEST_PAUSE))
        self.paused_until = time.monotonic() + pause
        if (trouble := f"{self.config.name} failed: {cause}") != self.trouble:
            log.warning("Engine %s", trouble)
        self.trouble = trouble
        return UnavailableError(trouble)


@dataclass(frozen=True)
class Route:
    """One leg, or two that meet in English."""

    legs: tuple[Leg, ...]

    @cached_property
    def name(self) -> str:
        return "+".join(dict.fromkeys(leg.config.name for leg in self.legs))

    @cached_property
    def mark(self) -> str:
        """Stands for this route in a stored translation's version."""
        versions = [(leg.config.name, leg.engine.version(leg.pair)) for leg in self.legs]
        return hashlib.sha256(f"{versions}{analysis.VERSION}".encode()).hexdigest()[:8]

    @property
    def price(self) -> float:
        return sum(leg.config.price for leg in self.legs)

    @property
    def web(self) -> bool:
        return any(leg.web for leg in self.legs)

    def serves(self, kind: Kind) -> bool:
        return kind != "query" or all(leg.config.kind not in NOT_FOR_QUERIES for leg in self.legs)

    @property
    def paused(self) -> bool:
        return any(leg.paused for leg in self.legs)

    def answers(self, texts: Sequence[str]) -> tuple[Replies, str]:
        """The replies that came, and why the others did not."""
        replies: dict[str, Candidate | None] = {}
        try:
            replies.update(self._ask(texts))
        except UnavailableError as error:
            return replies, str(error)
        return replies, ""

    def _ask(self, texts: Sequence[str]) -> Iterator[tuple[str, Candidate | None]]:
        if len(self.legs) == 1:
            yield from self.legs[0].ask(texts)
            return
        english = {text: reply.text for text, reply in self.legs[0].ask(texts) if reply and reply.text}
        final = dict(self.legs[1].ask(list(dict.fromkeys(english.values()))))
        for text in texts:
            reply = final.get(english.get(text, ""))
            yield text, reply and Candidate(self.name, reply.text, f"through English: {english[text]}")


def gloss_mark(gloss: Engine | None, pair: Pair) -> str:
    """As `Route.mark`."""
    return f"gloss({gloss.version(pair) if gloss else 'off'})"


def through_english(inward: Sequence[Leg], outward: Sequence[Leg]) -> list[Route]:
    """Each engine that has both legs, or else every way that starts with the first engine into English."""
    same = [Route((first, second)) for first in inward for second in outward if first.engine is second.engine]
    mixed = [Route((first, second)) for first in inward[:1] for second in outward]
    return same or mixed

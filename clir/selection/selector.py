"""Choosing among candidates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clir.selection import paper
from clir.selection.checks import rejection
from clir.selection.choice import LAST_RESORT, Assessment, Choice, Contest
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir


class Selector:
    def __init__(self, app: Clir) -> None:
        self._app = app

    def choose(self, contests: Sequence[Contest], pair: Pair, strategy: str = "learned") -> list[Choice]:
        choices = []
        for source, candidates in contests:
            checked = [Assessment(each, rejection(source, each.text, pair)) for each in candidates]
            sound = [each.candidate for each in checked if not each.rejection]
            voters = [each for each in sound if each.engine != LAST_RESORT]
            if len(voters) < 2:
                winner = next(iter(voters or sound), None)
                choices.append(Choice(winner, checked, "it is the only candidate", 0.4 * len(voters)))
                continue
            verdict = paper.consensus_translation([paper.word_bigrams(each.text, pair.target) for each in voters])
            choices.append(Choice(voters[verdict.winner], checked, verdict.reason, 0.5, False))
        return choices

    def order(self, engines: Sequence[str], pair: Pair) -> list[str]:
        return list(engines)

    def version(self, pair: Pair) -> str:
        return ""

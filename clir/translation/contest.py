"""Sentences go to the engines, and the selector chooses: free engines side by side, then paid ones as needed."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from concurrent import futures
from dataclasses import replace
from typing import TYPE_CHECKING

from clir.engines.base import Candidate
from clir.engines.trained import Trained
from clir.selection.choice import Assessment, Choice
from clir.translation import background
from clir.translation.plan import Plan
from clir.translation.routes import Replies, Route
from clir.translation.terminology import Terminology

if TYPE_CHECKING:
    from clir.app import Clir


class Contest:
    """`run` fills in the replies. `choices` may be called from another thread before it has finished."""

    def __init__(
        self,
        app: Clir,
        plan: Plan,
        replies: Mapping[str, dict[str, Candidate | None]],
        refused: Mapping[str, Collection[str]],
    ) -> None:
        """`replies` has every sentence, and `refused` the translations that reviewers have rejected."""
        self._app = app
        self._plan = plan
        self._refused = refused
        self._terminology = Terminology(plan.glossary, app.lexicon, plan.pair)
        self._direct = {route.name: route.legs[0].engine for route in plan.lineup if len(route.legs) == 1}
        self._decided: dict[tuple[str, tuple[Candidate, ...]], Choice] = {}
        self.replies = replies
        """By sentence and route."""
        self.failures: dict[str, dict[str, str]] = defaultdict(dict)
        """Likewise."""

    def run(self) -> None:
        sentences = list(self.replies)
        self._ask_all([route for route in self._plan.routes if not route.price], sentences)
        paid = {route.name: route for route in self._plan.routes if route.price}
        by_merit = [paid[name] for name in self._app.selector.order(list(paid), self._plan.pair)] if paid else []
        for route in sorted(by_merit, key=lambda route: route.price):
            sentences = [sentence for sentence, choice in self._choose(sentences).items() if choice.looks_poor]
            self._ask_all([route], sentences)

    def choices(self) -> dict[str, Choice]:
        choices = self._choose(list(self.replies))
        if self._plan.gloss and (lost := [sentence for sentence, choice in choices.items() if not choice.winner]):
            glosses = dict(zip(lost, self._plan.gloss.translate(lost, self._plan.pair), strict=True))
            choices |= self._choose(lost, glosses)
        return choices

    def _ask_all(self, routes: Sequence[Route], sentences: Sequence[str]) -> None:
        asked = {
            route: background.start(functools.partial(self._ask, route, wanted), daemon=route.web)
            for route in routes
            if (wanted := [sentence for sentence in sentences if route.name not in self.replies[sentence]])
        }
        futures.wait([future for route, future in asked.items() if not route.web])
        background.wait_unless_exiting(asked.values())
        for route, future in asked.items():
            failure = future.result() if future.done() else f"{route.name} did not answer"
            for sentence in sentences:
                if route.name not in self.replies[sentence]:
                    self.failures[sentence][route.name] = failure

    def _ask(self, route: Route, sentences: Sequence[str]) -> str:
        """Returns why any replies are missing."""
        replies, failure = route.answers(sentences)
        for sentence, reply in self._terminology.enforce(replies, lambda texts: route.answers(texts)[0]).items():
            self.replies[sentence][route.name] = reply
        return failure

    def _choose(self, sentences: Sequence[str], glosses: Replies | None = None) -> dict[str, Choice]:
        fields = {}
        for sentence in sentences:
            replies = [
                *(self.replies[sentence].get(route.name) for route in self._plan.lineup),
                (glosses or {}).get(sentence),
            ]
            fields[sentence] = tuple(filter(None, replies))
        new = [field for field in fields.items() if field not in self._decided]
        checked = [[Assessment(each, self._bar(source, each)) for each in field] for source, field in new]
        contests = [
            (source, [each.candidate for each in field if not each.rejection])
            for (source, _), field in zip(new, checked, strict=True)
        ]
        choices = self._app.selector.choose(contests, self._plan.pair, self._plan.strategy) if new else []
        for key, field, choice in zip(new, checked, choices, strict=True):
            barred = [each for each in field if each.rejection]
            self._decided[key] = replace(choice, assessments=[*choice.assessments, *barred])
        return {sentence: self._decided[sentence, field] for sentence, field in fields.items()}

    def _bar(self, source: str, candidate: Candidate) -> str | None:
        if candidate.text in self._refused.get(source, ()):
            return "rejected by a reviewer"
        engine = self._direct.get(candidate.engine)
        if self._plan.gloss and isinstance(engine, Trained) and engine.is_guessing(source, self._plan.pair):
            return "its corpus lacks too many of the words"
        return self._terminology.breach(source, candidate.text)

"""Texts that the cache could not answer, on their way through the engines and into the table."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from concurrent import futures
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import GLOSS
from clir.selection.choice import Choice
from clir.text.languages import language
from clir.translation import background, cache, pieces
from clir.translation.contest import Contest
from clir.translation.model import PASSING_KINDS, REJECTED, Outcome, Translation, Untranslated
from clir.translation.plan import Plan
from clir.translation.recall import Recall
from clir.translation.routes import Route, gloss_mark

if TYPE_CHECKING:
    from clir.app import Clir

_WRITE_SECONDS = 0.05
"""How long after the deadline a caller waits for a busy database."""


class Job:
    def __init__(self, app: Clir, plan: Plan, rows: Mapping[str, cache.Row | None]) -> None:
        """`rows` has every text, with its outdated row if it has one."""
        self._app = app
        self._plan = plan
        self._rows = dict(rows)
        self._storing = threading.Lock()
        self._finished = False
        self._recall = recall = Recall(app.db, plan, rows)
        self._pieces = recall.pieces
        unsettled = {each: replies for each, replies in recall.replies.items() if each not in recall.settled}
        self._contest = Contest(app, plan, unsettled, recall.refused)

    def run(self) -> dict[str, Outcome]:
        self._contest.run()
        choices = self._recall.settled | self._contest.choices() | self._recall.approved_meanwhile()
        outcomes = {text: self._outcome(text, choices, self._failures(text)) for text in self._rows}
        if not self._plan.store:
            return outcomes
        with self._storing:
            self._finished = True
            return self._stored(outcomes, choices, self._plan.routes)

    def so_far(self, *, keep: bool) -> dict[str, Outcome]:
        """The best of what has come by the deadline. If kept, other processes can use it until the rest comes."""
        replies = self._contest.replies.values()
        answered = [route for route in self._plan.routes if all(route.name in each for each in replies)]
        choices = self._recall.settled | self._contest.choices()
        outcomes = {text: self._outcome(text, choices, {"": "An engine was late."}) for text in self._rows}
        if keep and answered and self._plan.store:
            storing = background.start(partial(self._store_early, dict(outcomes), choices, answered))
            futures.wait([storing], _WRITE_SECONDS)
        return outcomes

    def _store_early(self, outcomes: dict[str, Outcome], choices: Mapping[str, Choice], asked: Sequence[Route]) -> None:
        with self._storing:
            if not self._finished:
                self._stored(outcomes, choices, asked)

    def _failures(self, text: str) -> dict[str, str]:
        failures = self._contest.failures
        return {name: cause for piece in self._pieces[text] for name, cause in failures[piece.sentence].items()}

    def _outcome(self, text: str, choices: Mapping[str, Choice], failures: Mapping[str, str]) -> Outcome:
        pair = self._plan.pair
        translation = pieces.assemble(text, self._pieces[text], choices, pair.target)
        if translation is None:
            options = pieces.options(self._pieces[text], choices, pair.target)
            causes = [*failures.values(), *(f"{each.engine}: {each.fault}" for each in options if each.fault)]
            names = f"from {language(pair.source).name} into {language(pair.target).name}"
            nothing = f"no engine could translate it {names}" if self._plan.routes else f"no engine translates {names}"
            return Untranslated(text, "; ".join(causes) or nothing, bool(failures), options)
        if translation.text in cache.refused_texts(self._rows[text]):
            return Untranslated(text, REJECTED)
        reason = " ".join([translation.reason, *failures.values()])
        return replace(translation, reason=reason, provisional=bool(failures))

    def _version(self, translation: Translation, asked: Sequence[Route]) -> str:
        """A web engine's garbage is not remembered as its answer, unless another engine made up for it."""
        absent = set(self._failures(translation.source))
        garbage = {option.engine for option in translation.candidates if option.fault and translation.gloss}
        replies = [self._recall.replies[piece.sentence] for piece in self._pieces[translation.source]]
        heard = [each for each in self._plan.lineup if each in asked or all(each.name in own for own in replies)]
        routes = [each for each in heard if not (each.name in absent or (each.web and each.name in garbage))]
        marks = [gloss_mark(self._plan.gloss, self._plan.pair)] if translation.gloss else []
        return " ".join([self._plan.strategy, *marks, *(route.mark for route in routes)])

    def _stored(
        self, outcomes: dict[str, Outcome], choices: Mapping[str, Choice], asked: Sequence[Route]
    ) -> dict[str, Outcome]:
        plan = self._plan
        made = []
        for text, outcome in outcomes.items():
            old, terms = self._rows[text], plan.terms(text)
            worse = isinstance(outcome, Untranslated) or outcome.gloss
            if worse and old and self._is_worth_keeping(text, old, outcome.provisional):
                outcomes[text] = replace(Translation.from_row(old), provisional=outcome.provisional)
            elif isinstance(outcome, Translation):
                version, said = self._version(outcome, asked), self._recall.to_keep(text, choices)
                same = ("machine", outcome.text, outcome.engine, version, terms, said)
                if (
                    old
                    and (old.state, old.text, old.engine, old.version, old.glossary, self._recall.said.get(text))
                    == same
                ):
                    outcomes[text] = replace(outcome, id=old.id)  # a write would disturb a reviewer who has it open
                else:
                    made.append(cache.Fresh(outcome, version, terms, old, said))
        if not made:
            return outcomes
        with self._app.db.write() as connection:
            rows = cache.save(connection, made, plan.pair, plan.kind, plan.origin)
        for text, row in rows.items():  # a reviewer or another worker may have been quicker
            old, self._rows[text] = self._rows[text], row
            changed = old is not None and (old.text, old.state) != (row.text, row.state)
            outcome = replace(Translation.from_row(row), provisional=outcomes[text].provisional, changed=changed)
            outcomes[text] = Untranslated(text, REJECTED) if row.state == "rejected" else outcome
        if plan.origin == "typed":
            self._update_index(outcomes)
        return outcomes

    def _is_worth_keeping(self, text: str, old: cache.Row, engines_failed: bool) -> bool:
        """An outdated translation reads better than a gloss. Documents keep theirs even when its engine is removed."""
        refused = (each for piece in self._pieces[text] for each in self._recall.refused.get(piece.sentence, ()))
        sound = old.state == "machine" and old.engine != GLOSS and old.glossary == self._plan.terms(text)
        return (
            sound
            and (engines_failed or old.kind not in PASSING_KINDS)
            and not any(each in old.text for each in refused)
        )

    def _update_index(self, outcomes: Mapping[str, Outcome]) -> None:
        """A query may be a document's title too, and its caller may have stopped waiting."""
        if changed := [
            each.id for each in outcomes.values() if isinstance(each, Translation) and each.changed and each.id
        ]:
            # Not at the top: search is built on this package.
            from clir.search.index.updates import translations_changed

            translations_changed(self._app, changed)

"""Texts that the cache could not answer, on their way through the engines and into the table."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from concurrent import futures
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from clir.engines.base import Candidate, Engine
from clir.lexicon.glossary import Snapshot
from clir.selection.choice import Choice
from clir.text.languages import Pair, language
from clir.translation import background, cache, pieces
from clir.translation.contest import Contest
from clir.translation.model import (
    GLOSS,
    GLOSSARY,
    MEMORY,
    PASSING_KINDS,
    VERBATIM,
    Kind,
    Outcome,
    Translation,
    Untranslated,
)
from clir.translation.routes import Route
from clir.translation.terminology import touching, whole_entry

if TYPE_CHECKING:
    from clir.app import Clir

_WRITE_SECONDS = 0.05
"""How long after the deadline a caller waits for a busy database."""
REJECTED = "a reviewer rejected its translation"


@dataclass(frozen=True)
class Plan:
    pair: Pair
    kind: Kind
    routes: Sequence[Route]
    gloss: Engine | None
    glossary: Snapshot
    strategy: str
    store: bool
    memory: bool
    """Whether reviewers have a say. They have none when one engine is asked for by name."""
    typed: bool
    """Whether the text belongs to no collection, and so may come from anyone."""


class Job:
    def __init__(self, app: Clir, plan: Plan, rows: Mapping[str, cache.Row | None]) -> None:
        """`rows` has every text, with its outdated row if it has one."""
        self._app = app
        self._plan = plan
        self._rows = dict(rows)
        self._storing = threading.Lock()
        self._finished = False
        self._pieces = {text: pieces.cut(text) for text in rows}
        sentences = list(dict.fromkeys(piece.sentence for cut in self._pieces.values() for piece in cut))
        with app.db.read() as connection:
            known = cache.find(connection, sentences, plan.pair, typed=plan.typed) if plan.memory else {}
        self._settled = {each: choice for each in sentences if (choice := self._settle(each, known.get(each)))}
        refused = {each: cache.refused_texts(known.get(each)) for each in sentences if each not in self._settled}
        self._contest = Contest(app, refused, plan.pair, plan.routes, plan.gloss, plan.glossary, plan.strategy)
        for sentence in refused.keys() & known.keys():
            self._contest.replies[sentence] |= self._earlier_replies(known[sentence])

    def _settle(self, sentence: str, row: cache.Row | None) -> Choice | None:
        """What needs no engine."""
        if row and row.state == "approved":
            return pieces.settled(MEMORY, row.text, "A reviewer approved it.")
        if term := whole_entry(self._plan.glossary, sentence, self._plan.pair):
            return pieces.settled(GLOSSARY, term, "It is in the glossary.")
        if pieces.is_universal(sentence):
            return pieces.settled(VERBATIM, sentence, "It is the same in every language.")
        return None

    def _earlier_replies(self, row: cache.Row) -> dict[str, Candidate]:
        """A new engine is no reason to pay the others again."""
        if row.glossary != touching(self._plan.glossary, row.source, self._plan.pair):
            return {}
        unchanged = {route.name for route in self._plan.routes if route.mark in row.version}
        return {
            option.engine: Candidate(option.engine, option.text, option.note, option.scores.get("own"))
            for option in Translation.from_row(row).candidates
            if option.engine in unchanged
        }

    def run(self) -> dict[str, Outcome]:
        self._contest.run()
        choices = self._settled | self._contest.choices()
        outcomes = {text: self._outcome(text, choices, self._failures(text)) for text in self._rows}
        if not self._plan.store:
            return outcomes
        with self._storing:
            self._finished = True
            return self._stored(outcomes, self._plan.routes)

    def so_far(self, *, keep: bool) -> dict[str, Outcome]:
        """The best of what has come by the deadline. If kept, other processes can use it until the rest comes."""
        replies = self._contest.replies
        sentences = {piece.sentence for cut in self._pieces.values() for piece in cut} - self._settled.keys()
        answered = [route for route in self._plan.routes if all(route.name in replies[each] for each in sentences)]
        choices = self._settled | self._contest.choices()
        outcomes = {text: self._outcome(text, choices, {"": "An engine was late."}) for text in self._rows}
        if keep and answered and self._plan.store:
            futures.wait([background.start(partial(self._store_early, dict(outcomes), answered))], _WRITE_SECONDS)
        return outcomes

    def _store_early(self, outcomes: dict[str, Outcome], answered: Sequence[Route]) -> None:
        with self._storing:
            if not self._finished:
                self._stored(outcomes, answered)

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
        routes = [each for each in asked if not (each.name in absent or (each.web and each.name in garbage))]
        marks = [gloss_mark(self._plan.gloss, self._plan.pair)] if translation.gloss else []
        return " ".join([self._plan.strategy, *marks, *(route.mark for route in routes)])

    def _stored(self, outcomes: dict[str, Outcome], asked: Sequence[Route]) -> dict[str, Outcome]:
        plan = self._plan
        made = {}
        for text, outcome in outcomes.items():
            old, terms = self._rows[text], touching(plan.glossary, text, plan.pair)
            worse = isinstance(outcome, Untranslated) or outcome.gloss
            if worse and old and _is_worth_keeping(old, terms, outcome.provisional):
                outcomes[text] = replace(Translation.from_row(old), provisional=outcome.provisional)
            elif isinstance(outcome, Translation):
                version = self._version(outcome, asked)
                same = ("machine", outcome.text, outcome.engine, version, terms)
                if old and (old.state, old.text, old.engine, old.version, old.glossary) == same:
                    outcomes[text] = replace(outcome, id=old.id)  # a write would disturb a reviewer who has it open
                else:
                    made[text] = cache.Fresh(outcome, version, terms, old)
        if not made:
            return outcomes
        with self._app.db.write() as connection:
            cache.save(connection, list(made.values()), plan.pair, plan.kind)
            rows = cache.find(connection, made, plan.pair, typed=plan.typed)
        for text, row in rows.items():  # a reviewer or another worker may have been quicker
            old, self._rows[text] = self._rows[text], row
            changed = old is not None and (old.text, old.state) != (row.text, row.state)
            outcome = replace(Translation.from_row(row), provisional=outcomes[text].provisional, changed=changed)
            outcomes[text] = Untranslated(text, REJECTED) if row.state == "rejected" else outcome
        if plan.typed:
            self._update_index(outcomes)
        return outcomes

    def _update_index(self, outcomes: Mapping[str, Outcome]) -> None:
        """A query may be a document's title too, and its caller may have stopped waiting."""
        if changed := [
            each.id for each in outcomes.values() if isinstance(each, Translation) and each.changed and each.id
        ]:
            from clir.search.updates import translations_changed  # not at the top: search is built on this package

            translations_changed(self._app, changed)


def gloss_mark(gloss: Engine | None, pair: Pair) -> str:
    return f"gloss({gloss.version(pair) if gloss else 'off'})"


def _is_worth_keeping(old: cache.Row, terms: str, engines_failed: bool) -> bool:
    """An outdated translation reads better than a gloss. Documents keep theirs even when its engine is removed."""
    sound = old.state == "machine" and old.engine != GLOSS and old.glossary == terms
    return sound and (engines_failed or old.kind not in PASSING_KINDS)

"""The selector as the rest of the program sees it: check the candidates, let a strategy choose, and say why."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir.engines.base import GLOSS
from clir.errors import ClirError
from clir.selection import paper
from clir.selection.checks import rejections
from clir.selection.choice import STRATEGIES, Assessment, Choice, Contest, Example, rank_of
from clir.selection.evidence import Resources, observe, word_translations
from clir.selection.explain import learned_verdict
from clir.selection.learned import ballot, credible, outlook_features, predict
from clir.selection.model import UNTRAINED, Model, blend, cascade_order
from clir.selection.outlook import fit_outlook
from clir.selection.training import Lesson, fit_choice, lesson
from clir.store import state
from clir.store.database import upsert
from clir.store.tables.selectors import selectors
from clir.text.languages import UNSPACED, Pair

if TYPE_CHECKING:
    from clir.app import Clir

MOST_EXAMPLES = 3000
"""Training takes an even sample of any more; it has stopped improving by then."""
_UNSPACED_CHRF = 0.7
"""An equally good translation gets a lower chrF in Japanese or Chinese, where six characters are several words."""


class Selector:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self._models: dict[Pair, tuple[str, Model]] = {}

    def choose(
        self, contests: Sequence[Contest], pair: Pair, strategy: str = "learned", model: Model | None = None
    ) -> list[Choice]:
        """`model` is used in place of the stored one."""
        if strategy not in STRATEGIES:
            raise ClirError(f"unknown strategy {strategy!r}: use {' or '.join(STRATEGIES)}")
        model = model or self.model(pair)
        resources = self._resources(pair, strategy == "learned" and any(map(_is_contested, contests)))
        return [self._choose(contest, pair, strategy, model, resources) for contest in contests]

    def _choose(self, contest: Contest, pair: Pair, strategy: str, model: Model, resources: Resources) -> Choice:
        checked = _check(contest, pair)
        places = [at for at, each in enumerate(checked) if _has_vote(each)]
        if not places:
            gloss = next((each.candidate for each in checked if not each.rejection), None)
            return Choice(gloss, checked, "Only a word-by-word gloss is left." if gloss else "No candidate is usable.")
        voters = ballot(observe((contest[0], [checked[at].candidate for at in places]), pair, resources), model)
        if strategy == "learned" and len(places) > 2 and len(kept := credible(voters)) < len(places):
            for at in set(places).difference(places[each] for each in kept):
                checked[at] = replace(checked[at], rejection="unlike any other engine's translation")
            places, voters = [places[each] for each in kept], ballot(voters.evidence.only(kept), model)
        if len(places) == 1:
            verdict = paper.Verdict(0, [{}], "it is the only usable translation")
        elif strategy == "paper":
            verdict = paper.select([checked[at].candidate.text for at in places], pair.target, self._app.hit_counts)
        else:
            verdict = learned_verdict(voters, model)
        for at, scores in zip(places, verdict.scores, strict=True):
            checked[at] = replace(checked[at], scores=scores)
        outlook = outlook_features(voters, verdict.winner, [scores.get("score", 0) for scores in verdict.scores])
        confidence = min(max(predict(model.confidence, outlook), 0.01), 0.99)
        return Choice(
            checked[places[verdict.winner]].candidate,
            checked,
            f"Chosen because {verdict.reason}.",
            confidence,
            looks_poor=rank_of(confidence) == "D" or predict(model.gain, outlook) > model.worthwhile_gain,
        )

    def _resources(self, pair: Pair, with_encoder: bool) -> Resources:
        app = self._app
        encoder = app.encoder if with_encoder else None
        return Resources(word_translations(app.lexicon, pair), app.models.language_model(pair.target), encoder)

    def order(self, engines: Sequence[str], pair: Pair) -> list[str]:
        """The order in which a cascade should ask engines of one price."""
        return cascade_order(engines, self.model(pair))

    def version(self, pair: Pair) -> str:
        """It changes with each training; empty before the first."""
        with self._app.db.read() as connection:
            return state.get(connection, f"selector {pair}")

    def model(self, pair: Pair) -> Model:
        version = self.version(pair)
        if pair not in self._models or self._models[pair][0] != version:
            query = sa.select(selectors.c.teacher, selectors.c.model).where(selectors.c.pair == str(pair))
            with self._app.db.read() as connection:
                stored = {teacher: Model.model_validate_json(text) for teacher, text in connection.execute(query)}
            self._models[pair] = version, blend(stored.get("references", UNTRAINED), stored.get("reviews", UNTRAINED))
        return self._models[pair][1]

    def fit(self, examples: Sequence[Example], pair: Pair) -> Model:
        """Learn from references, and store nothing. No engine may have been trained on these examples."""
        lessons = self._lessons(examples, pair)
        if not lessons:
            raise ClirError("nothing to learn from: no example has both a reference and a usable candidate")
        return fit_outlook(lessons, fit_choice(lessons), _UNSPACED_CHRF if pair.target in UNSPACED else 1.0)

    def learn_from_references(self, examples: Sequence[Example], pair: Pair) -> int:
        """Fit and store. Returns the number of examples that had candidates to compare."""
        model = self.fit(examples, pair)
        self.save(model, pair)
        return model.examples

    def learn_from_reviews(self, examples: Sequence[Example], pair: Pair) -> int:
        """Replace what reviews have taught. Each reference is an approved text, whether picked or edited."""
        model = fit_choice(self._lessons(examples, pair))
        self.save(model, pair, "reviews")
        return model.examples

    def save(self, model: Model, pair: Pair, teacher: str = "references") -> None:
        text = model.model_dump_json()
        with self._app.db.write() as connection:
            insert = upsert(connection, selectors).values(pair=str(pair), teacher=teacher, model=text)
            connection.execute(insert.on_conflict_do_update(index_elements=["pair", "teacher"], set_={"model": text}))
            state.revise(connection, f"selector {pair}")

    def _lessons(self, examples: Sequence[Example], pair: Pair) -> list[Lesson]:
        examples = [example for example in examples if example.references]
        resources = self._resources(pair, with_encoder=bool(examples))
        lessons = []
        for source, references, candidates in examples[:: math.ceil(len(examples) / MOST_EXAMPLES) or 1]:
            if voters := [each.candidate for each in _check((source, candidates), pair) if _has_vote(each)]:
                evidence = observe((source, voters), pair, resources)
                lessons.append(lesson(Example(source, references, voters), evidence, pair.target))
        return lessons


def _check(contest: Contest, pair: Pair) -> list[Assessment]:
    source, candidates = contest
    return list(map(Assessment, candidates, rejections(source, [each.text for each in candidates], pair)))


def _has_vote(assessment: Assessment) -> bool:
    return not assessment.rejection and assessment.candidate.engine != GLOSS


def _is_contested(contest: Contest) -> bool:
    return len({candidate.text for candidate in contest[1] if candidate.engine != GLOSS}) > 1

"""What is known of some texts' sentences before any engine is asked."""

from __future__ import annotations

from collections.abc import Mapping

from clir.engines.base import GLOSS, Candidate
from clir.selection.choice import Choice
from clir.store.database import Database
from clir.translation import cache, pieces, sentences
from clir.translation.model import GLOSSARY, MEMORY, VERBATIM, Translation, digest
from clir.translation.plan import Plan
from clir.translation.terminology import whole_entry


class Recall:
    def __init__(self, db: Database, plan: Plan, rows: Mapping[str, cache.Row | None]) -> None:
        """`rows` has every text, with its outdated row if it has one."""
        self._db, self._plan = db, plan
        self.pieces = {text: pieces.cut(text) for text in rows}
        self.replies: dict[str, dict[str, Candidate | None]] = {
            piece.sentence: {} for cut in self.pieces.values() for piece in cut
        }
        """By sentence and route. Whatever else has changed, an engine is not paid for the same reply again."""
        known = self._own_rows()
        self.settled = {each: choice for each in self.replies if (choice := self._settle(each, known.get(each)))}
        self.refused = {sentence: cache.refused_texts(row) for sentence, row in known.items()}
        longer = {text: row.id for text, row in rows.items() if row and self._is_longer(text)}
        with db.read() as connection:
            said = sentences.read(connection, longer.values())
        self.said = {text: said[number] for text, number in longer.items()}
        for text, own in self.said.items():
            for sentence, _ in self.pieces[text]:
                self.replies[sentence] |= self._in_longer_text(sentence, own.get(digest(sentence)))
        for sentence, row in known.items():
            self.replies[sentence] |= self._in_own_row(row)

    def approved_meanwhile(self) -> dict[str, Choice]:
        """Only longer texts need this: the table itself protects a sentence's own row."""
        rows = self._own_rows() if any(map(self._is_longer, self.pieces)) else {}
        return {sentence: _approved(row) for sentence, row in rows.items() if row.state == "approved"}

    def to_keep(self, text: str, choices: Mapping[str, Choice]) -> sentences.Sentences | None:
        """A web engine's garbage is not remembered as its answer, unless another engine made up for it."""
        if not self._is_longer(text):
            return None
        kept = {}
        for sentence, _ in self.pieces[text]:
            replies, winner = self.replies[sentence], choices[sentence].winner
            marked = {
                route.mark: [reply.text, reply.note, reply.score] if reply else None
                for route in self._plan.lineup
                if route.name in replies and (not route.web or (winner and winner.engine != GLOSS))
                for reply in [replies[route.name]]
            }
            kept[digest(sentence)] = sentences.Said(self._plan.terms(sentence), marked)
        return kept

    def _is_longer(self, text: str) -> bool:
        return [piece.sentence for piece in self.pieces[text]] != [" ".join(text.split())]

    def _own_rows(self) -> dict[str, cache.Row]:
        plan = self._plan
        with self._db.read() as connection:
            return cache.find(connection, self.replies, plan.pair, plan.origin) if plan.memory else {}

    def _settle(self, sentence: str, row: cache.Row | None) -> Choice | None:
        """What needs no engine."""
        if row and row.state == "approved":
            return _approved(row)
        if term := whole_entry(self._plan.glossary, sentence, self._plan.pair):
            return pieces.settled(GLOSSARY, term, "It is in the glossary.")
        if pieces.is_universal(sentence):
            return pieces.settled(VERBATIM, sentence, "It is the same in every language.")
        return None

    def _in_own_row(self, row: cache.Row) -> dict[str, Candidate]:
        if row.glossary != self._plan.terms(row.source):
            return {}
        unchanged = {route.name for route in self._plan.lineup if route.mark in row.version}
        return {
            option.engine: Candidate(option.engine, option.text, option.note, option.scores.get("own"))
            for option in Translation.from_row(row).candidates
            if option.engine in unchanged
        }

    def _in_longer_text(self, sentence: str, said: sentences.Said | None) -> dict[str, Candidate | None]:
        if said is None or said.glossary != self._plan.terms(sentence):
            return {}
        kept = {route.name: said.replies[route.mark] for route in self._plan.lineup if route.mark in said.replies}
        return {name: Candidate(name, *reply) if reply else None for name, reply in kept.items()}


def _approved(row: cache.Row) -> Choice:
    return pieces.settled(MEMORY, row.text, "A reviewer approved it.")

"""The glossary to and from bilingual files."""

from __future__ import annotations

from collections.abc import Iterable

from clir import files
from clir.errors import ClirError
from clir.lexicon import exchange
from clir.lexicon.exchange.unit import Report, Unit
from clir.lexicon.glossary import Glossary
from clir.lexicon.terms import Term
from clir.text.languages import Pair

MOST_TERMS = 200_000


def import_terms(glossary: Glossary, source: files.Source, name: str, pair: Pair | None, report: Report) -> int:
    """Returns how many terms were taken. A file that turns out to be damaged adds none."""
    terms: list[Term] = []
    first_targets: dict[tuple[Pair, str], str] = {}
    for unit in exchange.read(source, name, pair, report):
        try:
            term = Term(unit.pair, unit.source, unit.target, unit.kind, unit.note).checked()
        except ClirError as error:
            report(f"line {unit.line}: {error}")
            continue
        first = term.target if term.kind == "forbidden" else first_targets.setdefault(term[:2], term.target)
        if first == term.target:
            terms.append(term)
        else:
            report(f"line {unit.line}: {term.source} already has the preferred term {first} in this file")
        if len(terms) > MOST_TERMS:
            raise ClirError(f"{name} has over {MOST_TERMS:,} terms, the limit: import it as a dictionary")
    glossary.add(*terms)
    return len(terms)


def as_units(terms: Iterable[Term]) -> list[Unit]:
    """Oldest first, so that importing them restores their order."""
    return [Unit(t.pair, t.source, t.target, t.kind, t.note) for t in sorted(terms, key=lambda term: term.id)]

"""The glossary: terms that must be used, must not be used, or stay untranslated. Each serves both directions."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

import sqlalchemy as sa

from clir.lexicon.base import Entry
from clir.lexicon.terms import Finder, Match, Term, source_shape, stored_shapes
from clir.store import state
from clir.store.database import Database, upsert
from clir.store.tables.glossary import glossary
from clir.text import analysis
from clir.text.languages import Pair
from clir.text.normalise import normalise

REVISION = "glossary"
"""Its name in `clir.store.state`."""
_BACKWARDS = 0.5
"""The weight of a term read from target to source, beside one that was entered in the direction asked for."""
_NEWEST_FIRST = sa.select(*glossary.c["source_lang", "target_lang", *Term._fields[1:], "shapes"]).order_by(
    glossary.c.id.desc()
)


def _key(text: str, lang: str) -> str:
    return " ".join(analysis.terms(text, lang))


def _digest(terms: Sequence[tuple[str, ...]]) -> str:
    return hashlib.blake2b(repr(terms).encode(), digest_size=16).hexdigest()[:16] if terms else ""


class _Direction:
    """One pair's terms: those entered this way round before the others, and new before old."""

    def __init__(self, terms: Sequence[Term], shapes: Mapping[int, str], pair: Pair) -> None:
        self._pair, self._shapes = pair, shapes
        self._weighted = [(term, 1.0) for term in terms if term.pair == pair]
        backwards = pair.reverse
        self._weighted += [(term.reverse, _BACKWARDS) for term in terms if term.pair == backwards]

    @cached_property
    def fingerprint(self) -> str:
        return _digest([term[1:4] for term, _ in self._weighted])

    @cached_property
    def wanted(self) -> Finder:
        return self._finder(forbidden=False)

    @cached_property
    def forbidden(self) -> Finder:
        return self._finder(forbidden=True)

    def _finder(self, *, forbidden: bool) -> Finder:
        own = [(term, weight) for term, weight in self._weighted if (term.kind == "forbidden") == forbidden]
        shapes = (source_shape(term, self._shapes[term.id], turned=weight == _BACKWARDS) for term, weight in own)
        return Finder([term for term, _ in own], self._pair.source, shapes)

    @cached_property
    def entries(self) -> dict[str, list[Entry]]:
        return self._by_key(forbidden=False)

    @cached_property
    def forbidden_entries(self) -> dict[str, list[Entry]]:
        return self._by_key(forbidden=True)

    def _by_key(self, *, forbidden: bool) -> dict[str, list[Entry]]:
        found: dict[str, dict[str, Entry]] = defaultdict(dict)
        for term, weight in self._weighted:
            if (term.kind == "forbidden") == forbidden:
                key, target = _key(term.source, self._pair.source), _key(term.target, self._pair.target)
                if key and target:
                    found[key].setdefault(target, Entry(term.target, target, weight))
        return {key: list(entries.values()) for key, entries in found.items()}


class Snapshot:
    """The glossary at one moment. Nothing here touches the database."""

    def __init__(self, revision: str, terms: Sequence[Term], shapes: Mapping[int, str]) -> None:
        self._shapes = shapes
        self.revision = revision
        self.terms = tuple(terms)
        """Newest first."""
        self._directions: dict[Pair, _Direction] = {}

    def _direction(self, pair: Pair) -> _Direction:
        if pair not in self._directions:
            self._directions[pair] = _Direction(self.terms, self._shapes, pair)
        return self._directions[pair]

    def between(self, pair: Pair | None) -> list[Term]:
        """The terms of a pair, whichever way round they were entered; all terms if there is no pair."""
        return [term for term in self.terms if pair in (None, term.pair, term.pair.reverse)]

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        """A key has lost its stop words and inflection, so `matches` is the more exact where the text is at hand."""
        return self._direction(pair).entries.get(key, ())

    def forbidden_keys(self, key: str, pair: Pair) -> set[str]:
        """The keys of the translations that this key must not have."""
        return {entry.key for entry in self._direction(pair).forbidden_entries.get(key, ())}

    def matches(self, text: str, pair: Pair) -> list[Match]:
        """Preferred and do-not-translate terms in the text, in order and without overlap. The longest wins."""
        return self._direction(pair).wanted.longest(text)

    def forbidden(self, text: str, pair: Pair) -> list[Match]:
        """Terms in the text whose target a translation must not use."""
        return list(self._direction(pair).forbidden.all(text))

    def touching(self, text: str, pair: Pair) -> str:
        """A digest of the entries that bear on a text; empty if none does."""
        matches = self.matches(text, pair) + self.forbidden(text, pair)
        return _digest(sorted({match.term[1:4] for match in matches}))

    def fingerprint(self, pair: Pair) -> str:
        """Likewise, of all the pair's entries."""
        return self._direction(pair).fingerprint

    def breaches(self, text: str, translation: str, pair: Pair) -> list[Term]:
        """The terms that a translation of the text leaves out, or uses though they are forbidden."""
        terms = list(dict.fromkeys(match.term for match in self.matches(text, pair) + self.forbidden(text, pair)))
        finder = Finder([term.reverse for term in terms], pair.target)
        present = {match.term.id for match in finder.all(translation)}
        # A forbidden word may be part of a preferred term.
        alone = {match.term.id for match in finder.longest(translation)}
        return [term for term in terms if (term.id in alone if term.kind == "forbidden" else term.id not in present)]


def _slot(*parts: str) -> str:
    return hashlib.sha256("\t".join(map(normalise, parts)).encode()).hexdigest()[:32]


class Glossary:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._snapshot = Snapshot("", (), {})

    def current(self) -> Snapshot:
        """Costs one small query, unless some process has edited the glossary since the last call."""
        snapshot = self._snapshot
        if (revision := state.current(self._db).get(REVISION, "")) != snapshot.revision:
            with self._db.read() as connection:
                rows = connection.execute(_NEWEST_FIRST).all()
            pair = cache(Pair)
            terms = [Term(pair(source, target), *rest) for source, target, *rest, _ in rows]
            snapshot = self._snapshot = Snapshot(revision, terms, {row[-2]: row[-1] for row in rows})
        return snapshot

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        return self.current().lookup(key, pair)

    def add(self, *terms: Term) -> None:
        """All or none. A source has one preferred target, the latest; a target is not both preferred and forbidden."""
        rows = {}
        for term in map(Term.checked, terms):
            slot = _slot(term.source, term.target) if term.kind == "forbidden" else _slot(term.source)
            rows[term.pair, slot] = term
        if not rows:
            return
        contradicted = {_stance(term, opposite=True) for term in rows.values()}
        contradicted |= {_stance(term.reverse, opposite=True) for term in rows.values()}
        outdated = [term.id for term in self.current().terms if _stance(term) in contradicted]
        with self._db.write() as connection:
            _delete(connection, outdated)
            insert = upsert(connection, glossary)
            changed = {name: insert.excluded[name] for name in ("kind", "source", "target", "note", "shapes")}
            connection.execute(
                insert.on_conflict_do_update(index_elements=["source_lang", "target_lang", "slot"], set_=changed),
                [
                    {"source_lang": pair.source, "target_lang": pair.target, "slot": slot}
                    | {"kind": term.kind, "source": term.source, "target": term.target, "note": term.note}
                    | {"shapes": stored_shapes(term)}
                    for (pair, slot), term in rows.items()
                ],
            )
            state.revise(connection, REVISION)

    def named(self, source: str, pair: Pair, target: str | None = None) -> list[Term]:
        """The terms with this source, whichever way round they were entered."""
        turned = (term if term.pair == pair else term.reverse for term in self.current().terms)
        return [
            term
            for term in turned
            if term.pair == pair and _same(term.source, source) and (target is None or _same(term.target, target))
        ]

    def remove(self, *ids: int) -> None:
        with self._db.write() as connection:
            _delete(connection, ids)
            state.revise(connection, REVISION)


def _same(one: str, other: str) -> bool:
    return normalise(one).split() == normalise(other).split()


def _stance(term: Term, *, opposite: bool = False) -> tuple[Pair, str, str, bool]:
    return term.pair, normalise(term.source), normalise(term.target), (term.kind == "forbidden") != opposite


def _delete(connection: sa.Connection, ids: Iterable[int]) -> None:
    if rows := [{"gone": one} for one in ids]:
        connection.execute(glossary.delete().where(glossary.c.id == sa.bindparam("gone")), rows)

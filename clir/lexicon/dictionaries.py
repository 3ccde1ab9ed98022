"""The operator's own dictionaries, kept in the database. Each serves both directions."""

from __future__ import annotations

import functools
import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import sqlalchemy as sa

from clir.errors import ClirError, NotFoundError
from clir.lexicon.base import LONGEST_ENTRY, Entry
from clir.store import state
from clir.store.database import Database
from clir.store.tables.glossary import dictionaries
from clir.store.tables.glossary import dictionary_entries as entries
from clir.text import analysis
from clir.text.languages import Pair

log = logging.getLogger(__name__)

_ANALYSED = "dictionaries"
"""The name in `state` of the version of the analysis that made the keys, and of the lock on changing dictionaries."""
_RECHECK_SECONDS = 1.0
_BATCH = 5000
_LONGEST_TEXT = 100
_MOST_ENTRIES = 20


def _translations(key: sa.Column[str], *found: sa.Column[str]) -> sa.Executable:
    mine = entries.c.dictionary_id == sa.bindparam("dictionary")
    return sa.select(*found, entries.c.weight).where(mine, key == sa.bindparam("key")).order_by(entries.c.id)


_FORWARDS = _translations(entries.c.source_key, entries.c.target, entries.c.target_key)
_BACKWARDS = _translations(entries.c.target_key, entries.c.source, entries.c.source_key)


class Sense(NamedTuple):
    source: str
    target: str
    weight: float


class Dictionary(NamedTuple):
    id: int
    name: str
    pair: Pair
    entries: int


class Dictionaries:
    name = "dictionary"

    def __init__(self, db: Database) -> None:
        self._db = db
        self._checked = -_RECHECK_SECONDS
        self._known: tuple[Dictionary, ...] = ()
        self._remembered = functools.lru_cache(maxsize=50_000)(self._lookup)

    def current(self) -> tuple[Dictionary, ...]:
        """At most a second old. A changed dictionary has a new id, so this can be part of a cache key."""
        if time.monotonic() - self._checked >= _RECHECK_SECONDS:
            known = self._complete()
            if known and self._is_outdated():
                with self._db.lock(_ANALYSED, wait=False) as held:  # the others go on with the old keys meanwhile
                    if held:
                        self._reanalyse()
                known = self._complete()
            self._known, self._checked = known, time.monotonic()
        return self._known

    def _complete(self) -> tuple[Dictionary, ...]:
        complete = dictionaries.select().where(dictionaries.c.entries.is_not(None)).order_by(dictionaries.c.name)
        with self._db.read() as connection:
            return tuple(
                Dictionary(row.id, row.name, Pair(row.source_lang, row.target_lang), row.entries)
                for row in connection.execute(complete)
            )

    def _is_outdated(self) -> bool:
        with self._db.read() as connection:
            return int(state.get(connection, _ANALYSED) or 0) < analysis.VERSION

    def _reanalyse(self) -> None:
        """After an upgrade, keys are made again from the entries as written. The caller holds the lock."""
        if not self._is_outdated():
            return
        written = sa.select(entries.c.source, entries.c.target, entries.c.weight).order_by(entries.c.id)
        for one in {each.name: each for each in sorted(self._complete())}.values():
            log.info("Analysing the dictionary %s again, once", one.name)
            with self._db.read() as connection:
                senses = list(map(Sense._make, connection.execute(written.where(entries.c.dictionary_id == one.id))))
            self._store(one.name, one.pair, senses)
        with self._db.write() as connection:
            state.put(connection, _ANALYSED, str(analysis.VERSION))

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        useful = tuple(one for one in self.current() if one.pair in (pair, pair.reverse))
        return self._remembered(key, pair, useful) if useful else ()

    def _lookup(self, key: str, pair: Pair, useful: tuple[Dictionary, ...]) -> Sequence[Entry]:
        found: list[Entry] = []
        with self._db.read() as connection:
            for one in useful:
                query = _FORWARDS if one.pair == pair else _BACKWARDS
                found += map(Entry._make, connection.execute(query, {"dictionary": one.id, "key": key}))
        best: dict[str, Entry] = {}
        for entry in sorted(found, key=lambda entry: -entry.weight):
            best.setdefault(entry.key, entry)
        return tuple(best.values())[:_MOST_ENTRIES]

    def add(self, name: str, pair: Pair, senses: Iterable[Sense]) -> int:
        """Store a dictionary, and return how many entries it has. One of the same name is replaced only at the end."""
        with self._db.lock(_ANALYSED):
            self._reanalyse()
            if not (count := self._store(name, pair, senses)):
                raise ClirError(f"no entries were found for the dictionary {name}")
        return count

    def _store(self, name: str, pair: Pair, senses: Iterable[Sense]) -> int:
        with self._db.write() as connection:
            insert = dictionaries.insert().values(name=name, source_lang=pair.source, target_lang=pair.target)
            new = connection.execute(insert.returning(dictionaries.c.id)).scalar_one()
        rows = _rows(senses, pair, new)
        count = 0
        try:
            while batch := list(islice(rows, _BATCH)):
                with self._db.write() as connection:
                    connection.execute(entries.insert(), batch)
                count += len(batch)
        except BaseException:
            self._drop(dictionaries.c.id == new)
            raise
        if not count:
            self._drop(dictionaries.c.id == new)
            return 0
        with self._db.write() as connection:
            connection.execute(dictionaries.update().where(dictionaries.c.id == new).values(entries=count))
        self._drop(sa.and_(dictionaries.c.name == name, dictionaries.c.id < new))
        return count

    def remove(self, name: str) -> None:
        with self._db.lock(_ANALYSED):
            if not self._drop(dictionaries.c.name == name):
                raise NotFoundError(f"there is no dictionary named {name}")

    def _drop(self, which: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            ids = sa.select(dictionaries.c.id).where(which)
            connection.execute(entries.delete().where(entries.c.dictionary_id.in_(ids)))
            dropped = connection.execute(dictionaries.delete().where(which)).rowcount
        self._checked = -_RECHECK_SECONDS
        return dropped


def _rows(senses: Iterable[Sense], pair: Pair, dictionary: int) -> Iterator[dict[str, Any]]:
    """Definitions, which are too long to be looked up or searched for, are left out."""

    @functools.lru_cache(maxsize=100_000)
    def key(text: str, lang: str) -> str:
        terms = analysis.terms(text, lang) if len(text) <= _LONGEST_TEXT and "\0" not in text else []
        return " ".join(terms) if len(terms) <= LONGEST_ENTRY else ""

    for source, target, weight in senses:
        if (source_key := key(source, pair.source)) and (target_key := key(target, pair.target)):
            yield {
                "dictionary_id": dictionary,
                "source": source,
                "source_key": source_key,
                "target": target,
                "target_key": target_key,
                "weight": weight,
            }

"""The translation memory, which is the approved translations, to and from bilingual files."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import sqlalchemy as sa

from clir import files
from clir.errors import ClirError
from clir.lexicon import exchange
from clir.lexicon.exchange.unit import Report, Unit
from clir.review.decisions import Decision, Reviewer, record
from clir.review.publishing import publish
from clir.review.texts import checked
from clir.review.visibility import Visible, allowed, fetch
from clir.store.database import Database
from clir.store.tables.translations import translations
from clir.text.languages import Pair
from clir.translation import cache

if TYPE_CHECKING:
    from clir.app import Clir

_BATCH = 200
_t = translations.c


def import_memory(
    app: Clir, reviewer: Reviewer, source: files.Source, name: str, pair: Pair | None, report: Report
) -> int:
    """Approve a file's translations, and return how many. One that a reviewer has decided otherwise is reported."""
    units = (unit for unit in exchange.read(source, name, pair, report) if unit.kind != "forbidden")
    count = 0
    while batch := list(islice(units, _BATCH)):
        changed = []
        with app.db.write() as connection:
            cache.lock(connection)
            for unit in batch:
                try:
                    changed += _approve(connection, reviewer, unit)
                    count += 1
                except ClirError as error:
                    report(f"line {unit.line}: {error}")
        publish(app, changed)
    return count


def _approve(connection: sa.Connection, reviewer: Reviewer, unit: Unit) -> list[int]:
    """The id of the translation, if this changes it."""
    text = checked(unit.target, unit.source)
    row = _row_for(connection, unit, reviewer.visible)
    if row.state == "approved":
        if row.text != text:
            raise ClirError(f"another translation of {unit.source[:40]!r} is approved already")
        return []
    if text in cache.refused_texts(row):
        raise ClirError(f"a reviewer has rejected this translation of {unit.source[:40]!r}")
    return [record(connection, reviewer, Decision(row.id, row.edits, "import", text)).translation_id]


def _row_for(connection: sa.Connection, unit: Unit, visible: Visible) -> cache.Row:
    """A document's, if the reviewer may see it."""
    row = cache.find(connection, [unit.source], unit.pair).get(unit.source)
    if row and connection.scalar(sa.select(_t.id).where(_t.id == row.id, allowed(visible))):
        return row
    return fetch(connection, cache.ensure(connection, unit.pair, unit.source, "text"), visible)


def approved(db: Database, pair: Pair | None, visible: Visible) -> Iterator[Unit]:
    query = sa.select(_t.pair, _t.source, _t.text).where(_t.state == "approved", allowed(visible)).order_by(_t.id)
    if pair:
        query = query.where(_t.pair.in_([str(pair), str(pair.reverse)]))
    with db.read() as connection:
        for row in connection.execute(query):
            yield Unit(Pair.parse(row.pair), row.source, row.text)

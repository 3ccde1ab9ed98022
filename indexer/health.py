"""What is missing or unreachable, and the command that mends it. Nothing here downloads or sends any text."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

import redis
import sqlalchemy as sa

from clir.documents.stages import STAGES, VECTORS, by_collection
from clir.documents.summaries import pairs_from
from clir.errors import ClirError
from clir.search.backends.base import Bool, Request
from clir.search.index import generations
from clir.search.index.records import index_name
from clir.store import state
from clir.store.tables.documents import index_changes
from indexer import broker, deployment, jobs, leases, models, queries

if TYPE_CHECKING:
    from clir.app import Clir

Level = Literal["ok", "warn", "fail"]
Findings = Iterator[tuple[Level, str]]
_LITTLE_SPACE = 2e9
_LATEST_JOBS = 5


class Finding(NamedTuple):
    level: Level
    """`fail` if searching or indexing cannot work; `warn` if it works less well than it could."""
    part: str
    text: str


def examine(app: Clir) -> Iterator[Finding]:
    for part, check in _CHECKS.items():
        try:
            yield from (Finding(level, part, text) for level, text in check(app))
        except (ClirError, OSError) as error:
            yield Finding("fail", part, f"{error}{_SETTINGS.get(part, '')}")
            if part == "database":  # the rest is read from it
                return


def _home(app: Clir) -> Findings:
    free = shutil.disk_usage(app.settings.home).free
    short = free < _LITTLE_SPACE
    advice = ": free some space, or move CLIR_HOME" * short
    yield "warn" if short else "ok", f"{app.settings.home}, with {free / 1e9:,.1f} GB free{advice}"


def _database(app: Clir) -> Findings:
    with app.db.write():
        url = app.db.engine.url
    yield "ok", "SQLite" if app.db.embedded else f"PostgreSQL, {url.database} on {url.host}"
    if not (app.db.embedded or models.languages(app)) and (app.settings.home / "clir.db").exists():
        yield "warn", "it is empty, and the home has a SQLite one: `clir backup` without the URLs, then `clir restore`"
    for name, value in deployment.shared_settings(app).items():
        if app.settings.model_dump(mode="json")[name] != value:
            shown = ",".join(value) if isinstance(value, list) else value
            yield "warn", f"the other hosts have a different {name}: set CLIR_{name.upper()}={shown}"


def _index(app: Clir) -> Findings:
    with app.db.read() as connection:
        shared = state.get_all(connection)
        pending = connection.scalar(sa.select(sa.func.count()).select_from(index_changes))
    generations.check_place(app, shared)
    app.index.indexes()
    counts = app.vocabulary.snapshot().counts(None)
    names = [index_name(shared.get(generations.CURRENT, ""), lang) for lang in counts]
    indexed = sum(reply.count for reply in app.index.search([Request(name, Bool(), count=True) for name in names]))
    expected = sum(one.documents for one in counts.values())
    if generations.missing(app, shared):
        yield "fail", generations.MISSING
    elif pending:
        yield "warn", f"{pending:,} batches of changes are on their way: `clir worker` applies them"
    elif indexed != expected:
        yield "fail", f"it has {indexed:,} of {expected:,} documents: run `clir reindex`"
    elif generations.needs_rebuild(app, shared):
        yield "warn", "it was built with other facets: run `clir reindex`"
    else:
        yield "ok", f"{indexed:,} documents, {generations.place(app)}"


def _broker(app: Clir) -> Findings:
    deployment.check_broker(app)
    if url := broker.url(app):
        try:
            queries.client(url).ping()
        except redis.RedisError as error:
            raise ClirError(f"it cannot be reached ({error})") from error
        yield "ok", "it answers"


def _workers(app: Clir) -> Findings:
    if not app.settings.broker_url:
        yield "ok", f"{leases.count(app.db, leases.BULK)} running; `clir serve` and `clir index` start their own"
        return
    for queue in (leases.QUERIES, leases.BULK):
        if alive := leases.count(app.db, queue):
            yield "ok", f"{alive} on the {queue} queue"
        else:
            yield "warn", f"none on the {queue} queue: run `clir worker --queues {queue}`"


def _documents(app: Clir) -> Findings:
    totals: Counter[str] = Counter()
    for standing in by_collection(app):
        totals.update({name: getattr(standing, name) for name in ("documents", *STAGES)})
    behind = {stage: totals["documents"] - totals[stage] for stage in STAGES if stage != VECTORS or app.encoder}
    for stage, count in behind.items():
        if count:
            yield "warn", f"{count:,} are due for the {stage} stage: `clir worker` or `clir serve` does it"
    if not any(behind.values()):
        yield "ok", f"{totals['documents']:,}, all up to date" if totals["documents"] else "none yet: see `clir index`"


def _jobs(app: Clir) -> Findings:
    for job in jobs.recent(app, _LATEST_JOBS):
        if job.hindrance:
            yield "warn", f"job {job.id} is held up: {job.hindrance}"
        elif job.state in ("interrupted", "waiting"):
            yield "warn", f"job {job.id} is {job.state}: run `clir jobs resume {job.id}`"
        elif job.set_aside:
            yield "warn", f"job {job.id} set work aside: see `clir jobs show {job.id}`, then `clir jobs retry {job.id}`"


def _encoder(app: Clir) -> Findings:
    if not app.wants_encoder:
        yield "ok", "switched off"
    elif app.encoder:
        yield "ok", app.settings.encoder
    else:
        how = "unset CLIR_OFFLINE" if app.settings.offline else "`clir index` downloads it"
        yield "warn", f"{app.settings.encoder} is not on this host: {how}, or set CLIR_ENCODER to its folder"


def _engines(app: Clir) -> Findings:
    for status in app.translator.roster.statuses():
        if status.config.enabled and status.problem:
            yield "warn", f"{status.config.name}: {status.problem} (`clir engines test {status.config.name}` tries it)"
    for pair in (pair for lang in models.languages(app) for pair in pairs_from(app, lang)):
        if routes := app.translator.roster.routes(pair):
            yield "ok", f"{pair}: {', '.join(route.name for route in routes)}"
        else:
            yield "warn", f"{pair} has no engine: run `clir engines add neural --pair {pair} --model FOLDER_OR_HUB_ID`"


_CHECKS = {
    "home": _home,
    "database": _database,
    "index": _index,
    "broker": _broker,
    "workers": _workers,
    "documents": _documents,
    "jobs": _jobs,
    "encoder": _encoder,
    "engines": _engines,
}
_SETTINGS = {
    "database": "; check that it is running, and CLIR_DATABASE_URL",
    "broker": "; check that it is running, and CLIR_BROKER_URL",
}

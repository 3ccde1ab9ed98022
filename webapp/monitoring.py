"""Request ids, the readiness check and Prometheus metrics."""

from __future__ import annotations

import logging
import re
import secrets
import threading
import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from flask import Blueprint, Flask, Response, current_app, g, has_request_context, request
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from clir.app import Clir
from clir.documents.stages import STAGES
from clir.errors import UnavailableError
from clir.store.tables.documents import index_changes
from clir.store.tables.jobs import chunks, jobs, leases
from indexer.jobs import READ
from indexer.leases import BULK, QUERIES, now
from webapp.access.visitor import clir, require, visible_collections

blueprint = Blueprint("monitoring", __name__)
log = logging.getLogger(__name__)

_GIVEN_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_WARMING = ("morning train", "Yoshimitsu zorbulates", "朝のトラムとゾルブラ")
"""Unknown words and names have their own tables to load."""


class Monitor:
    def __init__(self, app: Clir) -> None:
        self._app = app
        self._warm = False
        self._lock = threading.Lock()
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        labels = ("route", "status")
        self.seconds = Histogram(
            "clir_request_seconds", "Time to answer", labels, buckets=_BUCKETS, registry=self.registry
        )

    def check(self) -> None:
        """Raise unless searches can be served. The first call loads what a search needs."""
        self._app.vocabulary.snapshot()
        self._app.index.indexes()
        with self._lock:
            if not self._warm:
                for query in _WARMING:
                    self._app.search(query, engines=False)
                self._warm = True


class RequestIds(logging.Filter):
    """Gives a record `request`, for a handler's format: the id in brackets, or nothing outside a request."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.request = f"[{g.request_id}] " if has_request_context() and "request_id" in g else ""
        return True


def init_app(flask_app: Flask, app: Clir) -> None:
    flask_app.extensions["monitor"] = Monitor(app)
    flask_app.before_request(_begin)
    flask_app.after_request(_end)
    flask_app.register_blueprint(blueprint)


def _begin() -> None:
    given = request.headers.get("X-Request-ID", "")
    g.request_id = given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(6)
    g.began = time.perf_counter()


def _end(response: Response) -> Response:
    """The route stands for the path, which may hold a secret."""
    seconds, route = time.perf_counter() - g.began, request.url_rule.rule if request.url_rule else "unknown"
    current_app.extensions["monitor"].seconds.labels(route, response.status_code).observe(seconds)
    response.headers["X-Request-ID"] = g.request_id
    if clir().settings.access_log:
        log.info("%s %s %d %.0f ms", request.method, route, response.status_code, 1000 * seconds)
    return response


@blueprint.get("/healthz")
def health() -> dict[str, str]:
    try:
        current_app.extensions["monitor"].check()
    except UnavailableError as error:  # anyone may ask, and the cause may name a server
        log.warning("Not ready: %s", error)
        raise UnavailableError("the database or the index cannot be reached: run `clir doctor`") from error
    return {"status": "ok"}


@blueprint.get("/metrics")
def metrics() -> Response:
    app, present = clir(), CollectorRegistry()
    if app.settings.public:
        require("searcher")
    documents = Gauge("clir_documents", "Searchable documents that the caller may see", ["lang"], registry=present)
    for lang, counts in app.vocabulary.snapshot().counts(visible_collections()).items():
        documents.labels(lang).set(counts.documents)
    _measure_work(app, present)
    body = generate_latest(current_app.extensions["monitor"].registry) + generate_latest(present)
    return Response(body, content_type=CONTENT_TYPE_LATEST)


def _measure_work(app: Clir, registry: CollectorRegistry) -> None:
    """Every label is always there, so that an alert can ask for a zero."""

    def gauge(name: str, meaning: str, column: sa.Column[str], labels: Sequence[str], *which: Any) -> None:
        rows = connection.execute(sa.select(column, sa.func.count()).where(*which).group_by(column)).all()
        counts, metric = dict(rows), Gauge(name, meaning, [column.name], registry=registry)
        for label in labels:
            metric.labels(label).set(counts.get(label, 0))

    stages, queued = (READ, *STAGES, "reindex", "train"), chunks.c.state.in_(["waiting", "running"])
    with app.db.read() as connection:
        gauge("clir_jobs", "Jobs that are kept", jobs.c.state, ("open", "done", "failed", "cancelled"))
        gauge("clir_chunks_queued", "Chunks of work that are waiting or in hand", chunks.c.stage, stages, queued)
        gauge("clir_chunks_set_aside", "Chunks that kept failing", chunks.c.stage, stages, chunks.c.state == "aside")
        gauge(
            "clir_workers", "Live worker processes", leases.c.role, (BULK, QUERIES), leases.c.expires > now(connection)
        )
        behind = connection.execute(sa.select(sa.func.count(index_changes.c.id))).scalar_one()
    Gauge("clir_index_batches_waiting", "Batches of changes that the index has yet to get", registry=registry).set(
        behind
    )

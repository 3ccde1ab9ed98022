"""The Celery application, and messages to the workers. Celery is imported only where it is used.

With no broker set, each worker runs on Celery's in-memory one, and queues to itself what it finds in the database.
"""

from __future__ import annotations

import functools
import logging
import re
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from celery import Celery

    from clir.app import Clir

log = logging.getLogger(__name__)

IN_MEMORY = "memory://localhost"
WORK, TRANSLATE_QUERY = "clir.work", "clir.translate_query"
_PATIENCE_SECONDS = 3
_QUIET_SECONDS = 30
_unreachable_until: dict[str, float] = {}


def url(app: Clir) -> str | None:
    written = app.settings.broker_url
    return re.sub("^valkey", "redis", written.get_secret_value()) if written else None


@functools.cache
def celery_app(broker: str) -> Celery:
    from celery import Celery

    celery = Celery("clir", set_as_current=False, fixups=[])
    timeouts = {"socket_timeout": _PATIENCE_SECONDS, "socket_connect_timeout": _PATIENCE_SECONDS}
    celery.conf.update(
        broker_read_url=broker,
        broker_write_url=broker,
        broker_transport_options={"polling_interval": 0.02} if broker == IN_MEMORY else {**timeouts, "max_retries": 0},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_publish_retry=False,
        task_ignore_result=True,
        task_routes={WORK: "bulk", TRANSLATE_QUERY: "queries"},
        # The in-memory broker's loop sleeps for seconds when it is at its limit.
        worker_prefetch_multiplier=0 if broker == IN_MEMORY else 1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return celery


def send(broker: str, task: str, *arguments: Any, **options: Any) -> bool:
    """Whether the broker took the message."""
    from kombu.exceptions import OperationalError

    try:
        celery_app(broker).send_task(task, arguments, ignore_result=True, **options)
    except OperationalError as error:
        log.debug("The broker cannot be reached: %s", error)
        return False
    return True


def announce(app: Clir, job_id: int | None) -> None:
    """Call this after the commit. Workers also look for themselves, so a failure costs only time."""
    broker = url(app)
    if broker and time.monotonic() > _unreachable_until.get(broker, 0) and not send(broker, WORK, job_id):
        _unreachable_until[broker] = time.monotonic() + _QUIET_SECONDS

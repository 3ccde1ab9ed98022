"""Query translation on a cluster: a task on a queue of its own, so that bulk work never delays a search."""

from __future__ import annotations

import functools
import secrets
import time
from collections.abc import Sequence
from concurrent import futures
from contextlib import suppress
from typing import TYPE_CHECKING

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from clir.search.planning.query_translation import Dispatch, translate_query
from clir.text.languages import Pair
from indexer import broker, deployment, leases

if TYPE_CHECKING:
    from clir.app import Clir

_MOST_ASKING = 32
_KEPT_SECONDS = 60
"""For a request that no worker has taken, or an answer that nobody waited for."""
_LONGEST_SECONDS = 60
_LOOK_SECONDS = 1.0
_WORKERS_SHARE = 0.9
"""Of the deadline, so that the best translation so far still arrives in time."""


@functools.cache
def client(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_timeout=3, socket_connect_timeout=3, retry=Retry(NoBackoff(), 1))


def answer(app: Clir, text: str, pairs: Sequence[str], deadline: float, paid: bool, reply_to: str) -> None:
    """The task. The translations go into the database, late or not, and the broker only says that they are there."""
    in_time = False
    try:
        in_time = translate_query(app, text, list(map(Pair.parse, pairs)), deadline, paid)
    finally:
        with suppress(redis.RedisError), client(str(broker.url(app))).pipeline() as reply:
            reply.rpush(reply_to, int(in_time))
            reply.expire(reply_to, _KEPT_SECONDS)
            reply.execute()


def dispatcher(app: Clir) -> Dispatch:
    """Without a deadline the result must repeat, so what no worker answers is then translated in this process."""
    deployment.check_broker(app)
    asking = futures.ThreadPoolExecutor(_MOST_ASKING, "query")

    def dispatch(text: str, pairs: Sequence[Pair], deadline: float | None, paid: bool) -> bool:
        if not leases.count(app.db, leases.QUERIES):
            return deadline is None and translate_query(app, text, pairs, None, paid)
        end = time.monotonic() + (_LONGEST_SECONDS if deadline is None else deadline)
        # In another thread, so that a broker that hangs costs no more than the deadline.
        asked = asking.submit(_ask, app, text, pairs, paid, end)
        in_time = bool(futures.wait([asked], end - time.monotonic()).done) and asked.result()
        asked.cancel()
        return in_time or (deadline is None and translate_query(app, text, pairs, None, paid))

    return dispatch


def _ask(app: Clir, text: str, pairs: Sequence[Pair], paid: bool, end: float) -> bool:
    reply_to = f"clir-reply-{secrets.token_hex(12)}"
    arguments = text, list(map(str, pairs)), _WORKERS_SHARE * (end - time.monotonic()), paid, reply_to
    if not broker.send(str(broker.url(app)), broker.TRANSLATE_QUERY, *arguments, expires=_KEPT_SECONDS):
        return False
    with suppress(redis.RedisError):
        while (left := end - time.monotonic()) > 0:
            if reply := client(str(broker.url(app))).blpop([reply_to], max(0.01, min(left, _LOOK_SECONDS))):
                return bool(int(reply[1]))
            if not leases.count(app.db, leases.QUERIES):
                break
    return False

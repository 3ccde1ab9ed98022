"""Limits on rate and size. Counts are kept in memory, under a keyed hash, so no address is stored."""

from __future__ import annotations

import functools
import hmac
import ipaddress
import math
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from flask import Flask, current_app, request
from flask_login import current_user
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from webapp.access.visitor import View

P = ParamSpec("P")
R = TypeVar("R")


def init_app(flask_app: Flask) -> None:
    flask_app.extensions["rate_limiter"] = FixedWindowRateLimiter(MemoryStorage())


def address(written: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        parsed = ipaddress.ip_address((written or "").strip("[]"))
    except ValueError:
        return None
    return getattr(parsed, "ipv4_mapped", None) or parsed


def _visitor() -> str:
    if current_user.is_authenticated:
        return str(current_user.account.id)
    client = address(request.remote_addr)
    network = client.packed[:8] if client else b""  # one IPv6 customer has a whole /64
    return hmac.digest(str(current_app.secret_key).encode(), network, "sha256")[:16].hex()


def count(rate: RateLimitItem, scope: str) -> None:
    """Count this request, and refuse it if the visitor is over the rate."""
    limiter, visitor = current_app.extensions["rate_limiter"], _visitor()
    if not limiter.hit(rate, scope, visitor):
        seconds = max(1, math.ceil(limiter.get_window_stats(rate, scope, visitor).reset_time - time.time()))
        raise TooManyRequests(f"The limit is {rate}. Try again in {seconds} seconds.", retry_after=seconds)


def limited(rate: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """A limit of the view's own, such as "30/minute", for each visitor."""
    parsed = parse(rate)

    def decorate(view: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(view)
        def counted(*args: P.args, **kwargs: P.kwargs) -> R:
            count(parsed, f"{view.__module__}.{view.__name__}")
            return view(*args, **kwargs)

        return counted

    return decorate


def takes_uploads(view: View) -> View:
    """Reviewers and admins may send the view a body of up to `max_upload_mb`."""
    vars(view)["takes_uploads"] = True
    return view

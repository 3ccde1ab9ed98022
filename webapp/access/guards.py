"""The checks before every request, and the headers after it."""

from __future__ import annotations

from flask import Flask, Response, abort, current_app, request
from flask_login import current_user
from flask_wtf.csrf import CSRFProtect, generate_csrf
from limits import RateLimitItemPerMinute
from markupsafe import Markup
from werkzeug.middleware.proxy_fix import ProxyFix

from clir.settings import Settings
from webapp.access import limits
from webapp.access.visitor import ask_to_log_in, bearer_token, is_marked

DEFAULT_RATE = 600
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # an address here holds the query
    "Cross-Origin-Opener-Policy": "same-origin",
}
_FORWARDING = ("X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Forwarded")


def init_app(flask_app: Flask, settings: Settings, host: str) -> None:
    on_loopback = _is_loopback(host) and not settings.proxies
    allowed_hosts = {_host_name(name) for name in settings.allowed_hosts}
    if hops := settings.proxies:
        flask_app.wsgi_app = ProxyFix(flask_app.wsgi_app, x_for=hops, x_proto=1, x_host=1)  # type: ignore[method-assign]
    flask_app.config.update(
        MAX_CONTENT_LENGTH=settings.max_request_mb * 10**6,
        MAX_FORM_MEMORY_SIZE=settings.max_request_mb * 10**6,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_SSL_STRICT=False,  # _check_origin does that, also for a browser that sends no Referer
        WTF_CSRF_TIME_LIMIT=None,
    )
    CSRFProtect(flask_app)
    flask_app.add_template_global(csrf_field)
    flask_app.after_request(_add_headers)

    @flask_app.before_request
    def guard() -> None:
        name = _host_name(request.host)
        if (on_loopback or allowed_hosts) and not (_is_loopback(name) or name in allowed_hosts):
            abort(400, "The portal doesn't answer to this host name. The setting allowed_hosts can add it.")
        if _is_static() or request.path == "/healthz":
            return
        local = on_loopback and _is_loopback(name) and _came_directly()
        if rate := (0 if local else DEFAULT_RATE) if settings.rate_limit is None else settings.rate_limit:
            limits.count(RateLimitItemPerMinute(rate), "all")
        may_be_anonymous = local or settings.public or is_marked("open_to_all")
        if not current_user.is_authenticated and not (may_be_anonymous and bearer_token() is None):
            ask_to_log_in()
        _check_size(settings)
        if request.method not in ("GET", "HEAD", "OPTIONS"):
            _check_origin()
            if current_user.session:
                check_csrf_token()


def _host_name(host: str) -> str:
    """Without its port."""
    return (host.partition("]")[0] + "]" if host.startswith("[") else host.partition(":")[0]).lower().rstrip(".")


def _is_loopback(name: str | None) -> bool:
    return name == "localhost" or bool((parsed := limits.address(name)) and parsed.is_loopback)


def _came_directly() -> bool:
    """A proxy on this machine connects from loopback too, but for visitors who are elsewhere."""
    return _is_loopback(request.remote_addr) and not any(header in request.headers for header in _FORWARDING)


def _is_static() -> bool:
    return request.endpoint == "static"


def largest_body_mb(settings: Settings) -> int:
    is_upload = is_marked("takes_uploads") and current_user.can("reviewer")
    return settings.max_upload_mb if is_upload else settings.max_request_mb


def _check_size(settings: Settings) -> None:
    megabytes = largest_body_mb(settings)
    request.max_content_length = megabytes * 10**6
    if (request.content_length or 0) > megabytes * 10**6:
        abort(413, f"The request is larger than the limit of {megabytes} MB.")


def _check_origin() -> None:
    """Browsers say where a request comes from, which protects visitors who have no cookie to hold a token."""
    if site := request.headers.get("Sec-Fetch-Site"):
        foreign = site not in ("same-origin", "none")
    else:
        foreign = request.origin is not None and request.origin.partition("://")[2].lower() != request.host.lower()
    if foreign:
        abort(403, "The request came from another site.")


def check_csrf_token() -> None:
    current_app.extensions["csrf"].protect()


def csrf_field(always: bool = False) -> Markup:
    """For a form that is posted. A token needs a cookie, so an anonymous visitor gets one only on `always`."""
    if not (always or current_user.session):
        return Markup()
    return Markup('<input type="hidden" name="csrf_token" value="{}">').format(generate_csrf())


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    if not _is_static() and ("clir_session" in request.cookies or "Authorization" in request.headers):
        response.headers["Cache-Control"] = "no-store"
    return response

"""Every failure as one JSON shape for programs, and as a page for people."""

from __future__ import annotations

from dataclasses import dataclass

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, HTTPException, InternalServerError, NotFound, ServiceUnavailable

from clir.errors import ClirError, NotFoundError, UnavailableError

_FOR_PROGRAMS = ("/api/", "/healthz", "/metrics")
_PLAINER = {
    NotFound.description: "there is no page at this address",
    InternalServerError.description: "something failed on the server, whose log has the cause under this request's id",
}


@dataclass
class Problem:
    status: int
    message: str
    request_id: str


@dataclass
class Failure:
    error: Problem


def init_app(flask_app: Flask) -> None:
    flask_app.register_error_handler(HTTPException, _reply)
    flask_app.register_error_handler(ClirError, lambda error: _reply(as_http(error)))


def as_http(error: ClirError) -> HTTPException:
    if isinstance(error, UnavailableError):
        return ServiceUnavailable(str(error), retry_after=5)
    return (NotFound if isinstance(error, NotFoundError) else BadRequest)(str(error))


def _reply(error: HTTPException) -> Response:
    status = error.code or 500
    message = _PLAINER.get(str(error.description), str(error.description))
    if isinstance(error, CSRFError):
        message = "the page has expired: go back, reload it and try again"
    problem = Problem(status, message, g.get("request_id", ""))
    if request.path.startswith(_FOR_PROGRAMS) or request.accept_mimetypes.best == "application/json":
        response = jsonify(Failure(problem))
    else:
        response = make_response(render_template("error.html", **vars(problem)))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response

"""Every failure as one JSON shape for programs, and as a page for people."""

from __future__ import annotations

from dataclasses import dataclass

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, ServiceUnavailable

from clir.errors import ClirError, NotFoundError, UnavailableError

_FOR_PROGRAMS = ("/api/", "/healthz", "/metrics")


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
    message = "there is no page at this address" if error.description == NotFound.description else error.description
    problem = Problem(status, str(message), g.get("request_id", ""))
    if request.path.startswith(_FOR_PROGRAMS) or request.accept_mimetypes.best == "application/json":
        response = jsonify(Failure(problem))
    else:
        response = make_response(render_template("error.html", **vars(problem)))
    response.status_code = status
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response

"""Routes that are declared by their types, from which both the checks and the OpenAPI document follow."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, get_type_hints

import orjson
from flask import Blueprint, Response, request
from pydantic import BaseModel, TypeAdapter, ValidationError

from webapp.access.visitor import require
from webapp.errors import Failure
from webapp.parameters import from_address, refusal

blueprint = Blueprint("api", __name__, url_prefix="/api")
View = Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    view: View
    takes: type[BaseModel]
    gives: type
    status: int
    role: str | None


OPERATIONS: list[Operation] = []


def operation(method: str, path: str, status: int = 200, role: str | None = None) -> Callable[[View], View]:
    """The view takes one model: the body of a POST, and otherwise the parameters. It returns a dataclass."""

    def register(view: View) -> View:
        takes, gives = get_type_hints(view).values()

        @functools.wraps(view)
        def answer() -> Response:
            if role:
                require(role)
            reply = view(_from_body(takes) if method == "POST" else from_address(takes))
            return Response(orjson.dumps(reply), status, mimetype="application/json")

        blueprint.add_url_rule(path, view_func=answer, methods=[method])
        OPERATIONS.append(Operation(method, path, view, takes, gives, status, role))
        return view

    return register


def _from_body(model: type[BaseModel]) -> BaseModel:
    try:
        return model.model_validate_json(request.get_data().removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        raise refusal(error) from None


@blueprint.get("/openapi.json")
def openapi() -> Response:
    document = _document() | {"servers": [{"url": request.script_root or "/"}]}
    return Response(orjson.dumps(document, option=orjson.OPT_INDENT_2), mimetype="application/json")


@functools.cache
def _document() -> dict[str, Any]:
    kinds: list[Any] = [Failure, *(one.gives for one in OPERATIONS)]
    kinds += [one.takes for one in OPERATIONS if one.method == "POST"]
    references, definitions = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in kinds],
        ref_template="#/components/schemas/{model}",
    )

    def json(kind: type) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[kind, "validation"]}}}

    paths: dict[str, dict[str, Any]] = {}
    for one in OPERATIONS:
        summary, _, description = inspect.cleandoc(one.view.__doc__ or "").partition("\n\n")
        takes: dict[str, Any] = (
            {"requestBody": {"required": True, **json(one.takes)}}
            if one.method == "POST"
            else {"parameters": _parameters(one.takes)}
        )
        paths.setdefault(f"/api{one.path}", {})[one.method.lower()] = {
            "operationId": one.view.__name__,
            "summary": summary,
            "description": f"{description} Needs the role of {one.role}.".strip() if one.role else description,
            "security": [{"token": []}] if one.role else [{}, {"token": []}],
            **takes,
            "responses": {
                str(one.status): {"description": "Success", **json(one.gives)},
                "default": {"description": "Failure", **json(Failure)},
            },
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "clir", "summary": "Cross-language search", "version": version("clir")},
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _parameters(model: type[BaseModel]) -> list[dict[str, Any]]:
    """An address has no null: an optional parameter is left out instead."""
    schema = model.model_json_schema()
    return [
        {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "description": field.pop("description", ""),
            "schema": field.get("anyOf", [field])[0],
        }
        for name, field in schema["properties"].items()
    ]

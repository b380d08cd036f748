"""The OpenAPI 3.1 description of the JSON API, made from the queries' own types."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from moodtide.queries import catalog
from moodtide.queries.overview import Overview
from moodtide.queries.request import Option
from moodtide.queries.status import Status
from moodtide.web.routes import (
    LONGEST_VALUE,
    MOST_BODY_BYTES,
    MOST_DOCUMENTS,
    MOST_REPEATS,
    PREFIX,
    Delivery,
    served_options,
)

Schema = dict[str, Any]

_ERRORS = {
    "400": "A parameter is unknown, wrong or past its limit.",
    "401": "A token is set, and the request lacks it.",
    "403": "No token is set, and the Host header does not name loopback.",
    "503": "ClickHouse is away, or too many requests are waiting.",
}
_ERROR = {"$ref": "#/components/schemas/Error"}


class Error(msgspec.Struct):
    error: str


def description() -> Schema:
    queries = list(map(catalog.find, catalog.names()))
    types = [
        Error,
        Delivery,
        Overview,
        Status,
        *(row for query in queries for row in query.row_types),
    ]
    references, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    components["PostRow"]["required"] += ["marks", "title_marks"]  # which only HTTP adds
    schemas = dict(zip(types, references, strict=True))
    paths = {
        query.name: _operation(
            query.help, _reply([schemas[row] for row in query.row_types]), served_options(query)
        )
        for query in queries
    }
    paths["project"] = _operation(
        "The watches and sources, and a stamp that changes with the results. Cheap to poll.",
        schemas[Overview],
    )
    paths["status"] = _operation("Sources, gaps, nodes, lag and dead letters.", schemas[Status])
    paths["status"]["responses"]["404"] = _response("Nothing is stored yet.", _ERROR)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Moodtide", "version": version("moodtide")},
        "servers": [{"url": PREFIX}],
        "security": [{}, {"token": []}],
        "paths": {f"/{name}": {"get": {"operationId": name, **paths[name]}} for name in paths}
        | {"/documents": {"post": _sending(schemas[Delivery])}},
        "components": {
            "schemas": components,
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer"} for name in ("token", "inbox_token")
            },
        },
    }


def _sending(delivery: Schema) -> Schema:
    document = {"type": "object"}
    documents = {"type": "array", "items": document, "maxItems": MOST_DOCUMENTS}
    errors = {
        "400": "The body is not JSON, or no inbox has that name.",
        "401": "The inbox's token is missing or wrong.",
        "403": "The server takes no documents, or a web page has sent them.",
        "413": f"The body has over {MOST_BODY_BYTES:,} bytes, or too many documents.",
        "415": "The body is compressed, or of another type.",
        "503": "A service is away, or too many requests are waiting. Send it again.",
    }
    source = {"name": "source", "in": "query", "schema": {"type": "string"}}
    return {
        "operationId": "documents",
        "summary": "Import documents. The answer comes once Kafka has them.",
        "security": [{"inbox_token": []}],
        "parameters": [source | {"description": "An inbox source. The first by default."}],
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {"schema": {"anyOf": [documents, document]}},
                "application/x-ndjson": {"schema": {"type": "string"}},
            },
        },
        "responses": {
            "200": _response("Kafka has all but the rejected documents.", delivery),
            "422": _response("Every document is rejected.", delivery),
        }
        | {status: _response(cause, _ERROR) for status, cause in errors.items()},
    }


def _reply(rows: Sequence[Schema]) -> Schema:
    keys = {
        "rows": {"type": "array", "items": {"anyOf": rows} if len(rows) > 1 else rows[0]},
        "warnings": msgspec.json.schema(list[str]),
    }
    return {"type": "object", "properties": keys, "required": list(keys)}


def _operation(text: str, reply: Schema, options: Sequence[Option] = ()) -> Schema:
    return {
        "summary": text.partition("\n")[0],
        "description": text,
        "parameters": list(map(_parameter, options)),
        "responses": {"200": _response("The answer.", reply)}
        | {status: _response(cause, _ERROR) for status, cause in _ERRORS.items()},
    }


def _parameter(option: Option) -> Schema:
    return {
        "name": option.label,
        "in": "query",
        "description": option.help,
        "required": option.required,
        "schema": schema_of(option),
    }


def schema_of(option: Option) -> Schema:
    one: Schema
    if option.choices:
        one = {"type": "string", "enum": list(option.choices)}
    elif option.is_time or option.type is str:
        one = {"type": "string", "maxLength": LONGEST_VALUE}
    else:
        one = msgspec.json.schema(option.type)
    return {"type": "array", "items": one, "maxItems": MOST_REPEATS} if option.repeated else one


def _response(meaning: str, schema: Schema) -> Schema:
    return {"description": meaning, "content": {"application/json": {"schema": schema}}}

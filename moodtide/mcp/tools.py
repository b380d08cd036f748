"""The tools: one for each query of the catalog, and two that describe the project."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec

from moodtide.mcp.brevity import Data, options_of_brevity, shortened, written
from moodtide.queries import catalog
from moodtide.queries.overview import read_overview
from moodtide.queries.registry import Query
from moodtide.queries.request import RANKING_LIMIT, Option, read_options
from moodtide.queries.results import Live, NothingStoredError, Results
from moodtide.queries.status import read_status
from moodtide.web.openapi import Schema, schema_of
from moodtide.web.routes import read_parameters, served_answer, served_options
from schemas.errors import InputError

USUAL_CHARACTERS = 24_000  # of an answer that was given no limit, where fewer rows can keep to it
MOST_CHARACTERS = 60_000


class Reply(msgspec.Struct):
    rows: list[Data]
    warnings: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Tool:
    name: str
    help: str
    read: Callable[[Live, dict[str, object]], object]
    options: Sequence[Option] = ()

    @property
    def input_schema(self) -> Schema:
        return {
            "type": "object",
            "properties": {
                one.label: schema_of(one) | {"description": one.help} for one in self.options
            },
            "required": [one.label for one in self.options if one.required],
            "additionalProperties": False,
        }

    def __call__(self, live: Live, arguments: Mapping[str, object]) -> Data:
        given = read_parameters(self.options, _as_texts(arguments))
        found: Data = msgspec.to_builtins(self.read(live, given))
        return found


def all_tools() -> dict[str, Tool]:
    tools = [
        Tool(
            "project",
            "List the watches with their dates and sizes, the sources and the time zone.",
            _project,
        ),
        Tool(
            "status",
            "Show whether collection is healthy: sources, gaps, backlog and unreadable pages.",
            lambda live, _: shortened(msgspec.to_builtins(read_status(_results(live)))),
        ),
        *(
            Tool(
                one.name,
                one.help,
                partial(_ask, one),
                served_options(one) + options_of_brevity(one),
            )
            for one in map(catalog.find, catalog.names())
        ),
    ]
    return {tool.name: tool for tool in tools}


def _as_texts(arguments: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """As in a URL, so that both are read by the same rules."""
    for label, given in arguments.items():
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, dict | list):
                raise InputError(f"{label[:50]}: give a text, a number or a list of them.")
            yield (
                label,
                "" if value is None else value if isinstance(value, str) else json.dumps(value),
            )


def _results(live: Live) -> Results:
    """An error, since no rows would read as if nobody had posted."""
    if not (results := live.results()):
        raise NothingStoredError(live.project)
    return results


def _project(live: Live, _: object) -> object:
    _results(live)
    return read_overview(live, None)


def _ask(query: Query[Any, Any], live: Live, given: dict[str, object]) -> Reply:
    results = _results(live)
    if "limit" in given or "limit" in query.without:
        reply = _reply(query, results, given)
    else:
        reply = _usual_reply(query, results, given)
    if (size := len(written(reply))) > MOST_CHARACTERS:
        raise InputError(
            f"The answer has {size:,} characters, and the most is {MOST_CHARACTERS:,}. "
            "Choose `fields`, or ask for fewer rows."
        )
    return reply


def _usual_reply(query: Query[Any, Any], results: Results, given: dict[str, object]) -> Reply:
    """Asks again for fewer rows, since only the query knows which to keep."""
    limit = query.usually_served or RANKING_LIMIT
    reply = _reply(query, results, given | {"limit": limit})
    if (size := len(written(reply))) > USUAL_CHARACTERS and len(reply.rows) > 1:
        limit = max(1, min(limit, len(reply.rows)) * USUAL_CHARACTERS // size)
        reply = _reply(query, results, given | {"limit": limit})
    if len(reply.rows) >= limit:
        reply.notes.append(
            f"There may be more rows: `limit` was {limit}. Give a greater one, with `fields` to "
            "keep the answer small."
        )
    return reply


def _reply(query: Query[Any, Any], results: Results, given: dict[str, object]) -> Reply:
    brevity = read_options(options_of_brevity(query), given, results.zone)
    answer = served_answer(query, results, given)
    rows = list(answer.rows)
    notes = list(filter(None, answer.notes(rows))) if answer.notes else []
    data: list[Data] = msgspec.to_builtins(rows)
    if fields := brevity.get("fields"):
        data = [{key: row[key] for key in fields if key in row} for row in data]
    if not brevity.get("whole") and (short := shortened(data)) != data:
        data = short
        notes.append("Long texts or lists of ids are cut. `whole` gives all of them.")
    return Reply(data, answer.warnings, notes)

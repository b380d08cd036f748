"""Answers a query over HTTP: reads its parameters, and keeps it to what a server can afford."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict

from moodtide.queries.catalog.posts import PostRow, marked
from moodtide.queries.registry import Answer, Query, Row
from moodtide.queries.request import Limit, Option, read_options
from moodtide.queries.results import Live, Results
from schemas.errors import InputError

PREFIX = "/api/v1"
WORKBENCH = "/workbench/"  # the page's own calls, which any release may change
DOCUMENTS = f"{PREFIX}/documents"
MOST_BODY_BYTES = 4 * 1024 * 1024
MOST_DOCUMENTS = 10_000
LONGEST_VALUE = 200
MOST_REPEATS = 50
NOTHING_STORED = "Nothing is stored yet. `moodtide import` or `moodtide run` brings documents in."


class Reply(msgspec.Struct):
    rows: list[Row]
    warnings: list[str]


class RejectedItem(msgspec.Struct):
    item: int  # its place in the list, or its line, from 1 on
    reason: str
    detail: str


class Delivery(msgspec.Struct):
    source: str
    accepted: int
    rejected: list[RejectedItem]


def served_options(query: Query[Any, Any]) -> list[Option]:
    limit = Annotated[int, msgspec.Meta(ge=1, le=query.most_served)]
    return [replace(one, type=limit) if one.type == Limit else one for one in query.options]


def read_parameters(
    options: Sequence[Option], pairs: Iterable[tuple[str, str]]
) -> dict[str, object]:
    """The texts that are given, by field. An empty value is not given, as in a form."""
    texts: dict[str, list[str]] = {option.label: [] for option in options}
    for label, text in pairs:
        if label not in texts:
            known = ", ".join(texts) or "none"
            raise InputError(f"There is no parameter {label[:50]!r} here. There are: {known}.")
        if len(text) > LONGEST_VALUE:
            raise InputError(f"{label}: longer than {LONGEST_VALUE} characters.")
        if text:
            texts[label].append(text)
    given: dict[str, object] = {}
    for option in options:
        values, most = texts[option.label], MOST_REPEATS if option.repeated else 1
        if len(values) > most:
            raise InputError(f"{option.label}: given {len(values)} times, and the most is {most}.")
        if values:
            given[option.name] = values if option.repeated else values[0]
    return given


def reply(query: Query[Any, Any], live: Live, given: dict[str, object]) -> Reply:
    if not (results := live.results()):
        read_options(served_options(query), given, live.project.settings.zone)  # which may refuse
        return Reply([], [NOTHING_STORED])
    answer = served_answer(query, results, given)
    return Reply([_with_marks(results, row) for row in answer.rows], answer.warnings)


def served_answer(
    query: Query[Any, Any], results: Results, given: dict[str, object]
) -> Answer[Row]:
    given = {"limit": query.usually_served} | given
    values = read_options(served_options(query), given, results.zone)
    answer: Answer[Row] = query(results, query.request_type(**values))
    if answer.count and (rows := answer.count()) > query.most_served:
        raise InputError(
            f"The range has {rows:,} rows, and a reply has at most {query.most_served:,}. "
            "Narrow it, lengthen `every`, or give a `limit`."
        )
    return answer


def _with_marks(results: Results, value: Any) -> Any:
    """Marks the cues of every post, however deep it lies."""
    if isinstance(value, PostRow):
        return marked(results, value)
    if isinstance(value, list):
        return [_with_marks(results, item) for item in value]
    if isinstance(value, Row):
        return type(value)(**{key: _with_marks(results, one) for key, one in asdict(value).items()})
    return value

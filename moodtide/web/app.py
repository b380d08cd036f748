"""The web application: the page's files and calls, the JSON API and the probes."""

from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from moodtide.queries import catalog
from moodtide.queries.overview import Overview, read_overview
from moodtide.queries.request import Option
from moodtide.queries.results import Live
from moodtide.queries.status import Status, read_status
from moodtide.web.calls import add_calls
from moodtide.web.files import add_files
from moodtide.web.guards import add_headers, admitting, errors_as_json, refusal
from moodtide.web.lanes import CONCURRENT_QUERIES, Lane
from moodtide.web.metrics import measure
from moodtide.web.openapi import description
from moodtide.web.routes import (
    DOCUMENTS,
    NOTHING_STORED,
    PREFIX,
    read_parameters,
    reply,
    served_options,
)
from moodtide.web.workbench import Workbench
from schemas.settings.web import WebSettings

AddRoutes = Callable[[web.Application], None]


def application(
    live: Live, settings: WebSettings, door: AddRoutes | None = None
) -> web.Application:
    """Each request is answered from the generation that is live then."""
    settings.check_is_guarded()
    # Neither a long query nor a Kafka that is away may hold up the page's poll.
    lanes = queries, polls, statuses, changes = [Lane(n) for n in (CONCURRENT_QUERIES, 2, 1, 4)]

    async def close(_: web.Application) -> None:
        for lane in lanes:
            lane.close()

    known: Overview | None = None

    def overview(_: object) -> Overview:
        nonlocal known
        known = found = read_overview(live, known)
        return found

    app = web.Application()
    counting = measure(app, lambda: sum(lane.in_hand for lane in lanes))
    app.middlewares.extend([counting, errors_as_json, admitting(settings)])
    app.on_response_prepare.append(add_headers)
    app.on_cleanup.append(close)
    handlers = {
        **{
            query.name: _handler(queries, partial(reply, query, live), served_options(query))
            for query in map(catalog.find, catalog.names())
        },
        "project": _handler(polls, overview),
        "status": _handler(statuses, lambda _: _status(live)),
        "openapi.json": _handler(polls, lambda _: description()),
    }
    app.add_routes(web.get(f"{PREFIX}/{name}", handler) for name, handler in handlers.items())
    app.router.add_get("/healthz", _alive)
    add_files(app)
    add_calls(app, Workbench(live), reading=queries, changing=changes)
    (door or _add_closed_door)(app)
    return app


def _add_closed_door(app: web.Application) -> None:
    async def refuse(_: web.Request) -> web.Response:
        needs = 'a source of type "inbox", and MOODTIDE_INBOX_TOKEN or inbox.token_file'
        return refusal(403, f"This server takes no documents. That needs {needs}.")

    app.router.add_post(DOCUMENTS, refuse)


def _handler(
    lane: Lane,
    answer: Callable[[dict[str, object]], object],
    options: Sequence[Option] = (),
) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        given = read_parameters(options, request.query.items())
        body = await lane.run(
            lambda: msgspec.json.encode(found) if (found := answer(given)) else None
        )
        if not body:
            return refusal(404, NOTHING_STORED)
        return web.Response(body=body, content_type="application/json")

    return handle


def _status(live: Live) -> Status | None:
    results = live.results()
    return read_status(results) if results else None


async def _alive(_: web.Request) -> web.Response:
    """Even with ClickHouse away, which a restart of this role would not cure."""
    return web.Response(text="ok\n")

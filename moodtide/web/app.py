"""The web application: the page's files, the JSON API and the probes."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from moodtide.queries import catalog
from moodtide.queries.overview import Overview, read_overview
from moodtide.queries.request import Option
from moodtide.queries.results import Live
from moodtide.queries.status import Status, read_status
from moodtide.web.guards import add_headers, admitting, errors_as_json, refusal
from moodtide.web.lanes import Lane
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
from schemas.settings.web import WebSettings

STATIC = Path(__file__).with_name("static")
CONCURRENT_QUERIES = 4

AddRoutes = Callable[[web.Application], None]


def application(
    live: Live, settings: WebSettings, door: AddRoutes | None = None
) -> web.Application:
    """Each request is answered from the generation that is live then."""
    settings.check_is_guarded()
    # Neither a long query nor a Kafka that is away may hold up the page's poll.
    lanes = queries, polls, statuses = Lane(CONCURRENT_QUERIES), Lane(2), Lane(1)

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
    app.add_routes(
        [web.get("/", _file), web.get("/static/{name:.+}", _file), web.get("/healthz", _alive)]
    )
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


async def _file(request: web.Request) -> web.FileResponse:
    if not (path := _path_of(request.match_info.get("name", "index.html"))):
        raise web.HTTPNotFound
    return web.FileResponse(path, headers={hdrs.CACHE_CONTROL: "no-cache"})


def _path_of(name: str) -> Path | None:
    """The name is only compared, and never becomes a path."""
    if name == "plotly.min.js":
        return Path(str(files("plotly") / "package_data" / name))
    served = (path for path in STATIC.rglob("*") if path.is_file())
    return next((path for path in served if path.relative_to(STATIC).as_posix() == name), None)

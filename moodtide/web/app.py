"""The web application: the page's files, the JSON API and the probes."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from moodtide.queries.results import Results, Row
from moodtide.queries.status import read_status, status_row
from moodtide.web.guards import add_headers, admitting, errors_as_json, refusal
from moodtide.web.lanes import Lane
from moodtide.web.live import NOTHING_STORED, Live
from moodtide.web.metrics import measure
from moodtide.web.openapi import description
from moodtide.web.parameters import Parameter, read_parameters
from moodtide.web.routes import PREFIX, QUERIES
from schemas.settings.web import WebSettings

STATIC = Path(__file__).with_name("static")
CONCURRENT_QUERIES = 4


def application(results: Results | Live, settings: WebSettings) -> web.Application:
    """Whichever generation `results` reads, each request is answered from the live one."""
    settings.check_is_guarded()
    live = results if isinstance(results, Live) else Live(results.project, results.catalogue)
    # Neither a long query nor a Kafka that is away may hold up the page's poll.
    lanes = queries, polls, statuses = Lane(CONCURRENT_QUERIES), Lane(2), Lane(1)

    async def close(_: web.Application) -> None:
        for lane in lanes:
            lane.close()

    app = web.Application()
    counting = measure(app, lambda: sum(lane.in_hand for lane in lanes))
    app.middlewares.extend([counting, errors_as_json, admitting(settings)])
    app.on_response_prepare.append(add_headers)
    app.on_cleanup.append(close)
    handlers = {
        **{q.name: _handler(queries, partial(q.reply, live), q.parameters) for q in QUERIES},
        "project": _handler(polls, lambda _: live.overview()),
        "status": _handler(statuses, lambda _: _status(live)),
        "openapi.json": _handler(polls, lambda _: description()),
    }
    app.add_routes(web.get(f"{PREFIX}/{name}", handler) for name, handler in handlers.items())
    app.add_routes(
        [web.get("/", _file), web.get("/static/{name:.+}", _file), web.get("/healthz", _alive)]
    )
    return app


def _handler(
    lane: Lane,
    reply: Callable[[dict[str, Any]], Row | None],
    parameters: Sequence[Parameter] = (),
) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        given = read_parameters(parameters, request.query.items())
        body = await lane.run(lambda: (row := reply(given)) and msgspec.json.encode(row))
        if not body:
            return refusal(404, NOTHING_STORED)
        return web.Response(body=body, content_type="application/json")

    return handle


def _status(live: Live) -> Row | None:
    results = live.results()
    return status_row(results, read_status(results)) if results else None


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

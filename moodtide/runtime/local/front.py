"""The local ClickHouse server: as much of the HTTP interface as our client uses, over chDB."""

import asyncio
import hmac
import os
import sys
from base64 import b64encode
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event

from aiohttp import web

from moodtide.runtime.local.home import HOST, USERNAME, Home
from moodtide.runtime.local.protocol import Code, QueryError, Statement, read_statement

if __name__ == "__main__":
    # chDB imports Arrow where it finds it, for formats that are never asked of it here.
    sys.modules["pyarrow"] = None  # type: ignore[assignment]

from moodtide.runtime.local.engine import Engine

CONCURRENT_QUERIES = 8
# Well within the tables' old_parts_lifetime, after which a failed merge could not be undone.
WATCH_SECONDS = 5
MAX_BODY_BYTES = 1 << 30
MAX_URL_BYTES = 1 << 20  # as ClickHouse's http_max_uri_size


class Front:
    def __init__(self, engine: Engine, password: str) -> None:
        self._engine = engine
        self._pool = ThreadPoolExecutor(CONCURRENT_QUERIES)
        self._running: set[Future[bytes]] = set()
        self._authorization = b"Basic " + b64encode(f"{USERNAME}:{password}".encode())

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    async def ping(self, _: web.Request) -> web.Response:
        return web.Response(text="Ok.\n")

    async def query(self, request: web.Request) -> web.Response:
        try:
            self._authenticate(request)
            work = self._pool.submit(self._engine.run, await _read(request))
            self._running.add(work)
            work.add_done_callback(self._running.discard)
            return web.Response(body=await asyncio.wrap_future(work))
        except QueryError as error:
            return web.Response(
                status=403 if error.code == Code.AUTHENTICATION_FAILED else 500,
                text=str(error),
                headers={"X-ClickHouse-Exception-Code": str(error.code)},
            )

    async def watching_merges(self, _: web.Application) -> AsyncIterator[None]:
        async def watch() -> None:
            while not closing.is_set():
                await asyncio.to_thread(self._engine.end_if_a_write_failed)
                await asyncio.to_thread(closing.wait, WATCH_SECONDS)

        closing = Event()
        watcher = asyncio.create_task(watch())
        yield
        closing.set()
        await watcher

    def _authenticate(self, request: web.Request) -> None:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(offered, self._authorization):
            raise QueryError.of(
                Code.AUTHENTICATION_FAILED,
                "Authentication failed: the user name or the password is wrong.",
            )


async def _read(request: web.Request) -> Statement:
    if "Content-Encoding" in request.headers:
        raise QueryError.of(Code.NOT_IMPLEMENTED, "The local ClickHouse takes no compressed data.")
    arguments = dict(request.query)
    if request.content_type != "multipart/form-data":
        return read_statement(arguments, await request.read())
    for name, value in (await request.post()).items():
        if not isinstance(value, str):
            raise QueryError.of(Code.NOT_IMPLEMENTED, "The local ClickHouse takes no files.")
        arguments[name] = value
    return read_statement(arguments, b"")


def main() -> None:
    status = Home(Path()).read_status()
    try:
        engine = Engine()
    except (RuntimeError, OSError) as error:
        # The keeper quotes the last line of the log.
        sys.exit(" ".join(str(error).partition(", Stack trace")[0].split()))
    front = Front(engine, status.password)
    app = web.Application(
        client_max_size=MAX_BODY_BYTES, handler_args={"max_line_size": MAX_URL_BYTES}
    )
    app.cleanup_ctx.append(front.watching_merges)
    app.router.add_get("/ping", front.ping)
    app.router.add_route("*", "/", front.query)
    web.run_app(
        app, host=HOST, port=status.ports[0], print=None, access_log=None, shutdown_timeout=0.5
    )
    # Nobody waits for a query that is still running, and what was acknowledged is on disk.
    if not front.is_busy:
        engine.close()
    os._exit(0)


if __name__ == "__main__":
    main()

"""Serves the application from a thread, beside whatever else the command does."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Thread

from aiohttp import web
from msgspec.structs import replace
from yarl import URL

from moodtide.queries.results import Live
from moodtide.terminal import warn
from moodtide.web.app import application
from schemas.errors import SettingsError
from schemas.settings.web import WebSettings

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class CannotListenError(SettingsError):
    pass


@contextmanager
def serving(live: Live, settings: WebSettings) -> Iterator[URL]:
    """Yields the page's address."""
    app = application(live, settings)
    with ExitStack() as stack:
        loop = asyncio.new_event_loop()
        stack.callback(loop.close)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=1)
        loop.run_until_complete(runner.setup())
        stack.callback(lambda: loop.run_until_complete(runner.cleanup()))
        try:
            loop.run_until_complete(web.TCPSite(runner, settings.host, settings.port).start())
        except (OSError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            raise CannotListenError(
                f"The page cannot be served at {settings.host}, port {settings.port}: "
                f"{os.strerror(number) if number > 0 else 'there is no such host'}."
            ) from error
        host, port, *_ = runner.addresses[0]
        thread = Thread(target=loop.run_forever, name="web", daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(loop.call_soon_threadsafe, loop.stop)
        yield URL.build(scheme="http", host=_EVERYWHERE.get(host, host), port=port, path="/")


@contextmanager
def serving_if_possible(live: Live, settings: WebSettings) -> Iterator[URL | None]:
    """On another port if its own is taken, or not at all: the page must not stop a crawl."""
    with ExitStack() as stack:
        url = None
        for port in dict.fromkeys([settings.port, 0]):
            try:
                url = stack.enter_context(serving(live, replace(settings, port=port)))
                break
            except CannotListenError as error:
                warn(f"{error} {'Trying a free port.' if port else 'Going on without it.'}")
        yield url

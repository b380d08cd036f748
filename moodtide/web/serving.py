"""Serves the application from a thread, beside whatever else the command does."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread

from aiohttp import web
from msgspec.structs import replace
from yarl import URL

from moodtide.project import ProjectFolder
from moodtide.queries.results import Live
from moodtide.runtime.pipeline import Pipeline
from moodtide.runtime.waiting import noting_backlog
from moodtide.terminal import say, warn
from moodtide.web.app import AddRoutes, application
from moodtide.web.routes import DOCUMENTS
from moodtide.web.signing_in import link_to
from schemas.errors import SettingsError
from schemas.settings.project import Settings
from schemas.settings.web import WebSettings

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class CannotListenError(SettingsError):
    pass


@contextmanager
def serving(live: Live, settings: WebSettings, door: AddRoutes | None = None) -> Iterator[URL]:
    """Yields the page's address."""
    app = application(live, settings, door)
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
def serving_if_possible(
    live: Live, settings: WebSettings, door: AddRoutes | None = None
) -> Iterator[URL | None]:
    """On another port if its own is taken, or not at all: the page must not stop a crawl."""
    with ExitStack() as stack:
        url = None
        for port in dict.fromkeys([settings.port, 0]):
            try:
                url = stack.enter_context(serving(live, replace(settings, port=port), door))
                break
            except CannotListenError as error:
                warn(f"{error} {'Trying a free port.' if port else 'Going on without it.'}")
        yield url


@contextmanager
def inbox_door(
    project: ProjectFolder, stop: Event, pipeline: Pipeline | None = None
) -> Iterator[AddRoutes | None]:
    """Adds the path that takes documents, if the settings open it. Only then is Kafka needed."""
    if not project.settings.takes_documents:
        yield None
        return
    from moodtide.web.inbox import Door  # which loads all of importing

    with ExitStack() as stack:
        if pipeline is None:
            pipeline = stack.enter_context(Pipeline.open(project, stop))
            stack.enter_context(noting_backlog(pipeline))
        yield stack.enter_context(Door.open(pipeline)).add_to


def announce(settings: Settings, url: URL, key: str) -> None:
    say(f"The page is at {link_to(url, key)}", "bold")
    if key:
        say("That link signs you in until this command ends, so keep it to yourself.")
    elif not settings.web.edit_token.reveal():
        say("The page only reads until MOODTIDE_WEB_EDIT_TOKEN or web.edit_token_file is set.")
    if settings.takes_documents:
        say(f"Programs can send documents to {url.with_path(DOCUMENTS)}")
    elif settings.inboxes:
        say("No document is taken over HTTP until MOODTIDE_INBOX_TOKEN or inbox.token_file is set.")

"""Answers `POST /workbench/SCREEN/NAME` with the call of that name in `screens/SCREEN.py`."""

import asyncio
import inspect
import pkgutil
from functools import cache, partial
from importlib import import_module
from urllib.parse import quote

import msgspec
from aiohttp import hdrs, web

from moodtide.web import screens
from moodtide.web.guards import MAY_CHANGE, unread
from moodtide.web.lanes import Lane
from moodtide.web.routes import WORKBENCH
from moodtide.web.workbench import Call, Download, Workbench
from schemas.errors import InputError, SettingsError

SIGN_IN = "To change anything, open the link that Moodtide printed, or sign in with the edit token."


def add_calls(app: web.Application, workbench: Workbench, reading: Lane, changing: Lane) -> None:
    async def answer(request: web.Request) -> web.StreamResponse:
        # A screen's module is loaded on its first call, so that the server starts sooner.
        call = await asyncio.to_thread(find_call, **request.match_info)
        if not call:
            raise web.HTTPNotFound
        if call.changes and not request[MAY_CHANGE]:
            return unread(403, SIGN_IN)
        if inspect.iscoroutinefunction(call.function):
            return _response(await call.function(workbench, request))
        if request.content_length is None or request.content_length > call.most_bytes:
            return unread(413, f"A form may have {call.most_bytes // 1024:,} KB.")
        # The length of a compressed body says nothing of what it unpacks to.
        if request.content_type != "application/json" or hdrs.CONTENT_ENCODING in request.headers:
            return unread(415, "Send the form as JSON.")
        lane = changing if call.changes else reading
        return await lane.run(partial(_make, call, workbench, await request.content.read()))

    async def rights(request: web.Request) -> web.Response:
        return web.json_response({"may_change": request[MAY_CHANGE]})

    async def close(_: web.Application) -> None:
        workbench.close()

    app.router.add_post(WORKBENCH + "rights", rights)
    app.router.add_post(WORKBENCH + "{screen}/{name}", answer)
    app.on_cleanup.append(close)


@cache
def screen_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(screens.__path__)]


def find_call(screen: str, name: str) -> Call | None:
    if screen not in screen_names():
        return None
    found = getattr(import_module(f"{screens.__name__}.{screen}"), name, None)
    return found if isinstance(found, Call) else None


def _make(call: Call, workbench: Workbench, body: bytes) -> web.Response:
    try:
        form = msgspec.json.decode(body, type=call.form)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"The form cannot be read: {error}") from error
    try:
        return _response(call.function(workbench, form))
    except SettingsError as error:  # asking again would not cure it
        raise InputError(str(error)) from error


def _response(answer: object) -> web.Response:
    if isinstance(answer, web.Response):
        return answer
    if isinstance(answer, Download):
        disposition = f"attachment; filename*=UTF-8''{quote(answer.name, safe='')}"
        headers = {hdrs.CONTENT_TYPE: answer.content_type, hdrs.CONTENT_DISPOSITION: disposition}
        return web.Response(body=answer.body, headers=headers)
    body = msgspec.json.encode({} if answer is None else answer)
    return web.Response(body=body, content_type="application/json")

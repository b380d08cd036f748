"""The one path that writes: it takes documents from a program that has the inbox's token."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import msgspec
from aiohttp import HttpVersion11, hdrs, web

from moodtide.actions.feeding.intake import Intake, number_of
from moodtide.project import FollowedProject, ProjectFolder
from moodtide.runtime.pipeline import Pipeline
from moodtide.web.guards import bears, refusal, unread
from moodtide.web.lanes import Lane
from moodtide.web.routes import DOCUMENTS, MOST_BODY_BYTES, MOST_DOCUMENTS, Delivery, RejectedItem
from producers.feeding.batches import items_in
from schemas.errors import InputError, ServiceError
from schemas.settings.sources.fed import Inbox

MOST_IN_HAND = 8  # each holds its body
BODY_SECONDS = 60
# No form can send one of these, and another site's script would need a consent that is never given.
_BY_LINE = {"application/json": False, "application/x-ndjson": True, "application/jsonl": True}
_TOO_LARGE = (
    f"A request may have {MOST_BODY_BYTES // 2**20} MB and {MOST_DOCUMENTS:,} documents. "
    "Send them in parts."
)


class Door:
    def __init__(self, intake: Intake, project: ProjectFolder) -> None:
        self._intake, self._token = intake, project.settings.inbox.token.reveal().encode()
        self._file = FollowedProject(project)
        self._lane, self._in_hand, self._is_prepared = Lane(1), 0, False

    @classmethod
    @contextmanager
    def open(cls, pipeline: Pipeline) -> Iterator["Door"]:
        with Intake.open(pipeline) as intake:
            door = cls(intake, pipeline.project)
            try:
                yield door
            finally:
                door._lane.close()

    def add_to(self, app: web.Application) -> None:
        app.router.add_post(DOCUMENTS, self._receive, expect_handler=_invite_later)

    async def _receive(self, request: web.Request) -> web.Response:
        if refused := self._refusal(request):
            return refused
        inbox = self._inbox(request)
        if self._in_hand >= MOST_IN_HAND:
            raise ServiceError(f"{MOST_IN_HAND} requests are waiting already. Send it again soon.")
        self._in_hand += 1
        try:
            if (body := await _body_of(request)) is None:
                return refusal(413, _TOO_LARGE)
            by_line = _BY_LINE[request.content_type]
            return await self._lane.run(partial(self._take, inbox, body, by_line))
        finally:
            self._in_hand -= 1

    def _refusal(self, request: web.Request) -> web.Response | None:
        """All that the headers alone settle."""
        if hdrs.ORIGIN in request.headers:
            return unread(403, "A web page may not send documents. Send them from a program.")
        if not bears(request, self._token):
            cause = "The inbox's token is missing or wrong. Send `Authorization: Bearer TOKEN`."
            return unread(401, cause, {hdrs.WWW_AUTHENTICATE: "Bearer"})
        if (request.content_length or 0) > MOST_BODY_BYTES:
            return unread(413, _TOO_LARGE)
        if request.content_type not in _BY_LINE or hdrs.CONTENT_ENCODING in request.headers:
            kinds = "`Content-Type: application/json`, or `application/x-ndjson` for JSON Lines"
            return unread(415, f"Send the body uncompressed, with {kinds}.")
        return None

    def _inbox(self, request: web.Request) -> Inbox:
        for label in request.query.keys() - {"source"}:
            raise InputError(f"There is no parameter {label[:50]!r} here. There is: source.")
        inboxes = {inbox.name: inbox for inbox in self._file.current().settings.inboxes}
        name = request.query.get("source") or next(iter(inboxes), "")
        if name not in inboxes:
            known = ", ".join(inboxes) or "none"
            raise InputError(f"No inbox is named {name[:100]!r}. There are: {known}.")
        if inboxes[name].paused:
            raise ServiceError(f"The inbox {name!r} is paused. Send it again once it is resumed.")
        return inboxes[name]

    def _take(self, inbox: Inbox, body: bytes, by_line: bool) -> web.Response:
        if (items := items_in(body, by_line, MOST_DOCUMENTS)) is None:
            return refusal(413, _TOO_LARGE)
        if not self._is_prepared:
            self._intake.prepare()
            self._is_prepared = True
        receipt = self._intake.take(inbox, items, "item")
        rejected = [
            RejectedItem(number_of(row), str(row.reason), row.detail.partition("\n")[0])
            for row in receipt.rejected
        ]
        return web.Response(
            status=422 if rejected and not receipt.accepted else 200,
            body=msgspec.json.encode(Delivery(inbox.name, receipt.accepted, rejected)),
            content_type="application/json",
        )


async def _invite_later(_: web.Request) -> None:
    """A client that asks before it sends its body must first pass the checks."""


async def _body_of(request: web.Request) -> bytes | None:
    """None as soon as it is too large."""
    is_asking = request.headers.get(hdrs.EXPECT, "").lower() == "100-continue"
    if is_asking and request.version == HttpVersion11 and request.transport:
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for piece in request.content.iter_any():
                body += piece
                if len(body) > MOST_BODY_BYTES:
                    return None
    except TimeoutError:
        raise InputError(f"The body did not arrive in {BODY_SECONDS} s.") from None
    return bytes(body)

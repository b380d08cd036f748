"""Asks an OpenAI-compatible endpoint once. Only this module sees the key."""

import asyncio
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import aiohttp
import msgspec

from moodtide.briefs.failures import UnwrittenError
from moodtide.briefs.prompt import Message
from producers.crawler.reach import PrivateAddressError, public_socket
from schemas.settings.briefs import BriefSettings

MOST_BYTES = 512 * 1024  # some models send their reasoning too
_SHORTEST_SECRET = 8  # a local server takes any word for a key


class _Said(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _Said


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Endpoint:
    settings: BriefSettings
    folder: Path

    def body(self, messages: Sequence[Message]) -> bytes:
        """It sets no option, as there is none that every service accepts."""
        return msgspec.json.encode({"model": self.settings.model, "messages": messages})

    def ask(self, messages: Sequence[Message]) -> str:
        key = self._key()
        try:
            answer = asyncio.run(self._post(self.body(messages), key))
        except TimeoutError:
            raise UnwrittenError("slow") from None
        except aiohttp.ClientSSLError:
            raise UnwrittenError("certificate") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            is_private = isinstance(error.__cause__, PrivateAddressError)
            raise UnwrittenError("private" if is_private else "unreachable") from None
        try:
            text = msgspec.json.decode(answer, type=_Completion).choices[0].message.content
        except (ValueError, RecursionError):
            raise UnwrittenError("unreadable") from None
        if len(key) >= _SHORTEST_SECRET and key in text:
            raise UnwrittenError("unsupported")
        return text

    async def _post(self, body: bytes, key: str) -> bytes:
        settings = self.settings
        headers = {
            "Content-Type": "application/json",
            "User-Agent": f"Moodtide/{version('moodtide')}",
        } | ({"Authorization": f"Bearer {key}"} if key else {})
        guard = public_socket if settings.public_only else None
        async with (
            asyncio.timeout(settings.timeout_seconds),
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=guard),
                timeout=aiohttp.ClientTimeout(),
            ) as http,
            http.post(
                settings.endpoint, data=body, headers=headers, allow_redirects=False
            ) as reply,
        ):
            _check(reply.status)
            answer = b""
            async for chunk in reply.content.iter_chunked(MOST_BYTES):
                if len(answer := answer + chunk) > MOST_BYTES:
                    raise UnwrittenError("too_long")
            return answer

    def _key(self) -> str:
        """Read afresh, so that a mended file needs no restart."""
        settings = self.settings
        if not settings.has_key:
            return ""
        try:
            key = (
                os.environ.get(settings.key_env, "")
                if settings.key_env
                else (self.folder / Path(settings.key_file).expanduser()).read_text("utf-8-sig")
            ).strip()
        except (OSError, RuntimeError, ValueError):
            key = ""
        if not re.fullmatch("[!-~]+", key):
            raise UnwrittenError("no_key")
        return key


def _check(status: int) -> None:
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        raise UnwrittenError("redirected")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        raise UnwrittenError("refused", status)
    if status != HTTPStatus.OK:
        raise UnwrittenError("status", status)

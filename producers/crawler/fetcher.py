"""Makes one HTTP request, bounded in time and size. It follows no redirect and keeps no cookie."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from socket import AF_INET, AddressFamily
from string import punctuation
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from producers.crawler.credentials import with_renewals, without_secret
from producers.crawler.reach import PrivateAddressError, is_public, public_socket
from producers.sources.robots import AGENT
from producers.sources.weibo.pages import request_headers
from schemas.messages.crawl import Finding, Outcome, Task
from schemas.messages.pages import KEPT_HEADERS, MAX_PAGE_BYTES

FETCH_SECONDS = 30
_READ_HEADERS = (*KEPT_HEADERS, "location", "retry-after")
_TOO_LARGE = Finding(Outcome.REJECTED, f"it is larger than {MAX_PAGE_BYTES // 2**20} MiB")
_PRIVATE = Finding(
    Outcome.REJECTED,
    "its host has a private address; if that is meant, say `private = true` in the source",
)
_NOT_PUBLIC = Finding(
    Outcome.REJECTED, "its host has a private address, and the source may reach only public ones"
)
PRIVATE_FINDINGS = (_PRIVATE, _NOT_PUBLIC)
# An exception's own text can quote the request, and so its secret.
_FAILURES = (
    (TimeoutError, f"no whole answer within {FETCH_SECONDS} seconds"),
    (aiohttp.ClientSSLError, "its TLS certificate or handshake is not accepted"),
    (aiohttp.ClientConnectorDNSError, "the host's name is not found"),
    (aiohttp.ClientConnectorError, "the host does not accept a connection"),
    (Exception, "the answer is broken or cut short"),
)


class PublicResolver(AbstractResolver):
    """Refuses the private addresses of a name.

    The connection is made to what this returns, so a second lookup cannot answer otherwise.
    aiohttp asks no resolver about a numeric host. Like `localhost`, such a host is only ever
    crawled where the settings name it, and never for a source that is `public_only`.
    """

    def __init__(self, resolver: AbstractResolver) -> None:
        self._resolver = resolver

    async def resolve(
        self, host: str, port: int = 0, family: AddressFamily = AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        allowed = [one for one in found if host == "localhost" or is_public(one["host"])]
        if not allowed:
            raise PrivateAddressError
        return allowed

    async def close(self) -> None:
        await self._resolver.close()


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]  # a listed few, in ASCII
    body: bytes


@dataclass(frozen=True)
class Fetcher:
    # A pool for each reach, or a connection that one source may make would be reused for another.
    public_only: aiohttp.ClientSession
    public_names: aiohttp.ClientSession
    private: aiohttp.ClientSession

    async def fetch(self, task: Task, secret: str) -> Response | Finding:
        """Returns the response, or a finding that says why there is none."""
        usual = self.private if task.private else self.public_names
        try:
            async with (self.public_only if task.public_only else usual).request(
                "POST" if task.form else "GET",
                _address(task, secret),
                headers=_headers(task, secret),
                data=task.form.encode() or None,
                allow_redirects=False,
            ) as answer:
                body = bytearray()
                async for chunk in answer.content.iter_any():  # as it is decompressed
                    body += chunk
                    if len(body) > MAX_PAGE_BYTES:
                        return _TOO_LARGE
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if isinstance(error.__cause__, PrivateAddressError):
                return _NOT_PUBLIC if task.public_only else _PRIVATE
            reason = next(reason for kind, reason in _FAILURES if isinstance(error, kind))
            return Finding(Outcome.FAILED, reason)
        cookies = (value for key, value in answer.raw_headers if key.lower() == b"set-cookie")
        secret = with_renewals(secret, map(_ascii, cookies), task.url)
        headers = {
            name: _ascii(without_secret(value, secret))
            for key, value in answer.raw_headers
            if (name := key.decode("latin-1").lower()) in _READ_HEADERS
        }
        return Response(answer.status, headers, without_secret(bytes(body), secret))


@asynccontextmanager
async def open_fetcher(contact: str, resolver: AbstractResolver) -> AsyncIterator[Fetcher]:
    agent = f"{AGENT}/{version('moodtide')}"
    if contact:
        agent += f" (+{_ascii(contact.encode())})"
    async with (
        _session(agent, PublicResolver(resolver), public_socket) as public_only,
        _session(agent, PublicResolver(resolver)) as public_names,
        _session(agent, resolver) as private,
    ):
        yield Fetcher(public_only, public_names, private)


def _session(
    agent: str, resolver: AbstractResolver, sockets: aiohttp.SocketFactoryType | None = None
) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"User-Agent": agent},
        cookie_jar=aiohttp.DummyCookieJar(),
        # The node's concurrency is the limit.
        connector=aiohttp.TCPConnector(limit=0, resolver=resolver, socket_factory=sockets),
        timeout=aiohttp.ClientTimeout(total=FETCH_SECONDS),
        middlewares=(_send_once,),
    )


async def _send_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """When a server hangs up, aiohttp would ask again at once, whatever the host's pace."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError from error


def _address(task: Task, secret: str) -> URL:
    url = URL(task.url, encoded=True)
    return url.extend_query(access_token=secret) if task.sends_token and secret else url


def _headers(task: Task, secret: str) -> dict[str, str]:
    headers = {"Cookie": "" if task.sends_token else secret}
    if task.form:  # never conditional: an unchanged page would be answered with status 412
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    else:
        headers["If-None-Match"] = task.validators.etag
        headers["If-Modified-Since"] = task.validators.last_modified
    if task.layout == "weibo":
        headers |= request_headers(task.url)
    return {name: value for name, value in headers.items() if value}


def _ascii(value: bytes) -> str:
    return quote(value, safe=punctuation + " ")

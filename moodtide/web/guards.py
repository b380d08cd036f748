"""Who may ask, what a browser may do with the reply, and how a failure reads."""

import hmac
import logging

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from moodtide.web.routes import DOCUMENTS, PREFIX, WORKBENCH
from schemas.errors import InputError, MoodtideError
from schemas.settings.web import WebSettings, is_loopback

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # the page's address names a watch
    "X-Content-Type-Options": "nosniff",
    "Server": "moodtide",
}

MAY_CHANGE = web.RequestKey("may_change", bool)

log = logging.getLogger(__name__)


class GoneError(InputError):
    """What was asked for is no longer kept, and the page may have it made again."""


def refusal(status: int, cause: str, headers: dict[str, str] | None = None) -> web.Response:
    body = msgspec.json.encode({"error": cause})
    return web.Response(status=status, body=body, content_type="application/json", headers=headers)


def unread(status: int, cause: str, headers: dict[str, str] | None = None) -> web.Response:
    """A refusal that does not wait for the body."""
    response = refusal(status, cause, headers)
    response.force_close()
    return response


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault(hdrs.CACHE_CONTROL, "no-store")


def admitting(settings: WebSettings) -> Middleware:
    token = settings.token.reveal().encode()
    key = settings.edit_token.reveal().encode()

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another site can point its own name at 127.0.0.1, but its pages then send that name.
        if not token and not _names_loopback(request.headers.get(hdrs.HOST, "")):
            return refusal(403, "With no token set, the host must be localhost or 127.0.0.1.")
        if request.path.startswith(WORKBENCH) and _is_from_another_site(request):
            return refusal(403, "Another site may not ask this.")
        request[MAY_CHANGE] = bool(key) and bears(request, key)
        reads = request.path.startswith((PREFIX, WORKBENCH)) and request.path != DOCUMENTS
        if token and reads and not (request[MAY_CHANGE] or bears(request, token)):
            cause = "The token is missing or wrong. Send `Authorization: Bearer TOKEN`."
            return refusal(401, cause, {hdrs.WWW_AUTHENTICATE: "Bearer"})
        return await handler(request)

    return admit


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return refusal(410 if isinstance(error, GoneError) else 400, str(error))
    except MoodtideError as error:
        return refusal(503, str(error), {hdrs.RETRY_AFTER: "5"})
    except web.HTTPNotFound:
        return refusal(404, f"There is nothing here. {PREFIX}/openapi.json lists the queries.")
    except web.HTTPMethodNotAllowed:
        if request.path == DOCUMENTS or request.path.startswith(WORKBENCH):
            return refusal(405, "Only POST is answered here.", {hdrs.ALLOW: "POST"})
        return refusal(405, "Only GET is answered.", {hdrs.ALLOW: "GET, HEAD"})
    except Exception:
        # A request is safe to repeat, so a bug in one need not end the others, or the crawl.
        log.exception("A bug in answering %r", request.path)
        return refusal(500, "This is a bug in Moodtide. The server's log has the details.")


def _is_from_another_site(request: web.Request) -> bool:
    """A browser says so itself. Over plain HTTP off loopback, it sends only the origin."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    origin = request.headers.get(hdrs.ORIGIN)
    return origin is not None and origin.partition("://")[2] != request.headers.get(hdrs.HOST)


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(URL.build(authority=host).host or "")
    except ValueError:
        return False


def bears(request: web.Request, token: bytes) -> bool:
    scheme, _, offered = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    is_right = hmac.compare_digest(offered.strip().encode(errors="replace"), token)
    return is_right and scheme.lower() == "bearer"

"""One attempt to send an alert along a route. Only this module reads the route's secrets."""

import asyncio
import logging
import re
import socket
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

import aiohttp
from yarl import URL

from moodtide.alerts.mailing import mail
from moodtide.alerts.message import Alert
from moodtide.alerts.vendors import VENDORS, Failure, Request, Vendor
from moodtide.terminal import one_line
from producers.crawler.reach import PrivateAddressError, public_socket
from schemas.errors import InputError
from schemas.formats.addresses import origin
from schemas.settings.alerts import SECRET_KEYS, Route, SecretKey

_ANSWER_BYTES = 65_536
_REASON_CHARACTERS = 200
_SHORTEST_SECRET = 6
# An exception's own text can quote the address.
_FAILURES = (
    (TimeoutError, "no answer in time"),
    ((aiohttp.ClientSSLError, ssl.SSLError), "its TLS certificate or handshake is not accepted"),
    ((aiohttp.ClientConnectorDNSError, socket.gaierror), "the host's name is not found"),
    (
        (aiohttp.ClientConnectorError, ConnectionRefusedError),
        "the host does not accept a connection",
    ),
    (Exception, "the answer is broken or cut short"),
)
# Apprise takes their refusals for success, or cannot sign for them.
_NOT_FOR_APPRISE = {
    "wecombot": "wecom",
    "dingtalk": "dingtalk",
    "feishu": "feishu",
    "lark": "feishu",
}


@dataclass(frozen=True)
class Sender:
    route: Route
    folder: Path
    environ: Mapping[str, str]

    def send(self, alert: Alert) -> Failure | None:
        route = self.route
        try:
            secrets = self.secrets()
        except InputError as error:
            return Failure(str(error), is_refusal=True)
        hidden = " ".join(secrets.values())
        try:
            if vendor := VENDORS.get(route.type):
                request = vendor.request(alert, secrets.get("secret", ""), time.time())
                hidden += f" {request.query.get('sign', '')}"
                failure = asyncio.run(_post(route, vendor, secrets["url"], request))
            elif route.type == "mail":
                failure = mail(route, secrets.get("password", ""), alert)
            else:
                failure = _notify(secrets["url"], alert, route.timeout_seconds)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return _failure_of(error)
        return failure and failure._replace(reason=_redacted(failure.reason, hidden))

    def secrets(self) -> dict[SecretKey, str]:
        """Read afresh, so that a mended file needs no restart."""
        return {key: self.secret(key) for key in SECRET_KEYS if self.route.has(key)}

    def secret(self, key: SecretKey) -> str:
        """An error names the setting and not its value, which may be the secret by mistake."""
        variable, file = self.route.place_of(key)
        where = f"the variable in {key}_env" if variable else f"the file in {key}_file"
        try:
            text = (
                self.environ.get(variable, "")
                if variable
                else (self.folder / Path(file).expanduser()).read_text("utf-8-sig")
            )
        except OSError as error:
            raise InputError(f"cannot read {where}: {error.strerror}") from None
        except (RuntimeError, ValueError):
            raise InputError(f"cannot read {where} as UTF-8") from None
        is_password = key == "password"  # in which a quote or a space may be meant
        if not (text := text.strip() if is_password else text.strip().strip("\"'")):
            raise InputError(f"{where} is empty{' or not set' if variable else ''}")
        if not text.isprintable() or (" " in text and not is_password):
            raise InputError(f"{where} must hold one value, with no spaces")
        if key == "url" and self.route.type != "apprise":
            try:
                origin(text)
            except ValueError:
                raise InputError("its address does not start with https:// or http://") from None
        return text


async def _post(route: Route, vendor: Vendor, url: str, request: Request) -> Failure | None:
    headers = {"Content-Type": "application/json", "User-Agent": f"Moodtide/{version('moodtide')}"}
    connector = aiohttp.TCPConnector(socket_factory=public_socket if route.public_only else None)
    timeout = aiohttp.ClientTimeout(route.timeout_seconds)
    async with (
        aiohttp.ClientSession(headers=headers, timeout=timeout, connector=connector) as http,
        http.post(
            URL(url).update_query(request.query),
            data=request.body,
            headers=request.headers,
            allow_redirects=False,
        ) as answer,
    ):
        body = b""
        while len(body) < _ANSWER_BYTES and (chunk := await answer.content.readany()):
            body += chunk
        return vendor.failure(answer.status, answer.headers.get("Retry-After", ""), body)


def _failure_of(error: Exception) -> Failure:
    if isinstance(getattr(error, "os_error", error), PrivateAddressError):
        return Failure("its address is private, and the route has public_only", is_refusal=True)
    return Failure(next(reason for kind, reason in _FAILURES if isinstance(error, kind)))


def _notify(url: str, alert: Alert, seconds: float) -> Failure | None:
    import apprise  # it takes long to load, and most projects never need it

    for name in ("apprise", "urllib3"):  # their warnings can quote the address
        logging.getLogger(name).propagate = False
    asset = apprise.AppriseAsset(app_id="Moodtide", http_redirects=False)
    if not (service := apprise.Apprise.instantiate(url, asset)):
        return Failure("Apprise does not understand its address", is_refusal=True)
    if own := _NOT_FOR_APPRISE.get(type(service).__module__.rpartition(".")[2]):
        return Failure(f'Apprise would lose alerts here; say type = "{own}"', is_refusal=True)
    service.redirects = False
    service.socket_connect_timeout = service.socket_read_timeout = seconds
    # Where a service has no place for a title, the text's first line is that already.
    title = alert.title if service.title_maxlen else ""
    text = alert.text(service.body_maxlen)
    with apprise.Apprise(service).notify(text, title, body_format="text") as result:
        if result:
            return None
        return Failure(next((entry.message for entry in result.logs()), "Apprise failed"))


def _redacted(reason: str, secrets: str) -> str:
    """A server may repeat any part of what it was sent."""
    spellings = f"{secrets} {unquote(secrets)}"
    pieces = {*spellings.split(), *re.split(r"[\s/?&=:@]", spellings)}
    for piece in sorted(pieces, key=len, reverse=True):
        if len(piece) >= _SHORTEST_SECRET:
            reason = reason.replace(piece, "…")
    return one_line(reason)[:_REASON_CHARACTERS]

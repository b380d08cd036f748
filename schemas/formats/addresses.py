"""What counts as one origin, one host and one site, and which parts of a URL are secret."""

import re
from collections.abc import Container
from urllib.parse import unquote, urlsplit, urlunsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TOKEN_KEY = re.compile(
    r"(access|auth|refresh|session|api)[_-]?(token|key)|token|ticket|gsid|passw(or)?d"
    r"|(client|app)?[_-]?secret|j?session_?id|phpsessid",
    re.IGNORECASE,
)


def origin(url: str) -> str:
    """Returns the origin, which one robots.txt governs, or raises `ValueError`."""
    parts = urlsplit(url)
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise ValueError("not an http:// or https:// address")
    name = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{name.encode('idna').decode()}{port}"


def host(url: str) -> str:
    """Returns the host that a pace applies to. It has the port, but no `www.` or scheme."""
    return origin(url).partition("://")[2].removeprefix("www.")


def is_on(url: str, hosts: Container[str]) -> bool:
    try:
        return host(url) in hosts
    except ValueError:
        return False


def tokens_in(url: str) -> list[str]:
    """The query's parameters that look like secrets, by name."""
    return [pair.partition("=")[0] for pair in urlsplit(url).query.split("&") if _is_token(pair)]


def without_tokens(url: str) -> str:
    """Drops secrets, and keeps the rest as it was spelled, since servers tell spellings apart."""
    parts = urlsplit(url)
    path = re.sub(r";jsessionid=[^/;]*", "", parts.path, flags=re.IGNORECASE)
    query = "&".join(pair for pair in parts.query.split("&") if not _is_token(pair))
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], path, query, ""))


def is_token_name(name: str) -> bool:
    return bool(_TOKEN_KEY.fullmatch(name))


def _is_token(pair: str) -> bool:
    return is_token_name(unquote(pair.partition("=")[0]))

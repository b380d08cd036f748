"""The settings that every source has, and the credential that one may name."""

from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from schemas.formats.addresses import origin, tokens_in
from schemas.settings.fields import Name, Seconds, Section, matching

_Host = Annotated[Name, matching(r"\A[^/]*\Z", "give only the host's name, such as m.weibo.cn")]
_Hosts = Annotated[tuple[_Host, ...], msgspec.Meta(min_length=1)]


class BaseSource(Section, frozen=True, kw_only=True, tag_field="type"):
    name: Name
    credential: str = ""
    poll_seconds: Seconds = 300
    adaptive: bool = True  # whether polls quicken and slow with what they yield
    private: bool = False  # whether its host names may stand for private addresses
    public_only: bool = False  # no private address in any form, whatever `private` says
    paused: bool = False


def check_url(key: str, url: str) -> None:
    try:
        origin(url)
    except ValueError as error:
        raise ValueError(f"{key}: give a whole address, such as https://example.org/") from error
    if "@" in urlsplit(url).netloc:
        raise ValueError(f"{key}: an address may not hold a password; name a credential instead")
    if tokens := tokens_in(url):
        raise ValueError(f"{key}: `{tokens[0]}` looks like a secret, which Kafka would keep")


class Credential(Section, frozen=True, kw_only=True):
    """Where a cookie or token is kept, and which hosts may be sent it."""

    name: Name
    host: _Host | _Hosts  # the only ones that may be sent it
    env: str = ""
    file: str = ""

    def __post_init__(self) -> None:
        if bool(self.env) == bool(self.file):
            raise ValueError("env: give either env or file")

    @property
    def hosts(self) -> tuple[str, ...]:
        return (self.host,) if isinstance(self.host, str) else self.host

    def is_for(self, url: str) -> bool:
        """A host given with a port means that port alone. Subdomains are other hosts."""
        parts = urlsplit(url)
        return any(name.lower() in (parts.hostname, parts.netloc.lower()) for name in self.hosts)

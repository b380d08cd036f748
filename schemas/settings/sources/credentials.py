"""Where a source's cookie or token is, and who may be sent it."""

from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from schemas.settings.fields import Name, Section, matching

_Host = Annotated[Name, matching(r"\A[^/]*\Z", "give only the host's name, such as m.weibo.cn")]
_Hosts = Annotated[tuple[_Host, ...], msgspec.Meta(min_length=1)]


class Credential(Section, frozen=True, kw_only=True):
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

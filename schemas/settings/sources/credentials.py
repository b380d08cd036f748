"""Where a source's cookie or token is, and who may be sent it."""

from urllib.parse import urlsplit

from schemas.settings.fields import Name, Section


class Credential(Section, frozen=True, kw_only=True):
    name: Name
    host: Name | tuple[Name, ...]  # the only ones that may be sent it
    env: str = ""
    file: str = ""

    def __post_init__(self) -> None:
        if bool(self.env) == bool(self.file):
            raise ValueError("env: give either env or file")
        if not self.hosts or any("/" in name for name in self.hosts):
            raise ValueError("host: give only the host's name, such as m.weibo.cn")

    @property
    def hosts(self) -> tuple[str, ...]:
        return (self.host,) if isinstance(self.host, str) else self.host

    def is_for(self, url: str) -> bool:
        """A host given with a port means that port alone. Subdomains are other hosts."""
        parts = urlsplit(url)
        return any(name.lower() in (parts.hostname, parts.netloc.lower()) for name in self.hosts)

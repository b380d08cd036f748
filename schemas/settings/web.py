"""The `[web]` settings."""

import re
from ipaddress import ip_address
from typing import Annotated

import msgspec

from schemas.errors import SettingsError
from schemas.settings.fields import Count, Port, Secret, Section


class WebSettings(Section, frozen=True, kw_only=True):
    host: Annotated[str, msgspec.Meta(min_length=1)] = "127.0.0.1"
    port: Port = 8340
    token: Secret = msgspec.field(default_factory=Secret)
    token_file: str = ""
    edit_token: Secret = msgspec.field(default_factory=Secret)  # lets the page change the project
    edit_token_file: str = ""
    # Whether a source, a route or a model that is added in the page may be at a private address.
    private_addresses: bool = False
    upload_megabytes: Count = 200  # the largest file that the page takes

    def __post_init__(self) -> None:
        for key in ("token", "edit_token"):
            if not re.fullmatch("[!-~]*", getattr(self, key).reveal()):
                raise ValueError(
                    f"{key}: it goes in a header, so use ASCII characters and no space"
                )
        if (token := self.edit_token.reveal()) and token == self.token.reveal():
            raise ValueError("edit_token: use another than token, which only lets people read")

    def check_is_guarded(self) -> None:
        """Demands a token off loopback. Only the server asks, as other roles lack the token."""
        if not (is_loopback(self.host) or self.token.reveal()):
            raise SettingsError(
                f"web.host: other machines could reach {self.host!r}, so a token is needed. Set "
                "MOODTIDE_WEB_TOKEN or web.token_file to a long random one."
            )


def is_loopback(host: str) -> bool:
    """Accepts `localhost` and loopback addresses. Any other name could point anywhere."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"

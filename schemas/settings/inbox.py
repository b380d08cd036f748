"""The `[inbox]` settings."""

import re

import msgspec

from schemas.settings.fields import Secret, Section

_SHORTEST_TOKEN = 16


class InboxSettings(Section, frozen=True, kw_only=True):
    """The credential for sending documents over HTTP. With none, nothing can be sent."""

    token: Secret = msgspec.field(default_factory=Secret)
    token_file: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(f"|[!-~]{{{_SHORTEST_TOKEN},}}", self.token.reveal()):
            raise ValueError(f"token: use {_SHORTEST_TOKEN} or more ASCII characters, and no space")

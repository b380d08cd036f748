"""The ways in which no analysis comes. Each is worded as `unwritten.REASON`."""

from typing import Literal

Reason = Literal[
    "no_key",
    "private",
    "unreachable",
    "certificate",
    "slow",
    "redirected",
    "refused",
    "status",
    "too_long",
    "unreadable",
    "unsupported",
]


class UnwrittenError(Exception):
    """It holds nothing that the service said, which could repeat the key or a post."""

    def __init__(self, reason: Reason, status: int = 0) -> None:
        super().__init__(reason)
        self.reason, self.status = reason, status

"""Refuses a private address for a source, a route or a model that is set up in the page."""

from producers.crawler.reach import is_plainly_private
from schemas.errors import InputError


def check_is_public(host: str) -> None:
    """Early, where the host shows it. What a name leads to is checked at each connection."""
    if is_plainly_private(host):
        raise InputError(
            "That is a private address, on this machine or its network. The page may use one only "
            "if moodtide.toml sets web.private_addresses."
        )

"""What an address that was pasted into the page may be."""

import re
from urllib.parse import urlsplit

from moodtide.actions.private_addresses import check_is_public
from producers.sources.urls import MAX_URL_BYTES, canonical_url
from producers.sources.weibo.pages import is_weibo_host
from schemas.errors import InputError
from schemas.formats.addresses import origin, tokens_in

MOST_OTHER_HOSTS = 5

NO_ADDRESS = "That is no web address. Paste one such as https://news.example.org/."
WEIBO = (
    "Weibo cannot be added as a site, because its robots.txt shuts crawlers out. If you are "
    "permitted to collect there, docs/weibo.md shows how to say so in moodtide.toml. Posts that "
    "you already have can be loaded on the Files screen."
)
SECRET = "The address holds a password or a token, which would be stored with every page."


def read_address(typed: str, public_only: bool) -> str:
    """Returns it as the crawl spells it, or says why it cannot be a source's."""
    typed = re.sub(r"(?i)^feed:(//)?", "", typed.strip())
    has_scheme = re.match(r"(?i)[a-z][a-z0-9+-]*:(?!\d+(/|$))", typed)
    typed = typed if has_scheme else f"https://{typed.removeprefix('//')}"
    try:
        if len(typed) > MAX_URL_BYTES or not (address := canonical_url(typed)):
            raise InputError(NO_ADDRESS)
        host, has_password = urlsplit(origin(address)).hostname, "@" in urlsplit(typed).netloc
    except ValueError:
        raise InputError(NO_ADDRESS) from None
    if not (host and re.fullmatch(r"[a-z0-9_.:-]+", host)):
        raise InputError(NO_ADDRESS)
    if has_password or tokens_in(address):
        raise InputError(SECRET)
    if is_weibo_host(host):
        raise InputError(WEIBO)
    if public_only:
        check_is_public(host)
    return address

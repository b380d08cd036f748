"""Masks the tokens that a site writes into a page, before the page is kept.

A mask is as long as its token, so the page keeps its encoding, and its addresses their shapes.
"""

import re
from collections.abc import Iterator

from schemas.formats.addresses import is_token_name

# One pattern for each ending of a name, since a search that starts with fixed letters is quick.
_ENDINGS = (b"token", b"ticket", b"key", b"secret", b"password", b"passwd", b"sid", b"session")
_ASSIGNMENTS = [
    re.compile(
        ending + rb"(?:_?id)?(?P<sign>%3d|"
        # As in an address, a script, JSON, a form's field or a <meta>.
        rb"""[\\"']*+\s*+[:=]\s*+[\\"']*+|["']?\s++(?:value|content)=["']?)"""
        rb"(?P<value>(?:[\w.~+/-]|\\/|%(?!2[26]))++)"
    )
    for ending in _ENDINGS
]
_NAME = re.compile(rb"(?P<delimiter>[?&;#]|%3f|%26|\\u0026)?(?P<name>[a-z_-]*)\Z")
_LONGEST_NAME = 40
_SECRET_ENDING = re.compile(rb"(token|ticket|secret|passw(or)?d|session(_?id)?|sessid|^sid)\Z")
_PASSWORD = re.compile(rb"//[\w.%-]++:([\w.~%!$*+-]++)@")
_RANDOM = re.compile(rb"(?=.*\d)(?=.*[a-z]).{20,}")  # no word or number in a text is like this
_MOST_ECHOED = 100  # each costs a pass over the page


def masked(body: bytes, url: str) -> bytes:
    """`url` is the page's own. What stands in it is no secret, whatever the site calls it."""
    page = bytearray(body)
    # In UTF-16, every second byte spells the markup.
    for start, step in [(0, 1), (0, 2), (1, 2)] if b"\0" in body else [(0, 1)]:
        page[start::step] = _masked(page[start::step], url.lower().encode())
    return bytes(page)


def _masked(page: bytearray, url: bytes) -> bytearray:
    echoed: dict[bytes, bytes] = {}
    for start, end in _places(bytes(page.lower())):
        token = bytes(page[start:end])
        is_random = _RANDOM.match(token.lower())
        if not (is_random and token.lower() in url):
            page[start:end] = mask = b"x" * len(token)
            if is_random and len(echoed) < _MOST_ECHOED:
                echoed[token] = mask
    for token, mask in echoed.items():
        page = page.replace(token, mask)
    return page


def _places(page: bytes) -> Iterator[tuple[int, int]]:
    """Outside an address, a text may speak of a password, so only a random value counts."""
    for found in _PASSWORD.finditer(page):
        yield found.span(1)
    for found in (one for pattern in _ASSIGNMENTS for one in pattern.finditer(page)):
        end = found.start("sign")
        before = _NAME.search(page, max(end - _LONGEST_NAME, 0), end)
        assert before
        is_known = is_token_name(before["name"].decode())
        is_parameter = before["delimiter"] and found["sign"] in (b"=", b"%3d")
        if (is_known and is_parameter) or (
            (is_known or _SECRET_ENDING.search(before["name"])) and _RANDOM.match(found["value"])
        ):
            yield found.span("value")

"""The spellings of a Weibo post's number, the mid."""

import re
import string

_BASE_62 = string.digits + string.ascii_lowercase + string.ascii_uppercase
_BID = re.compile(r"[0-9A-Za-z]{9}")
_LINK = re.compile(
    r"(?i:(?:https?:)?(?://)?(?:[a-z]+\.)?weibo\.(?:com|cn))"
    r"/(?:\d+|detail|status|comment|repost)/([0-9A-Za-z]+)(?:[/?#]|$)"
)


def read_mid(text: str) -> int | None:
    """The mid that `text` spells, in decimal or as a bid."""
    if 9 < len(text) <= 20 and text.isdecimal():
        return int(text)
    if not _BID.fullmatch(text):
        return None
    # From the right, each four characters of a bid are seven decimal digits.
    mid = 0
    for group in (text[:1], text[1:5], text[5:]):
        number = 0
        for character in group:
            number = number * 62 + _BASE_62.index(character)
        if number >= 10**7:
            return None
        mid = mid * 10**7 + number
    return mid


def mid_in_link(url: str) -> int | None:
    found = _LINK.match(url)
    return read_mid(found[1]) if found else None


def comment_in_link(url: str) -> int | None:
    """A comment's link is its post's, with the comment's number added."""
    found = _LINK.match(url) and re.search(r"[?&]cid=(\d+)", url)
    return read_mid(found[1]) if found else None


def bid_of(mid: int) -> str:
    bid = ""
    while mid:
        mid, group = divmod(mid, 10**7)
        bid = "".join(_BASE_62[group // 62**place % 62] for place in (3, 2, 1, 0)) + bid
    return bid.lstrip("0")

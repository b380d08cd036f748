"""Which document an imported row is a copy of, and when it was posted."""

import re
import unicodedata
from decimal import Decimal
from zoneinfo import ZoneInfo

import msgspec
import xxhash

from producers.sources.dates import is_relative, possible_times, read_time
from producers.sources.urls import canonical_url
from producers.sources.values import UnusableError, excerpt
from producers.sources.weibo.ids import link_to, time_of
from schemas.formats.mids import comment_in_link, mid_in_link, read_mid

# Wide enough for a date with no time of day, in any zone.
AGREEMENT_SECONDS = 2 * 86_400
# A post's own row may round its time up to the minute.
_ROUNDING_SECONDS = 60

# An id must outlast a change of the project's zone, or an erased row would come back.
WEIBO_ZONE = ZoneInfo("Asia/Shanghai")
HASHED_ID = re.compile(r"row-[0-9a-f]{32}")
_NUMBER_AS_FLOAT = re.compile(r"\d{1,30}\.0+|\d(?:[.,]\d{1,30})?[eE]\+\d\d?")
_GROUPED = re.compile(r"\d{1,3}(?:[,. \xa0\u202f]\d{3}){2,9}")
# How people keep a spreadsheet from taking an id for a number.
_KEPT_AS_TEXT = re.compile(r"""['`](\d+)'?|="(\w+)"|"(\d+)\"""")
_SHORTEST_ROUNDED = 10**11
# How far 4.38E+15 can be from the time of the mid that it was.
_ROUNDED_SECONDS = 14 * 86_400


class Row(msgspec.Struct, frozen=True, gc=False):
    """The cells that identity depends on, as text."""

    id: str
    bid: str
    url: str
    date: str
    text: str
    fetched_at: str

    def time(self, zone: ZoneInfo) -> int | None:
        return read_time(
            self.date, zone, read_time(self.fetched_at, zone) if self.fetched_at else None
        )


class Identity(msgspec.Struct, frozen=True, gc=False):
    id: str
    posted_at: int | None
    url: str
    weibo: bool = False
    timed_by_id: bool = False
    crawled_article: bool = False


def identify(row: Row, zone: ZoneInfo, is_comment: bool = False) -> Identity:
    """Finds a row's id and time. A comment's mid is its own only if its post's is beside it."""
    stated = row.time(zone)
    own_id, rounded = read_id(row.id, stated)
    if stated and HASHED_ID.fullmatch(own_id):
        return Identity(own_id, stated, row.url)
    mids = _mids("" if rounded else own_id, row)
    if is_comment:
        mids = [(mid, False) for mid, is_other in mids[:1] if not is_other and mids[-1][0] != mid]
    for mid, may_be_parent in mids:
        posted_at = time_of(mid)
        if posted_at is not None and _agrees(posted_at, stated, row.date, zone, may_be_parent):
            return Identity(str(mid), posted_at, _link(mid, row), True, True)
    if own_id and own_id == row.url == canonical_url(own_id) and (stated or not row.date):
        return Identity(own_id, stated, own_id, crawled_article=True)
    if stated is None:
        raise _why_undated(row.date, zone)
    if rounded:
        raise UnusableError(
            "id rounded by a spreadsheet",
            f"{excerpt(row.id)} has lost digits: save the ids as text, add each post's bid or "
            "url, or do without ids by --map id=",
        )
    if row.url == link_to(own_id) and (old := read_mid(own_id)) and time_of(old) is None:
        return Identity(own_id, stated, row.url, weibo=True)
    time = stated if zone == WEIBO_ZONE else row.time(WEIBO_ZONE)
    return Identity(hashed_id(own_id, row.url, time, row.text), stated, row.url)


def identify_as(id_: str, row: Row, zone: ZoneInfo) -> Identity:
    if (stated := row.time(zone)) is None:
        raise _why_undated(row.date, zone)
    return Identity(id_, stated, row.url)


def hashed_id(own_id: str, url: str, time: int | None, text: str) -> str:
    # Saving a file again can change its spaces, and how its accents are composed.
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "row-" + xxhash.xxh3_128_hexdigest(f"{own_id}\0{url}\0{time}\0{text}".encode())


def post_under(identity: Identity, row: Row, is_comment: bool) -> str:
    """The Weibo post that a row comments on, if its link or the whole file shows one."""
    if "cid=" in identity.url and comment_in_link(identity.url):
        return str(mid_in_link(identity.url) or "")
    if not is_comment or identity.weibo:
        return ""
    return next((str(mid) for mid, _ in reversed(_mids(row.id, row)) if time_of(mid)), "")


def _link(mid: int, row: Row) -> str:
    """Returns the link that a crawl would give. An earlier mid in the row is the parent post's."""
    if not (row.url or row.bid):
        return link_to(mid)
    if comment_in_link(row.url) == mid:
        return row.url
    post = read_mid(row.bid) if read_mid(row.id) == mid else None
    is_comment = post is not None and 0 < (time_of(post) or 0) < (time_of(mid) or 0)
    return f"{link_to(post)}?cid={mid}" if post and is_comment else link_to(mid)


def read_id(text: str, stated: int | None) -> tuple[str, bool]:
    """The id as it was before a spreadsheet took it for a number, and whether digits are lost."""
    if not text.isdecimal():
        if kept := _KEPT_AS_TEXT.fullmatch(text):
            text = "".join(kept.groups(""))
        elif _GROUPED.fullmatch(text):
            text = re.sub(r"\D", "", text)
    if text.isdecimal():
        text = text.lstrip("0") or "0"
        # 4.38131E+15, saved again in full. A true mid this round would hold the row's very time.
        if len(text) == 16 and text.endswith("00000000") and (held := time_of(int(text))):
            return text, stated is None or 2 < abs(held - stated) <= _ROUNDED_SECONDS
    elif _NUMBER_AS_FLOAT.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if number == int(number):
            shortened = int(number.as_tuple().exponent) > 0
            return str(int(number)), shortened and number >= _SHORTEST_ROUNDED
    return text, False


def _mids(own_id: str, row: Row) -> list[tuple[int, bool]]:
    """The mids that the row could have, the most trusted first.

    With each, whether it could be that of a post on which the row is a comment.
    """
    own = read_mid(own_id)
    if not (row.bid or row.url):
        return [(own, False)] if own else []
    bid, rounded = read_id(row.bid, None) if len(row.bid) > 9 else (row.bid, False)
    others = [mid for mid in (None if rounded else read_mid(bid), mid_in_link(row.url)) if mid]
    # A spreadsheet keeps 15 digits of a number, but leaves a bid or a link alone.
    if own and own % 10 == 0 and any(abs(own - other) < 10 for other in others):
        return [(mid, False) for mid in others]
    return [*([(own, False)] if own else []), *((mid, bool(own_id)) for mid in others)]


def _agrees(
    posted_at: int, stated: int | None, date: str, zone: ZoneInfo, may_be_parent: bool
) -> bool:
    # A row with an id of its own, written after the post that it links to, is a comment on it.
    earliest = posted_at - AGREEMENT_SECONDS
    latest = posted_at + (_ROUNDING_SECONDS if may_be_parent else AGREEMENT_SECONDS)
    if stated is not None and earliest <= stated <= latest:
        return True
    if any(earliest <= time <= latest for time in possible_times(date, zone, around=posted_at)):
        return True
    return stated is None and not may_be_parent and is_relative(date, zone)


def _why_undated(date: str, zone: ZoneInfo) -> UnusableError:
    advice = "write it like 2026-08-19 14:30"
    if not date:
        return UnusableError("no date", "posted_at is empty")
    if possible_times(date, zone):
        return UnusableError(
            "ambiguous date",
            f"{excerpt(date)} does not show which part is the day: "
            "give --date-order dmy, mdy or ymd",
        )
    if possible_times(date, zone, now=2_000_000_000):  # any moment shows whether it needs one
        return UnusableError(
            "incomplete date",
            f"{excerpt(date)} has no year: {advice}, or name the column of Weibo ids or of "
            "collection times by --map id=COLUMN or --map fetched_at=COLUMN",
        )
    if "e+" in date.lower() and _NUMBER_AS_FLOAT.fullmatch(date):
        advice = "a spreadsheet has rounded it. Name another column by --map posted_at=COLUMN"
    return UnusableError(
        "unreadable date", f"{excerpt(date)} is not a time from 1971 to 2099: {advice}"
    )

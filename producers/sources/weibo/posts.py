"""One post or comment. The mobile site, weibo.com and the open platform spell it nearly alike."""

import re
from typing import Any
from zoneinfo import ZoneInfo

from producers.sources.dates import read_time
from producers.sources.markup import plain_text, post_text
from producers.sources.values import UnusableError, excerpt, read_count, read_text
from producers.sources.weibo.ids import link_to, time_of
from schemas.formats.mids import read_mid
from schemas.messages.documents import WEIBO, Document

Json = dict[str, Any]

# Weibo writes its times in this zone, wherever the project is.
BEIJING = ZoneInfo("Asia/Shanghai")
GONE = "post deleted or hidden"

_READ_ON_MARKUP = re.compile(
    r'(?:\.\.\.|…) ?(?:<a [^<>]{0,300}>全文</a>|<span class="expand">展开</span>)$'
)
_READ_ON = re.compile(r"(?:\.\.\.|…) ?(?:全文(?:： ?http\S{1,200})?|展开)$")


def member(parent: Json, key: str) -> Json:
    """The object under `key`. Weibo puts null, "" or [] where there is none."""
    return as_object(parent.get(key))


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    """A list's items. Weibo puts null or false where there is no list."""
    return [as_object(item) for item in value] if isinstance(value, list) else []


def is_advertisement(post: Json) -> bool:
    # Not `mblogtype` 1, which an account's own posts carry too.
    return member(post, "promotion").get("type") == "ad" or post.get("mblogtypename") == "广告"


def read_post(post: Json, fetched_at: int, plain: bool = False) -> Document:
    """`plain` says that `text` is not HTML."""
    if _is_gone(post):
        raise UnusableError(GONE)
    # In the open platform's own example, `mid` is another number.
    stated_id = read_text(post.get("id")) or read_text(post.get("mid"))
    mid = int(stated_id) if stated_id.isdecimal() and len(stated_id) <= 20 else None
    mid = mid or read_mid(read_text(post.get("bid") or post.get("mblogid")))
    if not mid:
        raise UnusableError("no id", f"id is {excerpt(stated_id)}")
    if not isinstance(post.get("text"), str):
        raise UnusableError("no text")
    text, whole = _text(post, plain)
    original, user = member(post, "retweeted_status"), member(post, "user")
    has_original = member(original, "user") and not _is_gone(original)
    return Document(
        id=str(mid),
        platform=WEIBO,
        posted_at=post_time(mid, read_text(post.get("created_at")), fetched_at),
        timed_by_id=time_of(mid) is not None,
        fetched_at=fetched_at,
        whole=whole,
        # The name and not the number, because that is what other collectors' files hold.
        author=read_text(user.get("screen_name")) or read_text(user.get("id")),
        text=text,
        quoted=_text(original, plain)[0] if has_original else "",
        url=link_to(mid),
        region=_region(post),
        likes=count_in(post, "attitudes_count", "like_counts", "like_count"),
        comments=count_in(post, "comments_count", "total_number"),
        reposts=count_in(post, "reposts_count"),
    )


def post_time(mid: int, stated: str, fetched_at: int) -> int:
    if posted_at := time_of(mid) or read_time(stated, BEIJING, fetched_at):
        return posted_at
    raise UnusableError("unreadable date", f"it is {excerpt(stated)}")


def long_text(holder: Json) -> str:
    plain = read_text(holder.get("longTextContent_raw") or holder.get("content"))
    return plain_text(plain) or post_text(read_text(holder.get("longTextContent")))


def count_in(post: Json, *keys: str) -> int | None:
    return lenient_count(next((post[key] for key in keys if key in post), None))


def lenient_count(value: object) -> int | None:
    try:
        return read_count(value)
    except UnusableError:
        return None  # a later poll may say, and the post matters more than its count


def _is_gone(post: Json) -> bool:
    """Whether the text is Weibo's notice in place of the author's words."""
    return post.get("deleted") in ("1", 1) or (
        not member(post, "user") and read_text(post.get("text")).startswith("抱歉，")
    )


def _text(post: Json, plain: bool) -> tuple[str, bool]:
    """The text, and whether it is whole."""
    if full := long_text(member(post, "longText")):
        return full, True
    markup = read_text(post.get("text"))
    raw = markup if plain else read_text(post.get("text_raw"))
    text = plain_text(raw) if raw else post_text(markup)
    is_marked = bool(_READ_ON_MARKUP.search(markup))
    if not (post.get("isLongText") or is_marked):
        return text, True
    shown, cuts = _READ_ON.subn("", text)
    # The flag is also set on a short post with more than nine pictures.
    return shown.rstrip(), not (cuts or is_marked) and (count_in(post, "pic_num") or 0) > 9


def _region(post: Json) -> str:
    if stated := read_text(post.get("region_name")):
        return stated.removeprefix("发布于").strip()
    # A comment's `source` is its region. A post's is its client.
    if (source := read_text(post.get("source"))).startswith("来自") and "reposts_count" not in post:
        return source.removeprefix("来自").strip()
    return read_text(post.get("status_province"))

"""Weibo's endpoints: which one an address is, and the address for each thing to fetch."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode

from producers.sources.urls import host_of
from producers.sources.weibo.posts import BEIJING
from schemas.formats.mids import bid_of
from schemas.settings.sources.weibo import Via

HOSTS: dict[str, Via] = {
    "m.weibo.cn": "mobile",
    "weibo.com": "desktop",
    "s.weibo.com": "desktop",
    "api.weibo.com": "api",
    "c.api.weibo.com": "api",  # for business accounts
}
# The old layout's links have the words in the path, escaped twice.
_OLD_SEARCH = re.compile(r"(https?://s\.weibo\.com/weibo)/([^?&]+)(.*)")

SEARCH_CONTAINER = "100103"
HOT_CONTAINER = "106003"

# A container id is a query string itself, in which a search for AT&T must stay one value.
_CONTAINER_ESCAPES = str.maketrans({"%": "%25", "&": "%26", "+": "%2B"})
_NEWEST_COMMENTS = {"flow": 1, "count": 20, "is_reload": 1, "is_show_bulletin": 2}


class Endpoint(Enum):
    MOBILE_CARDS = "m.weibo.cn", "/api/container/getIndex"
    MOBILE_POST = "m.weibo.cn", "/statuses/show"
    MOBILE_LONG_TEXT = "m.weibo.cn", "/statuses/extend"
    MOBILE_COMMENTS = "m.weibo.cn", "/comments/hotflow"
    MOBILE_LATEST_COMMENTS = "m.weibo.cn", "/api/comments/show"
    MOBILE_REPLIES = "m.weibo.cn", "/comments/hotFlowChild"
    MOBILE_REPOSTS = "m.weibo.cn", "/api/statuses/repostTimeline"
    AJAX_POST = "weibo.com", "/ajax/statuses/show"
    AJAX_LONG_TEXT = "weibo.com", "/ajax/statuses/longtext"
    AJAX_TIMELINE = "weibo.com", "/ajax/statuses/mymblog"
    AJAX_COMMENTS = "weibo.com", "/ajax/statuses/buildComments"
    AJAX_REPOSTS = "weibo.com", "/ajax/statuses/repostTimeline"
    AJAX_HOT_LIST = "weibo.com", "/ajax/side/hotSearch"
    SEARCH = "s.weibo.com", "/weibo"
    LATEST_SEARCH = "s.weibo.com", "/realtime"
    API_HOME = "api.weibo.com", "/2/statuses/home_timeline.json"
    API_COMMENTS = "api.weibo.com", "/2/comments/show.json"
    API_TIMELINE = "c.api.weibo.com", "/2/statuses/user_timeline/other.json"
    API_REPOSTS = "c.api.weibo.com", "/2/statuses/repost_timeline/biz.json"

    def __init__(self, host: str, path: str) -> None:
        self.host = host
        self.path = path
        self.via = HOSTS[host]


# One endpoint's path can be the end of another's.
_LONGEST_FIRST = sorted(Endpoint, key=lambda endpoint: -len(endpoint.path))


@dataclass(frozen=True)
class Address:
    base: str  # what stands in for Weibo's hosts; empty on Weibo itself
    endpoint: Endpoint
    query: dict[str, str] = field(default_factory=dict)

    @property
    def url(self) -> str:
        # A container id holds = and & of its own, and travels as one value.
        query = urlencode(sorted(self.query.items()), quote_via=quote)
        base = self.base or f"https://{self.endpoint.host}"
        return f"{base}{self.endpoint.path}?{query}".removesuffix("?")

    @property
    def page(self) -> int:
        text = self.query.get("page", "")
        return int(text) if text.isdecimal() and len(text) < 10 else 1

    def changed(self, **values: object) -> Self:
        return replace(self, query=self.query | {key: str(value) for key, value in values.items()})

    def next_page(self) -> Self:
        return self.changed(page=self.page + 1)


def base_of(url: str) -> str:
    return "" if not url or host_of(url) in HOSTS else url.rstrip("/")


def locate(url: str) -> Address | None:
    """Finds the endpoint by its path, since a source's `base_url` can name any host."""
    if old := _OLD_SEARCH.match(url):
        url = f"{old[1]}?q={unquote(old[2])}{old[3].replace('?', '&')}"
    place, _, query_string = url.partition("?")
    query = dict(parse_qsl(query_string))
    for endpoint in _LONGEST_FIRST:
        base = place.removesuffix(endpoint.path)
        if base == place or "://" not in base:
            continue
        # Any site may have a page called /weibo.
        if endpoint.host != "s.weibo.com" or "q" in query or not base_of(base):
            return Address(base_of(base), endpoint, query)
    return None


@dataclass(frozen=True)
class Routes:
    base: str
    via: Via

    def search(self, query: str) -> Address:
        """Newest first, so that a poll can stop at the posts that it knows."""
        if self.via == "desktop":
            return self._at(Endpoint.LATEST_SEARCH, q=query, rd="realtime", tw="realtime")
        return self._mobile_search(query, kind=61)

    def mixed_search(self, query: str) -> Address:
        if self.via == "mobile":
            return self._mobile_search(query, kind=1)
        return self._at(Endpoint.SEARCH, q=query, typeall=1, suball=1)

    def dated_search(self, query: str, start: int, end: int) -> Address:
        """Searches between two whole hours."""
        hours = (f"{datetime.fromtimestamp(time, BEIJING):%Y-%m-%d-%H}" for time in (start, end))
        return self.mixed_search(query).changed(timescope=":".join(("custom", *hours)))

    def hot_list(self) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_HOT_LIST)
        container = f"{HOT_CONTAINER}type=25&t=3&disable_hot=1&filter_type=realtimehot"
        return self._at(Endpoint.MOBILE_CARDS, containerid=container)

    def home(self) -> Address:
        return self._at(Endpoint.API_HOME, count=100)

    def timeline(self, uid: int | str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_CARDS, containerid=f"107603{uid}"),
            "desktop": self._at(Endpoint.AJAX_TIMELINE, uid=uid, page=1, feature=0),
            "api": self._at(Endpoint.API_TIMELINE, uid=uid, count=25),
        }[self.via]

    def post(self, mid: str) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_POST, id=mid, isGetLongText="true")
        return self._at(Endpoint.MOBILE_POST, id=mid)

    def long_text(self, mid: str) -> Address:
        if self.via == "desktop":
            return self._at(Endpoint.AJAX_LONG_TEXT, id=bid_of(int(mid)))
        return self._at(Endpoint.MOBILE_LONG_TEXT, id=mid)

    def comments(self, mid: str) -> Address:
        """The mobile site sorts these by popularity, and the others by time."""
        if self.via == "mobile":
            return self._at(Endpoint.MOBILE_COMMENTS, id=mid, mid=mid, max_id_type=0)
        return self.latest_comments(mid)

    def latest_comments(self, mid: str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_LATEST_COMMENTS, id=mid, page=1),
            "desktop": self._at(Endpoint.AJAX_COMMENTS, id=mid, is_mix=0, **_NEWEST_COMMENTS),
            "api": self._at(Endpoint.API_COMMENTS, id=mid, count=50),
        }[self.via]

    def replies(self, comment: str) -> Address:
        if self.via == "desktop":
            return self.latest_comments(comment).changed(fetch_level=1, is_mix=1)
        return self._at(Endpoint.MOBILE_REPLIES, cid=comment, max_id=0, max_id_type=0)

    def reposts(self, mid: str) -> Address:
        return {
            "mobile": self._at(Endpoint.MOBILE_REPOSTS, id=mid, page=1),
            "desktop": self._at(Endpoint.AJAX_REPOSTS, id=mid, page=1, moduleID="feed", count=10),
            "api": self._at(Endpoint.API_REPOSTS, id=mid, count=200),
        }[self.via]

    def _mobile_search(self, query: str, kind: int) -> Address:
        container = f"{SEARCH_CONTAINER}type={kind}&q={query.translate(_CONTAINER_ESCAPES)}"
        return self._at(Endpoint.MOBILE_CARDS, containerid=container, page_type="searchall")

    def _at(self, endpoint: Endpoint, **query: object) -> Address:
        return Address(self.base, endpoint).changed(**query)

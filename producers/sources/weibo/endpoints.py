"""Weibo's addresses, taken apart and put together."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode

from producers.sources.urls import host_of
from schemas.settings.sources.weibo import Via

HOSTS: dict[str, Via] = {
    "m.weibo.cn": "mobile",
    "weibo.com": "desktop",
    "s.weibo.com": "desktop",
    "api.weibo.com": "api",
    "c.api.weibo.com": "api",  # for business accounts
}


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
# The old layout's links have the words in the path, escaped twice.
_OLD_SEARCH = re.compile(r"(https?://s\.weibo\.com/weibo)/([^?&]+)(.*)")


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
    """By the path, since a source's `base_url` can name any host."""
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
